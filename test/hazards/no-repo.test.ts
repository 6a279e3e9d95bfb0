import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { chaptersIn } from "../support/report.js";
import { lines, withFolder } from "../support/sandbox.js";

const diffOf = ({ hunks }) =>
  hunks
    .flatMap((hunk) => hunk.lines)
    .map(({ kind, text }) => ({ added: "+", removed: "-", context: " " })[kind] + text);

function withoutGit(folder) {
  folder.sh(
    'mkdir ../bin; for tool in sh ccr node cat mv rm mkdir awk head tr sleep sed; do ln -s "$(command -v $tool)" ../bin; done',
  );
  return folder.at(".", { PATH: folder.path("../bin") });
}

for (const [name, setUp] of [
  ["a plain folder", "true"],
  ["a repository", "git init -q"],
]) {
  test(
    `with no git on PATH, a file edited twice in ${name} shows its first and its last content`,
    withFolder((outer) => {
      outer.sh(setUp);
      const folder = withoutGit(outer);
      folder.write({ "a.txt": lines("one", "two", "three") });
      folder.ccr("init");
      folder.agentWrites("First", { "a.txt": lines("one", "2", "three") });
      folder.agentWrites("Second", { "a.txt": lines("one", "II", "three", "four") });
      const { files, report } = folder.at("sub").json("report");
      assert.equal(diffOf(files[0]), [" one", "-two", "+II", " three", "+four"]);
      assert.equal(
        chaptersIn(readFileSync(report, "utf8")).map(({ title, added }) => [title, added]),
        [["Second", ["II", "four"]]],
      );
      assert.equal(
        folder.json("why", "a.txt:2").earlier.map(({ intent }) => intent),
        ["First"],
      );
    }),
  );
}

test(
  "shell commands that name their files are recorded without git",
  withFolder((outer) => {
    const folder = withoutGit(outer);
    folder.write({ a: "one\n", b: "moved\n", c: "gone\n" });
    folder.ccr("init");
    const agent = folder.agent();
    agent.bash("ccr intent Why; sed -i s/one/1/ a; mv b d; rm c");
    const { files, chapters } = folder.json("show");
    assert.equal(
      files.map((file) => [file.status, file.path, ...diffOf(file)]),
      [
        ["modified", "a", "-one", "+1"],
        ["deleted", "c", "-gone"],
        ["renamed", "d"],
      ],
    );
    assert.equal(
      chapters.map(({ title }) => title),
      ["Why"],
    );
  }),
);

test(
  "a six-field manifest alone is enough, and its files show whole",
  withFolder((folder) => {
    const entry = (file, more) => ({
      ts: "20260101-120000",
      file,
      tool: "Write",
      intent: `Why ${file}`,
      beat: "Beat",
      triggered_by: [],
      ...more,
    });
    const entries = [
      entry("a.txt"),
      entry("src\\b.txt", { triggered_by: ["a.txt"] }),
      entry(".env"),
      entry("link/secret"),
    ];
    folder.write({ "a.txt": "one\n", "src/b.txt": "two\n", ".env": "A=1\n", "../out/secret": "outside\n" });
    folder.write({ ".claude/.session-manifest.json": JSON.stringify({ schema_version: "1.0", entries }) });
    folder.sh("ln -s ../out link");
    const change = folder.json("report");
    assert.equal(
      change.files.map((file) => [file.path, ...diffOf(file)]),
      [
        ["a.txt", "+one"],
        ["src/b.txt", "+two"],
      ],
    );
    assert.equal(
      [change.chapters.map(({ title }) => title), change.connections.map(({ from, to }) => [from, to])],
      [["Beat"], [["src/b.txt", "a.txt"]]],
    );
  }),
);

test(
  "a later git init and first commit keep the reasons",
  withFolder((folder) => {
    folder.write({ a: lines("mine", "old") });
    folder.ccr("init");
    folder.agentWrites("Before git", { a: lines("mine", "new") });
    folder.git("init");
    folder.commit();
    assert.equal(
      [folder.reasons("a"), folder.note()[0].source, folder.git("ls-files")],
      [[null, "Before git"], "declared", "a"],
    );
  }),
);

test(
  "so they do when the agent runs git init and commits, with no hook in place yet",
  withFolder((folder) => {
    folder.ccr("init");
    const agent = folder.agent();
    agent.intent("Before git");
    agent.write("a", "1\n");
    agent.bash("git init -q && git add a && git commit -qm First");
    agent.stop();
    assert.equal(
      folder.note().map(({ intent }) => intent),
      ["Before git"],
    );
  }),
);

test.run();
