import { existsSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { appendEvent } from "../../lib/events/spool.js";
import { fingerprintOf } from "../../lib/intent/match/fingerprint.js";
import { lines, withFolder, withRepo } from "../support/sandbox.js";

const MIDDLE = Array.from({ length: 9 }, (_, index) => `unchanged ${index}`);
const version = (first, last) => lines(first, ...MIDDLE, last);
const ends = (reasons) => [reasons[0], reasons.at(-1)];

test(
  "one file now and the other later",
  withRepo({}, (repo) => {
    repo.agentWrites("Why", { a: "1\n", b: "2\n" });
    repo.sh("git add a b; git commit -qm First a");
    assert.equal([repo.note().map(({ file }) => file), repo.pending().map(({ file }) => file)], [["a"], ["b"]]);
    repo.commit();
    assert.equal([repo.note().map(({ file }) => file), repo.pending()], [["b"], []]);
  }),
);

test(
  "add -p splits one entry over two commits, and each note has only its own lines",
  withRepo({ f: version("a=1", "b=1") }, (repo) => {
    repo.agentWrites("Why", { f: version("a=2", "b=2") });
    repo.must("git", ["add", "-p"], { input: "y\nn\n" });
    repo.git("commit", "-m", "First");
    assert.equal(
      repo.note()[0].spans.map(({ added }) => added),
      [fingerprintOf("a=2")],
    );
    assert.equal(ends(repo.reasons("f")), ["Why", "Why"]);
    repo.commit();
    assert.equal(
      repo.note()[0].spans.map(({ added }) => added),
      [fingerprintOf("b=2")],
    );
    assert.is(repo.note()[0].id, repo.note("HEAD~")[0].id);
    assert.equal(repo.pending(), []);
  }),
);

test(
  "the rest of an entry waits in a stash",
  withRepo({ f: version("a=1", "b=1") }, (repo) => {
    repo.agentWrites("Why", { f: version("const attempts = readSetting(2)", "b=2") });
    repo.must("git", ["add", "-p"], { input: "y\nn\n" });
    repo.sh("git stash -q --keep-index; git commit -qm First; git stash pop -q; git commit -qam Second");
    assert.equal(ends(repo.reasons("f")), ["Why", "Why"]);
  }),
);

test(
  "a version that was staged before the agent edited the line again",
  withRepo({ f: version("a=1", "b=1") }, (repo) => {
    repo.agentWrites("First", { f: version("a=2", "b=1") });
    repo.git("add", "f");
    repo.agentWrites("Second", { f: version("a=3", "b=1") });
    assert.equal(
      repo.json("why", "f:1").earlier.map(({ intent }) => intent),
      ["First"],
    );
    repo.git("commit", "-m", "First");
    repo.commit();
    assert.equal(
      [repo.note("HEAD~"), repo.note()].map((note) => note.map(({ intent }) => intent)),
      [["First"], ["Second"]],
    );
  }),
);

test(
  "a commit with no recorded edit is silent, with or without pending entries",
  withRepo({}, (repo) => {
    repo.write({ mine: "1\n" });
    assert.is(repo.commit(), "");
    repo.agentWrites("Why", { theirs: "1\n" });
    repo.write({ mine: "2\n" });
    assert.is(repo.sh("git commit -qm Mine mine"), "");
    assert.equal([repo.git("for-each-ref", "refs/notes"), existsSync(repo.path(".claude/reviews"))], ["", false]);
  }),
);

test(
  "--no-verify, and a commit made while no hook ran",
  withRepo({}, (repo) => {
    repo.agentWrites("First", { a: "1\n" });
    assert.match(repo.commit("First", "--no-verify"), "report at");
    repo.agentWrites("Second", { b: "1\n" });
    repo.sh("git add b; git -c core.hooksPath=/dev/null commit -qm Second");
    repo.ccr("status");
    assert.equal([repo.note("HEAD~")[0].intent, repo.note()[0].intent], ["First", "Second"]);
  }),
);

test(
  "the first commit of a repository",
  withFolder((repo) => {
    repo.sh("git init -q; ccr init");
    repo.agentWrites("Why", { a: "1\n" });
    assert.equal(repo.reasons("a"), ["Why"]);
    repo.commit();
    assert.equal(
      repo.note().map(({ intent }) => intent),
      ["Why"],
    );
  }),
);

test(
  "an entry that puts back a commit's lines is not taken for that commit's reason",
  withRepo({}, (repo) => {
    repo.write({ f: version("const attempts = readSetting(2)", "b=1") });
    repo.commit();
    const edit = (tool_use_id, originalFile, content) =>
      appendEvent(repo.path(".git/ccr"), {
        session_id: "s",
        cwd: repo.root,
        hook_event_name: "PostToolUse",
        tool_name: "Write",
        tool_use_id,
        tool_input: { file_path: repo.path("f"), content },
        tool_response: { originalFile },
      });
    edit("one", repo.read("f"), version("a=1", "b=1"));
    edit("two", version("a=1", "b=1"), repo.read("f"));
    assert.equal([repo.pending().length, repo.note()], [2, []]);
  }),
);

test.run();
