// Files whose blob is not what the work tree shows.
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { workTree } from "../../lib/diff/tree.js";
import { freezeWorkTree } from "../../lib/git/freeze.js";
import { projectAt } from "../../lib/git/project.js";
import { ProjectCopy } from "../../lib/review/calls/project-copy.js";
import { filesBelow, lines, NO_JOBS, withFolder } from "../support/sandbox.js";
import { needing, withTool } from "../support/tools.js";

const open = (repo) => projectAt({ cwd: repo.root, warn: assert.unreachable });
const textBelow = (folder) =>
  filesBelow(folder)
    .map((file) => readFileSync(file, "utf8"))
    .join("\n");
const changedLines = ({ hunks }) =>
  hunks
    .flatMap((hunk) => hunk.lines)
    .filter(({ kind }) => kind !== "context")
    .map(({ text }) => text);

/** A repository in which `script` has set the filters up before the first commit. */
const withFilters = (script, files, body, tool) =>
  withFolder((folder) => {
    const repo = (tool ? withTool(folder, tool) : folder).at(".", NO_JOBS);
    repo.sh(`git init; ${script}`);
    repo.write(files);
    repo.commit("Start", "--allow-empty");
    return body(repo);
  });

needing("git-crypt", "git-crypt", (tool) => {
  const files = {
    ".gitattributes": "*.yml filter=git-crypt diff=git-crypt\n",
    "old.yml": "Old Traders\n",
    "same.yml": "Same Traders\n",
  };
  test(
    "git-crypt's plaintext is in no entry, view, state file, frozen tree or reviewers' copy",
    withFilters(
      "git-crypt init; ccr init",
      files,
      (repo) => {
        const agent = repo.agent();
        agent.intent("Add customers");
        agent.write("new.yml", "New Traders\n");
        agent.write("a.js", "run();\n");
        agent.bash("echo Later >> old.yml; touch -d tomorrow same.yml");
        agent.stop();
        assert.equal(
          repo.pending().map(({ file }) => file),
          ["a.js"],
        );
        const change = repo.json("show", "uncommitted");
        assert.equal(change.files.map(({ path, excluded }) => `${path} ${excluded}`).sort(), [
          "a.js false",
          "new.yml true",
          "old.yml true",
        ]);

        const project = open(repo);
        const copy = new ProjectCopy(project, change);
        assert.equal([...copy.paths].sort(), [".gitattributes", "a.js"]);
        copy.dispose();
        const tree = freezeWorkTree(project.repo, project.rules, repo.git("rev-parse", "HEAD"));
        assert.match(repo.git("cat-file", "blob", `${tree}:new.yml`), "Excluded from review");

        repo.commit();
        assert.is(repo.json("show").files.filter(({ excluded }) => excluded).length, 2);
        assert.not.match(JSON.stringify(change) + textBelow(repo.path(".git/ccr")), "Traders");
      },
      tool,
    ),
  );
});

needing("git-lfs", "Git LFS", (tool) => {
  const files = {
    ".gitattributes": "*.csv filter=lfs diff=lfs merge=lfs -text\n",
    "a.csv": lines("a", "b"),
    "b.csv": "b\n",
  };
  test(
    "a file in LFS is binary, and touching it is no change",
    withFilters(
      "git lfs install --local",
      files,
      (repo) => {
        const shown = (target) =>
          repo
            .json("show", target)
            .files.filter(({ path }) => path.endsWith(".csv"))
            .map(({ path, binary }) => `${path} ${binary}`)
            .sort();
        repo.sh("touch -d tomorrow a.csv; echo c >> b.csv; echo d > new.csv");
        assert.equal(shown("uncommitted"), ["b.csv true", "new.csv true"]);
        assert.equal(shown("HEAD"), ["a.csv true", "b.csv true"]);
        assert.equal(repo.json("why", "a.csv:2").entries, []);
        assert.is(workTree(open(repo).repo).read(["a.csv"]).size, 0);
      },
      tool,
    ),
  );
});

test(
  "a filter encrypts if its name or its command says so, wherever its attribute is set",
  withFilters(
    "git config filter.ours.clean 'openssl base64'; git config filter.tidy.clean /home/sealy/tidy",
    {},
    (repo) => {
      repo.write({
        ".gitattributes": lines("[attr]hide filter=ours", "*.a hide", "open.a !filter", "*.b filter=tidy"),
        "deep/.gitattributes": "*.c filter=sops\n",
        ".git/info/attributes": "*.d filter=crypt\n",
      });
      const paths = ["x.a", "open.a", "x.b", "deep/er/x.c", "x.c", "x.d", "a", "b", "c", "last.a", "/outside/x"];
      const sensitive = () => paths.filter(open(repo).rules.isSensitive);
      assert.equal(sensitive(), ["x.a", "deep/er/x.c", "x.d", "last.a"]);
      // As in a clone that has not been unlocked.
      repo.sh("git config --remove-section filter.ours; rm .git/info/attributes");
      assert.equal(sensitive(), ["deep/er/x.c"]);
    },
  ),
);

const utf16 = (...texts) => Buffer.from(lines(...texts), "utf16le");

test(
  "files are compared as git would store them",
  withFilters(
    "git config filter.strip.clean 'sed /LOCAL/d'",
    {
      ".gitattributes": lines(
        "*.id ident",
        "*.16 working-tree-encoding=UTF-16LE",
        "*.ini filter=strip",
        "*.bat text eol=crlf",
      ),
      "a.id": lines("$Id$", "one"),
      "a.16": utf16("one"),
      "a.ini": lines("one"),
      "a.bat": lines("one"),
      "a.txt": lines("one"),
    },
    (repo) => {
      const shown = () =>
        Object.fromEntries(repo.json("show", "uncommitted").files.map((file) => [file.path, changedLines(file)]));
      repo.sh(
        "rm a.id a.bat; git checkout .; ln -s a.txt link; git add link; git commit -qm Link; touch -h -d tomorrow a.* link",
      );
      repo.write({ "a.ini": lines("LOCAL only", "one") });
      assert.equal(shown(), {});
      assert.is(workTree(open(repo).repo).read(["a.ini"]).get("a.ini").text, "one\n");
      assert.is(repo.json("why", "a.ini:1").commit, null);

      const objects = repo.git("count-objects");
      repo.sh("echo two >> a.id; echo two >> a.ini");
      repo.write({ "a.16": utf16("one", "two"), "a.bat": "one\r\ntwo\r\n", "a.txt": "one\r\n" });
      assert.equal(shown(), { "a.id": ["two"], "a.16": ["two"], "a.ini": ["two"], "a.bat": ["two"], "a.txt": [] });
      assert.is(repo.git("count-objects"), objects);
      repo.git("config", "core.autocrlf", "true");
      assert.not.ok("a.txt" in shown());
    },
  ),
);

test.run();
