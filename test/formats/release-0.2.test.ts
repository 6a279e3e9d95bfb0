// What version 0.2.0 stored must open whole in every later version. make-sample.ts tells how the project came about.
import { existsSync, readdirSync } from "node:fs";
import { relative } from "node:path";
import micromatch from "micromatch";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PROJECT_STATE, USER_STATE } from "../../lib/state/layout.js";
import { stateOf } from "../support/live.js";
import { filesBelow, until, withFolder } from "../support/sandbox.js";
import { agentCommits, assertExplained, notedIn } from "../support/work.js";
import { flagsBelow, outputOf } from "./interface.js";
import { atTimeOf, FOLDERS, SAMPLE_0_2, sampleText, withSample } from "./sample.js";

const stored = (file) => JSON.parse(sampleText(file, SAMPLE_0_2));
const released = stored("interface.json");
const withProject = (body) => withSample((repo) => body(atTimeOf(repo, SAMPLE_0_2)), SAMPLE_0_2);

/** A command's JSON. Whatever it could not read would have cost a warning. */
function quietly(repo, ...args) {
  const { stdout, stderr } = repo.must("ccr", [...args, "--json"]);
  assert.is(stderr, "");
  return JSON.parse(stdout);
}

/** The files in `folder` that `table` does not list. A listed folder counts only if none of its content is listed. */
function unlisted(folder, table) {
  const names = Object.keys(table);
  const globs = names
    .filter((name) => !name.endsWith("/") || !names.some((other) => other !== name && other.startsWith(name)))
    .map((name) => name.replace(/\/$/, "/**"));
  return micromatch.not(
    filesBelow(folder).map((path) => relative(folder, path)),
    globs,
    { dot: true },
  );
}

function assertAllListed(repo) {
  assert.equal(unlisted(repo.path(".git/ccr"), PROJECT_STATE), []);
  assert.equal(unlisted(repo.path(FOLDERS["user-state"]), USER_STATE), []);
}

test(
  "notes give each source of a reason with its story, and the ledger sends only what is new and may be shared",
  withProject((repo) => {
    const shown = ["declared", "narrated", "summary"].map((tag) => quietly(repo, "show", tag));
    assert.equal(
      shown.map(({ entries, story }) => [
        entries.at(-1).source,
        entries.at(-1).intent,
        story.arc.text,
        story.arc.stale,
      ]),
      [
        ["declared", "Retry on 429", "A story on declared reasons.", false],
        ["narrated", "Keep slow uploads from timing out", "A story on a narrated reason.", false],
        ["summary", "summary.js stops duplicate invoices.", "A story on a summary reason.", false],
      ],
    );
    const { beat, triggered_by, instead_of } = shown[0].entries.at(-1);
    assert.equal([beat, triggered_by, instead_of], ["Rate limits", ["config.js"], "a queue"]);
    assert.equal(repo.reasons("narrated.js"), Array(3).fill("Keep slow uploads from timing out"));

    const sent = () => quietly(repo, "push").sent.map(({ commit }) => commit);
    assert.equal(sent(), []);
    repo.git("push", "--quiet", "origin", "main");
    assert.equal(sent().sort(), repo.git("rev-parse", "HEAD", "HEAD~1", "HEAD~3").split("\n").sort());
    const remoteHistory = repo.at("../remote.git").git("log", "--patch", "refs/notes/claude-intent");
    assert.match(remoteHistory, "A story on declared reasons.");
    assert.not.match(remoteHistory, /slow uploads|duplicate invoices|on a narrated|on a summary/);
  }),
);

test(
  "private text leaves the notes and their history at the first command, and none of it is lost",
  withProject((repo) => {
    const PRIVATE = /slow uploads|duplicate invoices|on a narrated|on a summary/;
    const underRefs = () =>
      repo.sh("git rev-list --objects --no-object-names --glob=refs/notes | git cat-file --batch");
    assert.match(underRefs(), PRIVATE);
    quietly(repo, "status");
    assert.not.match(underRefs(), PRIVATE);
    assert.match(underRefs(), "A story on declared reasons.");
    const { entries, story } = quietly(repo, "show", "narrated");
    assert.equal(
      [entries.at(-1).intent, story.arc.text],
      ["Keep slow uploads from timing out", "A story on a narrated reason."],
    );
  }),
);

test(
  "the amend and the cherry-pick whose Node died get their notes from the next command",
  withProject((repo) => {
    assert.equal(notedIn(repo, "HEAD~3", "HEAD~1", "HEAD"), ["reset", "", ""]);
    const { entries } = quietly(repo, "show", "uncommitted");
    assert.equal(notedIn(repo, "HEAD~3", "HEAD~1", "HEAD"), ["reset", "amended", "picked"]);
    assert.equal(entries.map(({ intent }) => intent).sort(), ["Why pending", "Why shell", "Why spooled"]);
  }),
);

test(
  "the installed hooks commit the pending entries and the spool's events, and go on recording",
  withProject(async (repo) => {
    assertAllListed(repo);
    await repo.report(repo.commit());
    assert.equal(notedIn(repo, "HEAD~2", "HEAD~1", "HEAD"), ["amended", "picked", "pending shell spooled"]);
    const { entries, story } = quietly(repo, "show");
    assert.is(
      entries.find(({ file }) => file === "pending.js").id,
      stored("claude/.session-manifest.json").entries[0].id,
    );
    assert.is(story.arc.text, "A story on pending work.");
    assert.equal(repo.pending(), []);

    agentCommits(repo, "later");
    repo.commit("Amended", "--amend");
    repo.sh("git rebase --quiet --force-rebase HEAD~2");
    assert.equal(notedIn(repo, "HEAD~1", "HEAD"), ["pending shell spooled", "later"]);
    assertExplained(repo, "reset", "amended", "picked", "pending", "spooled", "later");
    assert.is(repo.run("ccr", ["doctor"]).status, 0);
    const isBusy = (name) => /lock$|^baseline-running$/.test(name);
    await until(() => !readdirSync(repo.path(".git/ccr")).some(isBusy), "the background jobs");
    assertAllListed(repo);
  }),
);

test(
  "the live review, the saved review, the dismissal and the lessons are all there",
  withProject(async (repo) => {
    const [listed] = quietly(repo, "live", "list").reviews;
    assert.equal([listed.review, listed.status, listed.version, listed.threads], ["d71b48", "open", 1, 1]);

    const { review } = stored("git/ccr/review/results/811c9d9e3779/10949aced2f3.json");
    assert.equal(quietly(repo, "review", "show").findings, review.findings);
    const dismissal = repo.note("summary").find(({ kind }) => kind === "dismissal");
    assert.is(dismissal.reason, "The server allows it");

    assert.equal(
      quietly(repo, "reflect", "queue")
        .items.map(({ text }) => text)
        .sort(),
      [
        'Do not report "Three attempts triple the load": The server allows it',
        "Why this handler?",
        "never use eval",
        "no, always use pnpm instead of npm",
      ],
    );
    repo.ccr("review", "dismiss", dismissal.finding, "--undo");
    assert.not.match(repo.ccr("reflect", "queue"), "The server allows it");
    assert.match(repo.read("CLAUDE.md"), "Never push to main.");
    repo.ccr("reflect", "undo");
    assert.is(repo.read("CLAUDE.md"), "# Imports\n");

    // The work tree is put back as it was when the review began, so that it resumes with the same version.
    repo.sh("rm spooled.js; git checkout --quiet .");
    const { url, version } = repo.json("live", "start");
    assert.is(version, 1);
    assert.match(JSON.stringify(await stateOf(url)), /Why this handler\?[^]*Should it log\?/);
    repo.ccr("live", "close");
    assert.not(existsSync(repo.path(".git/ccr/log")));
  }),
);

test(
  "each command's JSON still has each field, and its exit code",
  withProject((repo) => {
    for (const [line, before] of Object.entries(released.json)) {
      const { status, fields } = outputOf(repo, line);
      const lost = before.fields.filter((field) => !fields.includes(field));
      assert.equal({ status, lost }, { status: before.status, lost: [] }, line);
    }
  }),
);

test(
  "each command and flag is still offered",
  withFolder((folder) => {
    const offered = flagsBelow(folder);
    const lost = Object.entries(released.flags).flatMap(([command, flags]) =>
      flags.filter((flag) => !offered[command]?.includes(flag)).map((flag) => `${command} ${flag}`),
    );
    assert.equal(lost, []);
  }),
);

test.run();
