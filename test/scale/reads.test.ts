// What keeps ccr quick in a large repository, told by what git is made to do and not by the clock.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { NOTES_REF } from "../../lib/git/notes.js";
import { splitLines } from "../../lib/support/text.js";
import { historyFile, historyLines, historyReason, notedHistory } from "../support/noted-history.js";
import { lines, NO_JOBS, withFolder, withRepo } from "../support/sandbox.js";
import { agentAdds, agentCommits, block, notedIn } from "../support/work.js";

/** Enough for git to keep them in a pack. */
const NOTES = 120;

/** What git logs under the variable `trace` while `script` runs. */
function traced(repo, trace, script) {
  const log = join(repo.scratch, "trace");
  rmSync(log, { force: true });
  repo.at(".", { ...NO_JOBS, [trace]: log }).sh(script);
  return existsSync(log) ? splitLines(repo.read(log)) : [];
}

const gitCommandsOf = (repo, script) =>
  traced(repo, "GIT_TRACE", script).flatMap((line) => /built-in: git (\S+)/.exec(line)?.[1] ?? []);

/** How many of the history's notes any git process reads in this repository. */
function notesReadBy(repo, script) {
  const blobs = new Set(repo.git("ls-tree", "-r", NOTES_REF).match(/\b[0-9a-f]{40}\b/g));
  const folder = repo.path(".git/objects/pack");
  const places = readdirSync(folder)
    .filter((name) => name.endsWith(".pack"))
    .flatMap((pack) =>
      // <id> <type> <size> <packed size> <offset>
      splitLines(repo.git("verify-pack", "--verbose", join(folder, pack)))
        .map((line) => line.split(/\s+/))
        .flatMap(([id, , , , offset]) => (blobs.has(id) ? `.git/objects/pack/${pack} ${offset}` : [])),
    );
  assert.is(places.length, NOTES);
  const read = traced(repo, "GIT_TRACE_PACK_ACCESS", script);
  return places.filter((place) => read.some((line) => line.endsWith(place))).length;
}

const withHistory = (body) =>
  withFolder((repo) => {
    notedHistory(repo, NOTES);
    // Reading a delta reads its base too, which would count as another note.
    repo.git("repack", "-adf", "--window=0");
    repo.ccr("init");
    assert.is(notesReadBy(repo, "ccr show"), NOTES, "building the index reads every note");
    return body(repo);
  });

test(
  "pushing one note reads no other, also the first time",
  withHistory((repo) => {
    repo.sh("git clone -q --mirror --no-local . ../remote.git; git remote add origin ../remote.git; git fetch -q");
    for (const name of ["a", "b"]) {
      agentCommits(repo.at(".", NO_JOBS), name);
      repo.git("push", "-q", "origin", "main");
      assert.is(notesReadBy(repo, "ccr push"), 0);
      assert.equal(notedIn(repo.at("../remote.git"), "main"), [name]);
    }
    // An amend leaves a note to be looked for in the remote's commits.
    agentCommits(repo.at(".", NO_JOBS), "c");
    repo.at(".", NO_JOBS).sh("git commit -q --amend -m Amended; rm .git/ccr/unsent-told");
    assert.is(notesReadBy(repo, "git push -q origin main; ccr status; ccr push; ccr push"), 0);
  }),
);

test(
  "a commit, show and why read only the notes that they are about",
  withHistory((repo) => {
    agentAdds(repo, "a");
    assert.is(notesReadBy(repo, "git add -A; git commit -qm a; git commit -q --amend -m b; ccr show"), 0);
    assert.equal(notedIn(repo, "HEAD"), ["a"]);
    assert.is(notesReadBy(repo, `ccr why ${historyFile(7)}:2`), 1);
  }),
);

test(
  "a commit with no note finds the one that it was made from without reading the others",
  withHistory((repo) => {
    repo.git("switch", "-q", "--detach", "HEAD~20");
    // Without the lines that all the files have.
    repo.write({ [historyFile(NOTES - 1)]: lines(...historyLines(NOTES - 1).slice(0, -2)) });
    repo.commit("Squashed elsewhere");
    assert.is(notesReadBy(repo, "ccr show"), 1);
    assert.is(repo.json("show").entries[0]?.intent, historyReason(NOTES - 1));
  }),
);

test(
  "post-commit asks git nothing twice, and nothing about the work tree",
  withRepo({}, (repo) => {
    agentCommits(repo, "a");
    const agent = repo.agent();
    agent.intent("Why b");
    agent.write("b.js", lines(...block("b")));
    repo.git("add", "--all");
    // If a command of hooks/prefetch.sh differed from the one in lib/git, it would be here twice.
    // One config is pre-commit's, for the commit gate. One diff-tree lists the blobs to read.
    assert.equal(
      gitCommandsOf(repo, "git commit -qm b")
        .filter((name) => !/commit|maintenance|unpack-objects/.test(name))
        .sort(),
      ["cat-file", "cat-file", "config", "config", "diff-tree", "diff-tree", "fast-import"],
    );
    assert.equal(notedIn(repo, "HEAD"), ["b"]);
  }),
);

test(
  "why starts as many git processes for lines of six commits as of two, and none that scans the work tree",
  withRepo({ "all.js": "" }, (repo) => {
    const names = [..."abcdef"];
    const counts = [2, 6].map((count) => {
      for (const name of names.slice(0, count).filter((one) => !repo.read("all.js").includes(`"${one} handler"`))) {
        repo.agentWrites(`Why ${name}`, { "all.js": repo.read("all.js") + lines(...block(name)) });
        repo.at(".", NO_JOBS).commit();
      }
      assert.equal(new Set(repo.reasons("all.js")).size, count);
      return gitCommandsOf(repo, "ccr why all.js");
    });
    assert.equal(counts[1], counts[0]);
    assert.not.match(counts[0].join(), /diff-index|ls-files|check-ignore|status/);
  }),
);

test(
  "show names a replaced reason without reading the line's older ones, and takes no lock when nothing waits",
  withRepo({ "limits.js": "" }, (repo) => {
    let rewrites = 0;
    const counts = [2, 6].map((count) => {
      while (rewrites < count) {
        repo.agentWrites(`Why ${++rewrites}`, { "limits.js": `export const MAX_RETRY_COUNT = ${rewrites};\n` });
        repo.at(".", NO_JOBS).commit();
      }
      assert.equal(
        repo.json("show").replaces.map(({ intent }) => intent),
        [`Why ${count - 1}`],
      );
      return gitCommandsOf(repo, "ccr show");
    });
    assert.equal(counts[1], counts[0]);
    // Nothing can be renamed onto a file, so taking the lock would fail with a warning.
    repo.write({ ".git/ccr/lock": "" });
    assert.is(repo.run("ccr", ["show"]).stderr, "");
  }),
);

test.run();
