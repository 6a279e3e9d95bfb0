import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines, withRepo } from "../support/sandbox.js";

const MANIFEST = ".claude/.session-manifest.json";
const sixFields = (file, intent, more = {}) => ({
  ts: "20260101-120000",
  file,
  tool: "Edit",
  intent,
  beat: "Imported",
  triggered_by: [],
  ...more,
});
const manifestOf = (...entries) => JSON.stringify({ schema_version: "1.0", entries }, null, 2);

test(
  "the manifest shows the six fields, with ts in local time",
  withRepo({}, (repo) => {
    const tokyo = repo.at(".", { TZ: "Asia/Tokyo" });
    tokyo.agentWrites("Why", { "src/a.ts": "1\n" }, "--beat", "Beat", "--because", "src/b.ts");
    const {
      schema_version,
      entries: [entry],
    } = JSON.parse(repo.read(MANIFEST));
    assert.equal(
      [schema_version, entry.file, entry.tool, entry.intent, entry.beat, entry.triggered_by],
      ["1.0", "src/a.ts", "Write", "Why", "Beat", ["src/b.ts"]],
    );
    const local = new Date(Date.parse(tokyo.json("show", "uncommitted").entries[0].at) + 9 * 3_600_000);
    assert.is(entry.ts, local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-"));
  }),
);

test(
  "another tool overwrites it: nothing is lost, and its entries take the unclaimed lines",
  withRepo({}, (repo) => {
    const own = "a line that the agent has written";
    repo.agentWrites("Recorded", { "src/a.ts": lines(own) });
    const foreign = manifestOf(sixFields("src\\a.ts", "Imported one"), sixFields("src/a.ts", "Imported two"));
    repo.write({ "src/a.ts": lines(own, "more"), [MANIFEST]: foreign });
    repo.commit();
    assert.equal(repo.reasons("src/a.ts")[0], "Recorded");
    const { entries } = repo.json("why", "src/a.ts:2");
    assert.equal(entries.map(({ intent }) => intent).sort(), ["Imported one", "Imported two"]);
    assert.match(repo.ccr("show"), "(from the manifest, file-level)");

    repo.write({ "src/a.ts": lines(own, "more", "later"), [MANIFEST]: foreign });
    assert.equal(repo.pending(), [], "written again after the commit, they are not new");
  }),
);

test(
  "an imported entry does not spread to lines changed after it was first seen",
  withRepo({ a: lines("1", "2", "3", "4") }, (repo) => {
    repo.write({ a: lines("one", "2", "3", "4"), [MANIFEST]: manifestOf(sixFields("a", "Why")) });
    repo.ccr("status");
    repo.replace("a", "4", "four");
    assert.equal(repo.reasons("a"), ["Why", null, null, null]);
  }),
);

test(
  "a manifest reads the same however it was saved",
  withRepo({}, (repo) => {
    const forms = {
      bom: (text) => `\ufeff${text}`,
      crlf: (text) => `\r\n${text.replaceAll("\n", "\r\n")}\r\n\r\n`,
      utf16: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
      latin1: (text) => Buffer.from(text, "latin1"),
      capitals: (text) => text.replace(/"(\w+)":/g, (key) => key.toUpperCase()),
    };
    for (const [file, save] of Object.entries(forms)) {
      repo.write({ [file]: "1\n", [MANIFEST]: save(manifestOf(sixFields(file, "Café"))) });
      assert.equal(repo.reasons(file), ["Café"], file);
    }
  }),
);

test(
  "a bad entry is skipped with a warning, and none reaches outside the project",
  withRepo({}, (repo) => {
    repo.write({
      a: "1\n",
      "../secret": "outside\n",
      [MANIFEST]: manifestOf({ file: 7 }, sixFields("../secret", "x"), sixFields("a", "Good")),
    });
    const change = repo.json("show", "uncommitted");
    assert.equal(
      change.entries.map(({ intent }) => intent),
      ["Good"],
    );
    assert.match(change.warnings[0], 'entry 1: "file" must be a string, and 1 more');
  }),
);

test(
  "an entry that has matched nothing for 30 days is archived; one that still matches stays",
  withRepo({}, (repo) => {
    repo.write({ live: "1\n", [MANIFEST]: manifestOf(sixFields("live", "Live"), sixFields("gone", "Stale")) });
    assert.equal(
      repo.pending().map(({ intent }) => intent),
      ["Live"],
    );
    assert.is(JSON.parse(repo.read(".git/ccr/archive.jsonl")).intent, "Stale");
  }),
);

test(
  "entries outlive git clean and a new session",
  withRepo({ a: "1\n" }, (repo) => {
    repo.agentWrites("Why", { a: "2\n" });
    repo.git("clean", "-fdx");
    repo.ccr("init");
    repo.agent().stop();
    repo.commit();
    assert.equal(repo.reasons("a"), ["Why"]);
  }),
);

test(
  "imported entries keep the manifest's order",
  withRepo({}, (repo) => {
    const files = ["z", "m", "a", "q"];
    repo.write({
      ...Object.fromEntries(files.map((file) => [file, "1\n"])),
      [MANIFEST]: manifestOf(...files.map((file) => sixFields(file, "Why", { beat: file }))),
    });
    assert.equal(
      repo.json("show", "uncommitted").chapters.map(({ title }) => title),
      files,
    );
  }),
);

test.run();
