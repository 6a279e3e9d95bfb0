// What version 0.1.0 stored must open whole in every later version. Never change the sample; add another.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { configText, mergeConfig } from "../../lib/config/config.js";
import { Store } from "../../lib/intent/store/store.js";
import { withRepo } from "../support/sandbox.js";
import { agentCommits, assertExplained, notedIn } from "../support/work.js";
import { SAMPLE, sampleText, withSample } from "./sample.js";

const RETRY = "HEAD~2";
const HANDLERS = "HEAD~1";

/** A command's JSON. Whatever it could not read would have cost a warning. */
function quietly(repo, ...args) {
  const { stdout, stderr } = repo.must("ccr", [...args, "--json"]);
  assert.is(stderr, "");
  return JSON.parse(stdout);
}

const fieldsOf = (entry, model) => Object.fromEntries(Object.keys(model).map((name) => [name, entry[name]]));

test(
  "a note gives each entry with its fields and its lines, and each part of its story",
  withSample((repo) => {
    const change = quietly(repo, "show", RETRY);
    const stored = repo.note(RETRY).filter(({ kind }) => kind === "entry");
    assert.is(stored.length, 4);
    for (const { id, ts, at, file, tool, intent, beat, triggered_by, instead_of, source, session, turn } of stored) {
      const fields = { id, ts, at, file, tool, intent, beat, triggered_by, instead_of, source, session, turn };
      const shown = change.entries.find((entry) => entry.id === id);
      assert.equal(fieldsOf(shown, fields), fields);
    }
    assert.equal(
      change.files.map(({ path, status, entries }) => [path, status, entries.length]),
      [
        ["config.js", "modified", 1],
        ["legacy.js", "deleted", 1],
        ["retry.js", "added", 1],
        ["shared.js", "renamed", 1],
      ],
    );
    assert.equal(repo.reasons("retry.js"), Array(4).fill("Retry on 429"));

    const { mode, level, arc, chapters, files, methods } = change.story;
    assert.equal([mode, level, chapters[0].tradeoffs], ["deep", "expert", ["A failure takes longer to show."]]);
    assert.equal(
      [arc, ...chapters, ...files, ...methods].map(({ text, stale }) => [text, stale]),
      [
        ["Imports now outlast a rate limit.", false],
        ["The client tries again.", false],
        ["It holds the number of attempts.", false],
        ["It handles one request.", false],
      ],
    );
  }),
);

const menu = (price) =>
  Buffer.from(
    `# Caf\xe9\x92s menu\nname = "cr\xe8me br\xfbl\xe9e"\nprice = "${price} \x80 \x96 \x93today\x92s offer\x94"\n`,
    "latin1",
  );

test(
  "a note still explains a line that has the bytes 0x80 to 0x9f, and the line shows as Windows has it",
  withRepo({ "menu.py": menu(4) }, (repo) => {
    repo.write({ "menu.py": menu(5) });
    repo.commit();
    repo.git("notes", "--ref", "claude-intent", "add", "--file", join(SAMPLE, "../latin-1-note.jsonl"));
    assert.equal(repo.reasons("menu.py"), [null, null, "Raise the price"]);
    const { files, story } = quietly(repo, "show");
    assert.is(files[0].hunks[0].lines.at(-1).text, 'price = "5 € – “today’s offer”"');
    assert.equal([story.arc.stale, story.files[0].stale], [false, false]);
  }),
);

test(
  "a retraction still hides its entry, when another clone's note brings it back",
  withSample((repo) => {
    const [kept, retraction] = ["entry", "retract"].map((kind) => repo.note(HANDLERS).find((row) => row.kind === kind));
    const back = JSON.stringify({ ...kept, id: retraction.id, intent: "Why retracted" });
    repo.git("notes", "--ref", "remotes/origin/claude-intent", "add", "-m", back, HANDLERS);
    const { commits } = quietly(repo, "log", "--grep", "Why");
    assert.equal(
      commits.flatMap(({ entries }) => entries.map(({ intent }) => intent)),
      ["Why kept"],
    );
  }),
);

test(
  "the index of notes finds the reasons for a squashed commit",
  withSample((repo) => {
    const squashed = repo.git("commit-tree", "-p", `${RETRY}~1`, "-m", "Squashed", `${HANDLERS}^{tree}`);
    const borrowed = quietly(repo, "show", squashed).entries.map(({ intent, via }) => [intent, via]);
    assert.equal(borrowed.at(-1), ["Why kept", repo.git("rev-parse", HANDLERS)]);
    assert.is(borrowed.length, 5);
  }),
);

test(
  "pending entries, their story and the spool's events reach the next commit, through the hooks as they were installed",
  withSample(async (repo) => {
    const ids = JSON.parse(sampleText("claude/.session-manifest.json")).entries.map(({ id }) => id);
    await repo.report(repo.commit());
    assert.equal(notedIn(repo, "HEAD"), ["manual pending shell spooled"]);
    assertExplained(repo, "pending", "manual", "spooled");
    assert.is(repo.reasons("config.js").at(-1), "Why shell");
    const change = quietly(repo, "show");
    assert.equal(
      change.entries.slice(0, 2).map(({ id }) => id),
      ids,
    );
    assert.is(change.story.arc.text, "Two more handlers wait.");
    assert.equal(repo.pending(), []);
    assert.not.match(readdirSync(repo.path(".git/ccr")).join(" "), "damaged");
    const archived = new Store(repo.path(".git/ccr"), assert.unreachable).archived();
    assert.equal(
      archived.map(({ intent }) => intent),
      ["Why scratch", "Why scratch"],
    );
  }),
);

test(
  "the manifest alone gives its entries back",
  withSample((repo) => {
    repo.sh("rm -r .git/ccr");
    const { entries } = quietly(repo, "show", "uncommitted");
    const written = JSON.parse(sampleText("claude/.session-manifest.json")).entries;
    assert.equal(
      entries.map((entry) => fieldsOf(entry, written[0])),
      written.map((entry) => ({ ...entry, source: "manifest" })),
    );
  }),
);

test("every setting of the two configs holds", () => {
  const files = { "user-config/config.json": true, "claude/reviewer.json": false };
  const sources = Object.entries(files).map(([file, own]) =>
    configText(file, sampleText(file), own, assert.unreachable),
  );
  const written = Object.assign({}, ...Object.keys(files).map((file) => JSON.parse(sampleText(file))));
  assert.equal(fieldsOf(mergeConfig(sources, assert.unreachable), written), written);
});

test(
  "the ledger's waiting note goes out once the remote has its commit, and nothing goes twice",
  withSample((repo) => {
    const sent = () => quietly(repo, "push").sent.map(({ commit }) => commit);
    assert.equal(sent(), []);
    repo.git("push", "--quiet", "origin", "main");
    assert.equal(sent(), [repo.git("rev-parse", HANDLERS)]);
    assert.is(readdirSync(repo.path(".git/ccr")).filter((name) => /^ledger-.*json$/.test(name)).length, 1);
  }),
);

test(
  "the installed settings go on recording, and ccr init upgrades them without a second copy",
  withSample((repo) => {
    assert.equal([repo.json("status").claude_hooks, repo.run("ccr", ["doctor"]).status], ["working", 0]);
    agentCommits(repo, "before");
    assertExplained(repo, "before");
    repo.ccr("init");
    assert.is(repo.run("ccr", ["doctor"]).status, 0);
    assert.is(repo.read(".claude/settings.local.json").match(/ subagent-stop /g).length, 1);
    assert.is(repo.read(".git/hooks/post-commit").match(/# ccr begin/g).length, 1);
  }),
);

test(
  "uninstall takes out all that the release put in",
  withSample((repo) => {
    repo.ccr("uninstall");
    assert.is(repo.read(".claude/settings.local.json"), sampleText("git/ccr/settings-before-init.json"));
    assert.equal(
      readdirSync(repo.path(".git/hooks")).filter((name) => !name.endsWith(".sample")),
      [],
    );
    assert.not(existsSync(repo.path(".claude/skills")));
    assert.not.match(repo.read(".git/info/exclude"), "session-manifest");
  }),
);

test.run();
