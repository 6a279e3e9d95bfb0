// Under a memory cap, what is past a limit is skipped with a message, and the rest is done.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readBlobContents } from "../../lib/diff/content.js";
import { locateProject } from "../../lib/git/locate.js";
import { LIMITS } from "../../lib/support/limits.js";
import { MANIFEST } from "../../lib/state/layout.js";
import { textIn } from "../support/report.js";
import { withRepo } from "../support/sandbox.js";
import { agentAdds, agentCommits, assertExplained, notedIn } from "../support/work.js";
import { addRemote, capped, enlargeNote, START, withLargeFile, withLongLine } from "./large.js";

const TOO_LARGE = /Too large to show — past 4 MiB or 200,000 lines/;
const NOTE_TOO_LARGE = /The note of \w+ is larger than 16 MiB, so it was not read/;

const inCap = (repo, command) => repo.must("sh", capped(command)).output;
const numbers = (amount) => Array.from({ length: amount }, (_, number) => `${number}\n`).join("");

for (const [name, write] of [
  ["a file of 200 MB", withLargeFile],
  ["a line of 10 MB", withLongLine],
]) {
  test(
    name,
    withRepo(START, async (repo) => {
      addRemote(repo);
      write(repo);
      assert.match(inCap(repo, "ccr show uncommitted"), TOO_LARGE);
      const printed = inCap(repo, "git add . && git commit -qm Large");
      assert.match(printed, /^ccr: The lines of big.js were not read: too large \(past 4 MiB.*\nccr: report at/);
      const report = textIn(await repo.report(printed));
      for (const text of [report, inCap(repo, "ccr show"), inCap(repo, "ccr brief HEAD")]) {
        assert.match(text, TOO_LARGE);
        assert.match(text, "Why small");
        assert.not.match(text, "could not be worked out");
      }
      assert.equal(notedIn(repo, "HEAD"), ["big small"]);
      const why = repo.run("sh", capped("ccr why big.js:1"));
      assert.equal([why.status, why.stderr], [2, "ccr: big.js is too large, so it has no lines to explain.\n"]);
      assert.match(inCap(repo, "ccr why small.js:1"), "Why small");
      assert.match(inCap(repo, "ccr log"), "Why big");
    }),
  );
}

test(
  "a note of 100 MB, here",
  withRepo({}, (repo) => {
    addRemote(repo);
    agentCommits(repo, "large", "small");
    enlargeNote(repo, "HEAD~");
    repo.git("push", "origin", "main");
    for (const command of ["show HEAD~", "report HEAD~", "why large.js:1", "export HEAD~"])
      assert.match(inCap(repo, `ccr ${command}`), NOTE_TOO_LARGE, command);
    for (const [command, rest] of [
      ["log", "Why small"],
      ["push", "Sent 1 note"],
    ]) {
      const output = inCap(repo, `ccr ${command}`);
      assert.match(output, NOTE_TOO_LARGE);
      assert.match(output, rest);
    }
    agentAdds(repo, "next");
    const squash = "git reset -q --soft HEAD~ && git add . && git commit -q --amend -m Squashed";
    assert.match(inCap(repo, squash), NOTE_TOO_LARGE);
    assertExplained(repo, "small", "next");
  }),
);

test(
  "a note of 100 MB, on the remote",
  withRepo({}, (repo) => {
    addRemote(repo);
    agentCommits(repo, "large", "small");
    repo.git("push", "origin", "main");
    enlargeNote(repo, "HEAD~", "../remote.git");
    const pulled = inCap(repo, "ccr pull");
    assert.match(pulled, "Got 1 new");
    assert.match(pulled, NOTE_TOO_LARGE);
    const pushed = inCap(repo, "ccr push");
    assert.match(pushed, NOTE_TOO_LARGE);
    assert.match(pushed, "Sent 1 note");
    assert.equal(notedIn(repo.at("../remote.git"), "HEAD"), ["small"]);
    assert.match(repo.at("../remote.git").sh("git cat-file -s $(git notes --ref claude-intent list HEAD~)"), /^1000/);
    assertExplained(repo, "large", "small");
  }),
);

test(
  "files that are read in several batches are all read, within the limit for one diff",
  withRepo({}, (repo) => {
    const names = ["a", "b", "c", "d", "e", "f"];
    repo.write(Object.fromEntries(names.map((name) => [name, name.repeat(LIMITS.fileBytes)])));
    repo.commit();
    const ids = names.map((name) => repo.git("rev-parse", `HEAD:${name}`));
    let room = 5;
    const contents = readBlobContents(locateProject(repo.root).repo, ids, () => room-- > 0);
    const seen = ids.map((id) => contents.get(id)).map(({ kind, lines }) => lines?.[0][0] ?? kind);
    assert.equal(seen, ["a", "b", "c", "d", "e", "too-large"]);
  }),
);

test(
  "a small file of too many lines",
  withRepo({}, (repo) => {
    repo.agentWrites("Why", { "over.csv": numbers(LIMITS.fileLines + 1), "small.txt": "1\n" });
    repo.commit();
    const { files } = repo.json("show");
    assert.match(files[0].notice, TOO_LARGE);
    assert.equal([files[0].entries.length, files[1].additions], [1, 1]);
  }),
);

test(
  "a manifest of too many entries gives its first ones, and is kept",
  withRepo({}, (repo) => {
    const entries = Array.from({ length: LIMITS.manifestEntries + 1 }, (_, at) => ({
      file: `${at}.js`,
      intent: "Why",
    }));
    const text = JSON.stringify({ entries });
    repo.write({ [MANIFEST]: text, "0.js": "one();\n" });
    const output = inCap(repo, "ccr why 0.js:1");
    assert.match(output, "has more than 10,000 entries, and the rest were skipped");
    assert.match(output, "Why\n  (from the manifest");
    assert.is(repo.read(MANIFEST), text);
  }),
);

test(
  "JSON that is nested too deeply",
  withRepo({}, (repo) => {
    const deep = (json) => JSON.stringify(json).replace("{", `{"x":${"[".repeat(50_000)}${"]".repeat(50_000)},`);
    agentCommits(repo, "small");
    const input = deep({ ...repo.note()[0], id: "deep" });
    repo.must("git", ["notes", "--ref", "claude-intent", "append", "-F", "-"], { input });
    repo.write({ [MANIFEST]: deep({ entries: [] }), ".claude/reviewer.json": deep({ intent: "ask" }) });
    const { warnings, entries } = repo.json("show");
    assert.match(
      warnings.join("\n"),
      /reviewer.json is nested more than 100[^]*manifest.json is nested[^]*Skipped 1 line/,
    );
    assert.is(entries.length, 1);
    const story = repo.run("ccr", ["report", "HEAD", "--story", "-"], { input: deep({ arc: "Deep" }) });
    assert.match(story.stderr, "The story was not used: it is nested more than 100 levels deep");
    repo.commit("Amended", "--amend");
    assertExplained(repo, "small");
  }),
);

test.run();
