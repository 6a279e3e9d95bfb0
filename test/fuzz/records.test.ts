// A damaged note, manifest, config or target gives a result or a clear error, in every view.
import fc from "fast-check";
import { createColors } from "picocolors";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { resolveTarget } from "../../lib/change/target.js";
import { readDiff } from "../../lib/diff/files.js";
import { readManifest } from "../../lib/intent/store/manifest.js";
import { asCandidates, match } from "../../lib/intent/match/match.js";
import { parseNote, withRecords } from "../../lib/intent/notes/note.js";
import { configText, mergeConfig } from "../../lib/config/config.js";
import { pathRules } from "../../lib/config/path-rules.js";
import { MANIFEST } from "../../lib/state/layout.js";
import { renderPage } from "../../lib/view/html.js";
import { renderMarkdown } from "../../lib/view/markdown.js";
import { renderTerminal } from "../../lib/view/terminal.js";
import { sampleText, withSample } from "../formats/sample.js";
import { CRASH, damaged, damagedLines, oddText, openHere, runs, toTheEnd } from "./mutate.js";

const NOTED = "HEAD~2";
const clear = (message) => assert.not.match(message, CRASH);

function renderAll(repo, target) {
  const change = repo.json("show", target);
  change.warnings.forEach(clear);
  toTheEnd(() => {
    assert.not.match(renderTerminal(change, createColors(false)).join("\n"), "\x1b");
    renderMarkdown(change);
    renderPage(change, { mode: "deep", level: "standard", now: new Date() });
  });
}

test(
  "a note",
  withSample((repo) => {
    const project = openHere(repo, clear);
    const target = resolveTarget(project, NOTED);
    const files = readDiff(project.repo, target, project.rules);
    const notes = damagedLines([...repo.note(NOTED), { v: 1, kind: "retract", id: "0" }]);

    const keepsTheRest = (text) => {
      const note = toTheEnd(() => parseNote(text, target.head, clear));
      assert.ok(note.entries.length >= 3, "one bad line costs only itself");
      toTheEnd(() => match(asCandidates(note.entries, target.head), files));
      const ids = ({ entries }) => entries.map(({ id }) => id).sort();
      assert.equal(ids(parseNote(withRecords(text, note), target.head, clear)), ids(note));
    };
    fc.assert(fc.property(notes, keepsTheRest), runs(1500));

    const shows = (input) => {
      const blob = repo.must("git", ["hash-object", "-w", "--stdin"], { input }).stdout.trim();
      for (const ref of ["claude-intent", "remotes/origin/claude-intent"])
        repo.git("notes", "--ref", ref, "add", "-f", "-C", blob, NOTED);
      renderAll(repo, NOTED);
    };
    fc.assert(fc.property(notes, shows), runs(15));
  }),
);

test(
  "a manifest",
  withSample((repo) => {
    const project = openHere(repo, clear);
    const manifests = damaged(JSON.parse(sampleText("claude/.session-manifest.json")));
    const reads = (text) => {
      repo.write({ [MANIFEST]: text });
      const { entries, fault } = toTheEnd(() => readManifest(project));
      clear(fault ?? "");
      for (const { file } of entries) assert.not.match(file, /^\/|(^|\/)\.\.(\/|$)/);
    };
    fc.assert(fc.property(manifests, reads), runs(800));

    const shows = (text) => {
      repo.sh("rm -rf .git/ccr");
      repo.write({ [MANIFEST]: text });
      renderAll(repo, "uncommitted");
    };
    fc.assert(fc.property(manifests, shows), runs(15));
  }),
);

test("a config", () => {
  const sample = { ...JSON.parse(sampleText("claude/reviewer.json")), review: { quota_debt: 1 } };
  const reads = (text) => {
    const config = toTheEnd(() => mergeConfig([configText("config", text, false, clear)], clear));
    assert.ok(toTheEnd(() => pathRules(config.sensitive, config.not_sensitive).isSensitive("app/.env")));
  };
  fc.assert(fc.property(damaged(sample), reads), runs(1000));
});

test(
  "a target",
  withSample((repo) => {
    const project = openHere(repo, clear);
    const pieces =
      "HEAD main origin/main @ @{ } ^ ~ ^{ ^! ^@ @{99} : :/ . .. ... 1 99 u tree - --all session * \\".split(" ");
    // No argument of a program can hold a NUL.
    const typed = oddText.filter((text) => !text.includes("\0"));
    const piece = fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, typed);
    const resolves = (parts) => {
      try {
        const { head } = resolveTarget(project, parts.join(""));
        if (head !== null) assert.match(head, /^[0-9a-f]{40}$/);
      } catch (error) {
        assert.is(error.code, "BAD_TARGET", error.message);
      }
    };
    for (const found of ["^HEAD", "^@...", "HEAD@{99}"]) resolves([found]);
    fc.assert(fc.property(fc.array(piece, { minLength: 1, maxLength: 4 }), resolves), runs(300));
  }),
);

test.run();
