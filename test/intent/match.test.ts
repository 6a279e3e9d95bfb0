import { test } from "uvu";
import * as assert from "uvu/assert";
import { diffFile } from "../../lib/diff/files.js";
import { fingerprintOf } from "../../lib/intent/match/fingerprint.js";
import { asCandidates, entriesById, match } from "../../lib/intent/match/match.js";
import { entriesAsMatched } from "../../lib/intent/match/spans.js";
import { bodyBetween } from "../../lib/intent/record/versions.js";

const text = (lines) => ({ kind: "text", lines });
const edit = (id, before, after) => ({ id, file: "f", intent: id, ...bodyBetween(text(before), text(after)) });
const diff = (before, after) => diffFile({ path: "f", oldPath: null, status: "modified" }, text(before), text(after));

/** Who explains each line of `after`, and each removed line of `before`. */
function owners(entries, before, after, note?) {
  const [found] = match(asCandidates(entries, note), [diff(before, after)]);
  const name = (claim) => (claim ? [...claim.ids, ...claim.earlier].join("<") : "");
  return {
    added: after.map((_, line) => name(found.added.get(line))),
    removed: before.map((_, line) => name(found.removed.get(line))),
  };
}

const [TOP, END] = ["function total(items) {", "}"];
const [A, B, C] = [
  "  const prices = items.map(priceOf);",
  "  const sum = prices.reduce(add, 0);",
  "  return roundToCents(sum * rate);",
];
const MINE = "  const sum = somethingThatAPersonWrote();";

test("fingerprints never change, since notes store them", () => {
  assert.equal(["export interface Notifier {", "", "}"].map(fingerprintOf), ["AYwlNlJi", "AAgRynjd", "AB-AxgjG"]);
  assert.is(fingerprintOf(`  | call('a', "b");`), fingerprintOf("call(`a`, `b`)"));
});

test("the example that opens match.ts", () => {
  const before = ["connect();", "close();"];
  const [afterA, afterB] = [3, 5].map((n) => ["connect();", `retries = ${n};`, "send(retries);", "close();"]);
  const [a, b] = [edit("a", before, afterA), edit("b", afterA, afterB)];
  const committed = [...afterB, 'log("done");'];
  assert.equal(owners([a, b], before, committed).added, ["", "b<a", "a", "", ""]);
  assert.equal(owners([a], before, committed).added, ["", "", "", "", ""], "a is not found without undoing b");
});

test("a line that a person rewrote is unexplained, and its neighbours are not", () => {
  const entries = [edit("a", [TOP, END], [TOP, A, B, C, END])];
  assert.equal(owners(entries, [TOP, END], [TOP, A, MINE, C, END]).added, ["", "a", "", "a", ""]);
});

test("the later of two edits to a line explains it, and its removal too", () => {
  const [v0, v1, v2, v3] = [1, 2, 3, 4].map((n) => [TOP, `n = ${n}`, END]);
  const entries = [edit("a", v0, v1), edit("b", v1, v2), edit("c", v2, v3)];
  assert.equal(owners(entries, v0, v3), { added: ["", "c<b<a", ""], removed: ["", "c<b<a", ""] });
  assert.equal(owners(entries, v0, v1).added, ["", "a", ""], "a version that was staged earlier");
});

test("short lines keep their reason when the agent later writes around them", () => {
  const versions = [
    [TOP, END],
    [TOP, "x", "y", END],
    [TOP, "x", "p", "y", END],
    [TOP, "q", "x", "p", "y", "r", END],
  ];
  const entries = ["a", "b", "c"].map((id, index) => edit(id, versions[index], versions[index + 1]));
  assert.equal(owners(entries, versions[0], versions[3]).added, ["", "c", "a", "b", "a", "c", ""]);
});

const CALL = "  const reply = await client.request(method, url, headers);";
const WRAPPED = ["  const reply = await client.request(", "    method,", "    url,", "    headers,", "  );"];

test("an edit that only formats never takes over, but explains lines that were no one's", () => {
  const [plain, wrapped] = [
    [TOP, CALL, END],
    [TOP, ...WRAPPED, END],
  ];
  const entries = [edit("a", [TOP, END], plain), edit("format", plain, wrapped)];
  assert.equal(owners(entries, [TOP, END], wrapped).added, ["", "a", "a", "a", "a", "a", ""]);
  const indented = [TOP, `  ${CALL}`, END];
  assert.equal(owners([edit("indent", plain, indented)], plain, indented), {
    added: ["", "indent", ""],
    removed: ["", "indent", ""],
  });
});

test("lines keep their reason through a formatter that wraps or joins them", () => {
  const [plain, wrapped] = [
    [TOP, "x", CALL, "y", END],
    [TOP, "x", ...WRAPPED, "y", END],
  ];
  assert.equal(owners([edit("a", [TOP, END], plain)], [TOP, END], wrapped).added, ["", ...Array(7).fill("a"), ""]);
  assert.equal(owners([edit("a", [TOP, END], wrapped)], [TOP, END], plain).added, ["", "a", "a", "a", ""]);
});

test("an abandoned edit explains nothing that merely resembles it", () => {
  const base = [TOP, "x = 1", END, "", "function other() {", END];
  const abandoned = [
    edit("a", base, [TOP, "x = 2", ...base.slice(2)]),
    edit("b", base, [TOP, A, B, C, "  return null;", ...base.slice(1)]),
  ];
  const byHand = [TOP, "x = 3", END, "", "function other() {", "x = 2", "  return null;", B, END];
  const { added, removed } = owners(abandoned, base, byHand);
  assert.equal([...added, ...removed].filter(Boolean), []);
});

test("of two drafts, the one that explains more wins, though it is the older", () => {
  const [kept, dropped] = [
    [TOP, A, B, C, END],
    [TOP, A, B, "  return 0;", END],
  ];
  const entries = [edit("kept", [TOP, END], kept), edit("dropped", [TOP, END], dropped)];
  assert.equal(owners(entries, [TOP, END], kept).added, ["", "kept", "kept", "kept", ""]);
});

test("a removal is explained only where the lines are simply gone", () => {
  const entries = [edit("a", [TOP, A, B, END], [TOP, A, END])];
  assert.equal(owners(entries, [TOP, A, B, END], [TOP, A, END]).removed, ["", "", "a", ""]);
  assert.equal(owners(entries, [TOP, A, B, END], [TOP, A, MINE, END]).removed, ["", "", "", ""]);
});

test("the same block written twice goes to the entry that wrote it there", () => {
  const base = ["first:", "second:", "end"];
  const [one, both] = [
    ["first:", A, B, "second:", "end"],
    ["first:", A, B, "second:", A, B, "end"],
  ];
  assert.equal(owners([edit("a", base, one), edit("b", one, both)], base, both).added, [
    "",
    "a",
    "a",
    "",
    "b",
    "b",
    "",
  ]);
});

test("a note explains its commit as the pending entries did, and holds no uncommitted line", () => {
  const versions = [
    [TOP, "old", END],
    [TOP, A, B, C, END],
    [TOP, A, "  const sum = 0;", C, END],
    [TOP, A, "  const sum = 0;", "z", C, END],
  ];
  const candidates = asCandidates(["a", "b", "c"].map((id, index) => edit(id, versions[index], versions[index + 1])));
  const noted = entriesAsMatched(match(candidates, [diff(versions[0], versions[3])]), entriesById(candidates));
  assert.equal(owners(noted, versions[0], versions[3], "note"), {
    added: ["", "a", "b<a", "c", "a", ""],
    removed: ["", "a", ""],
  });
  assert.not.match(JSON.stringify(noted), fingerprintOf(B));
});

test.run();
