import { readFileSync, rmSync, utimesSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { freezeIndex, freezeWorkTree } from "../../lib/git/freeze.js";
import { locateProject } from "../../lib/git/locate.js";
import { pathRules } from "../../lib/config/path-rules.js";
import { withFolder } from "../support/sandbox.js";

const freeze = (folder, base) => freezeWorkTree(locateProject(folder.root).repo, pathRules(), base);
const isStored = (folder, file) => folder.run("git", ["cat-file", "-e", folder.git("hash-object", file)]).status === 0;

function withFiles(files, body) {
  return withFolder((repo) => {
    repo.git("init");
    repo.write(files);
    repo.commit("Start");
    return body(repo, repo.git("rev-parse", "HEAD"));
  });
}

test(
  "a frozen tree has tracked, staged and untracked work, and leaves the index alone",
  withFiles({ "a.txt": "a\n", "gone.txt": "gone\n", was: "a file\n", ".gitignore": "*.log\n" }, (repo, head) => {
    for (const file of ["gone.txt", "was"]) rmSync(repo.path(file));
    repo.write({ "a.txt": "b\n", "staged.txt": "s\n", "-new é.txt": "n\n", "x.log": "l\n", "was/now": "folder\n" });
    repo.git("add", "staged.txt");
    const index = readFileSync(repo.path(".git/index"));
    const changes = repo.git(
      "-c",
      "core.quotePath=false",
      "diff-tree",
      "-r",
      "--name-status",
      head,
      freeze(repo, head),
    );
    assert.is(changes, "A\t-new é.txt\nM\ta.txt\nD\tgone.txt\nA\tstaged.txt\nD\twas\nA\twas/now");
    assert.is(
      repo.git("diff-tree", "-r", "--name-status", head, freezeIndex(locateProject(repo.root).repo)),
      "A\tstaged.txt",
    );
    assert.ok(index.equals(readFileSync(repo.path(".git/index"))));
  }),
);

test(
  "a changed sensitive file is named but never stored, and one that was only touched is not named",
  withFiles({ ".env": "A=1\n", "old.pem": "same\n" }, (repo, head) => {
    repo.write({ ".env": "A=2\n", "secrets/token": "hunter2\n" });
    utimesSync(repo.path("old.pem"), 1, 1);
    assert.is(repo.git("diff-tree", "-r", "--name-only", head, freeze(repo, head)), ".env\nsecrets/token");
    assert.equal([isStored(repo, ".env"), isStored(repo, "secrets/token")], [false, false]);
  }),
);

test(
  "work before the first commit can be frozen",
  withFolder((repo) => {
    repo.git("init");
    repo.write({ "a.txt": "a\n" });
    assert.is(repo.git("show", `${freeze(repo, null)}:a.txt`), "a");
  }),
);

test.run();
