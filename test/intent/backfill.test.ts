import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { code, PastSession } from "../support/past-session.js";
import { NO_JOBS, withFolder } from "../support/sandbox.js";

const PLAN =
  "Implement the following plan:\n\n# Survive rate limits\n\n## Context\n\nImports die at night, so the catalogue is stale.\n\n## Steps\n\n1. Retry.";
const CAUSE = "The shop answers 429 during its backup, so the import has to wait.";
const LONG_AGO = Date.parse("2023-03-01T10:00:00Z");
const HOUR = 3_600_000;

/** A repository that has never had ccr. */
const withHistory = (body) =>
  withFolder(async (repo) => {
    repo.git("init");
    repo.write({ "old.ts": code("first") + code("second") });
    commitAt(repo, LONG_AGO - HOUR, "Start");
    await body(repo);
  });

function commitAt(repo, timeMs, message, committedMs = timeMs) {
  const [GIT_AUTHOR_DATE, GIT_COMMITTER_DATE] = [timeMs, committedMs].map((ms) => new Date(ms).toISOString());
  repo.at(".", { GIT_AUTHOR_DATE, GIT_COMMITTER_DATE }).commit(message);
}

const subjectsOf = ({ commits }) => commits.map(({ subject }) => subject).sort();
const notedFiles = (repo, commit) => repo.note(commit).flatMap(({ kind, file }) => (kind === "entry" ? file : []));

test(
  "backfill explains old commits from an older client's transcript, and leaves a person's lines alone",
  withHistory((repo) => {
    const session = new PastSession(repo, LONG_AGO).prompt(PLAN).write("a.ts", code("retry"));
    session.multiEdit("old.ts", ['"first", 1', '"first", 100'], ['"second", 3', '"second", 300']);
    session.bash("npm test").bash("npm run lint", { failed: true, output: "Exit code 1" }).say(CAUSE);
    appendFileSync(session.path, "{damaged\n");
    repo.write({ "mine.ts": code("mine"), "a.ts": code("retry") + code("extra") });
    commitAt(repo, LONG_AGO + HOUR, "Retry");

    assert.match(repo.ccr("init"), "ccr backfill");
    assert.equal(subjectsOf(repo.json("backfill", "--dry-run")), ["Retry"]);
    assert.is(repo.git("for-each-ref", "refs/notes"), "");
    const { stdout, stderr } = repo.must("ccr", ["backfill"]);
    assert.match(stdout, "Explained 1 commit from 1 session");
    assert.match(stderr, /^[^\n]*Left out 1 transcript line/);

    const { files, entries, goals, runs } = repo.json("show");
    const explained = files.flatMap(({ path, hunks }) =>
      hunks.flatMap((hunk) =>
        hunk.lines.flatMap((line) => (hunk.entries[0] && line.kind === "added" ? `${path}:${line.new}` : [])),
      ),
    );
    assert.equal(explained, ["a.ts:1", "a.ts:2", "a.ts:3", "old.ts:1", "old.ts:6"]);
    assert.match(entries[0].intent, "answers 429");
    assert.match(goals[0].text, "catalogue is stale");
    assert.equal(
      runs.map(({ command, outcome }) => `${command} ${outcome}`),
      ["npm test passed", "npm run lint failed"],
    );
    assert.not.match(JSON.stringify(repo.note()), /answers 429|catalogue/);

    const tip = repo.git("rev-parse", "refs/notes/claude-intent");
    assert.equal(repo.json("backfill").commits, []);
    assert.is(repo.git("rev-parse", "refs/notes/claude-intent"), tip);
    assert.not.match(repo.ccr("init"), "ccr backfill");
  }),
);

test(
  "an edit explains only the first commit after it, also where a rebase has changed the dates",
  withHistory((repo) => {
    const rebasedAt = LONG_AGO + 10 * HOUR;
    const set = (text, hours, message) => {
      repo.write({ "a.ts": text });
      commitAt(repo, LONG_AGO + hours * HOUR, message, rebasedAt);
    };
    set(code("retry"), -0.5, "By hand, before");
    set("", -0.4, "Emptied");
    new PastSession(repo, LONG_AGO).prompt("Make imports survive the nightly backup").write("a.ts", code("retry"));
    set(code("retry"), 1, "By the agent");
    set("", 2, "Emptied again");
    set(code("retry"), 3, "By hand, after");
    assert.equal(subjectsOf(repo.json("backfill", "HEAD~1..HEAD")), []);
    assert.equal(subjectsOf(repo.json("backfill")), ["By the agent"]);
    assert.match(repo.run("ccr", ["backfill", "uncommitted"]).stderr, "is not committed work");
  }),
);

test(
  "an edit that was abandoned days ago does not explain a person's similar lines",
  withHistory((repo) => {
    const start = repo.read("old.ts");
    new PastSession(repo, LONG_AGO)
      .prompt("Try a cache for the lookups")
      .write("old.ts", start + code("cache") + code("more") + "tried();\n");
    repo.write({ "old.ts": code("top") + start });
    commitAt(repo, LONG_AGO + HOUR, "Without it");
    repo.write({ "old.ts": code("top") + start + code("cache") + code("more") + "mine();\n" });
    commitAt(repo, LONG_AGO + 100 * HOUR, "By hand");
    assert.equal(repo.json("backfill").commits, []);
  }),
);

test(
  "a new file that a person renamed before the commit keeps its reasons",
  withHistory((repo) => {
    new PastSession(repo, LONG_AGO).prompt(PLAN).say(CAUSE).write("draft.ts", code("retry"));
    repo.sh("mv draft.ts final.ts");
    commitAt(repo, LONG_AGO + HOUR, "Retry");
    repo.ccr("backfill");
    assert.equal(repo.reasons("final.ts"), [CAUSE, CAUSE, CAUSE]);
  }),
);

test(
  "sessions in subfolders and work trees count, with their subagents, and a sibling project's do not",
  withHistory((repo) => {
    const work = (folder, name, hours) => {
      const session = new PastSession(folder, LONG_AGO + hours * HOUR).prompt(`Cache the ${name} lookups for speed`);
      session.write(`${name}.ts`, code(name));
      return session;
    };
    // An older client keeps a subagent's transcript beside its session's.
    const main = work(repo.at("src"), "inner", 0);
    const helper = new PastSession(repo.at("src"), LONG_AGO + 60_000).write("helper.ts", code("helper"));
    // Such a transcript may lack an edit's result.
    const old_string = code("inner").split("\n")[2];
    const input = { file_path: repo.path("src/inner.ts"), old_string, new_string: `${old_string}\n${code("added")}` };
    repo.replace("src/inner.ts", input.old_string, input.new_string);
    helper.call("Edit", input);
    writeFileSync(helper.path, readFileSync(helper.path, "utf8").replaceAll(helper.id, main.id));
    renameSync(helper.path, join(dirname(main.path), "agent-1a2b.jsonl"));
    commitAt(repo, LONG_AGO + HOUR, "Subfolder");
    for (const [name, path] of [
      ["linked", "../elsewhere"],
      ["removed", ".claude/worktrees/gone"],
    ]) {
      repo.git("worktree", "add", "-b", name, path);
      work(repo.at(path), name, 2);
      commitAt(repo.at(path), LONG_AGO + 3 * HOUR, name);
    }
    repo.git("worktree", "remove", ".claude/worktrees/gone");
    work(repo.at("../project-old"), "sibling", 4);

    const result = repo.json("backfill");
    assert.equal([result.sessions, subjectsOf(result)], [3, ["Subfolder", "linked", "removed"]]);
    assert.equal(notedFiles(repo, "removed"), ["removed.ts"]);
    assert.match(repo.json("why", "src/inner.ts:5").goal.text, "inner lookups");
  }),
);

test(
  "what was forgotten, or done while ccr was off, does not come back; a killed run's commit gets its note",
  withHistory((repo) => {
    const session = new PastSession(repo).prompt("Hide the customer Zebulon from the list");
    session.say("Zebulon is suing us, so his name must go.").write("secret.ts", code("secret"));
    // Installing takes in the edits that were made just before.
    assert.not.match(repo.ccr("init"), "ccr backfill");
    repo.ccr("forget", repo.json("why", "secret.ts:1").entries[0].id);
    repo.ccr("off");
    session
      .prompt("Add the Quagga discount in private")
      .say("Quagga pays late, so it needs a rule.")
      .write("off.ts", code("off"));
    repo.ccr("on");
    session.write("after.ts", code("after"));
    session.prompt("Make imports survive the nightly backup").say(CAUSE).write("kept.ts", code("kept"));
    repo.sh("git add -A; git -c core.hooksPath=/dev/null commit -qm All");
    // A run that is killed may have saved a commit's private text, and not its note.
    const head = repo.git("rev-parse", "HEAD");
    mkdirSync(repo.path(`.git/ccr/private/${head.slice(0, 2)}`), { recursive: true });
    repo.write({
      [`.git/ccr/private/${head.slice(0, 2)}/${head.slice(2)}.jsonl`]:
        '{"v":1,"kind":"goal","id":"g","text":"Left over"}\n',
    });

    repo.ccr("backfill");
    assert.equal(notedFiles(repo, "HEAD"), ["after.ts", "kept.ts"]);
    assert.is(repo.run("grep", ["-rlE", "Zebulon|Quagga", ".git/ccr", ".claude"]).stdout, "");
  }),
);

test(
  "a pending entry that release 0.2.0 forgot stays forgotten, and a shallow clone's oldest commit gets no note",
  withHistory((repo) => {
    const session = new PastSession(repo).prompt(PLAN).say(CAUSE).write("a.ts", code("retry"));
    repo.ccr("init");
    repo.ccr("forget", repo.json("why", "a.ts:1").entries[0].id);
    repo.sh("rm .git/ccr/forgotten.jsonl; git add -A; git -c core.hooksPath=/dev/null commit -qm Forgotten");
    session.prompt("Cache the lookups for speed").write("b.ts", code("cache"));
    repo.sh("git add -A; git -c core.hooksPath=/dev/null commit -qm Cache");
    assert.equal(subjectsOf(repo.json("backfill", "--dry-run")), ["Cache"]);
    repo.sh("git rev-parse HEAD > .git/shallow");
    assert.equal(repo.json("backfill").commits, []);
  }),
);

test(
  "a commit right after ccr init has the reasons of the edits before it",
  withHistory((repo) => {
    new PastSession(repo).prompt(PLAN).say(CAUSE).write("a.ts", code("retry"));
    repo.ccr("init");
    repo.at(".", NO_JOBS).commit("Retry");
    assert.equal(notedFiles(repo, "HEAD"), ["a.ts"]);
    const { entries, goal } = repo.json("why", "a.ts:1");
    assert.match(entries[0].intent, "answers 429");
    assert.is(goal.title, "Survive rate limits");
  }),
);

test.run();
