import { test } from "uvu";
import * as assert from "uvu/assert";
import { diffFile } from "../../lib/diff/files.js";
import { fingerprintOf } from "../../lib/intent/match/fingerprint.js";
import { asCandidates, entriesById, match } from "../../lib/intent/match/match.js";
import { followMoves } from "../../lib/intent/match/moves.js";
import { olderLine } from "../../lib/intent/match/older-line.js";
import { entriesAsMatched } from "../../lib/intent/match/spans.js";
import { bodyBetween } from "../../lib/intent/record/versions.js";
import { digestOf } from "../../lib/intent/store/story.js";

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

/** The versions of a file as edits a, b, c… */
const editsOf = (file, versions) =>
  versions.slice(1).map((after, index) => ({ ...edit("abc"[index], versions[index], after), file }));
const statements = (name, length) =>
  Array.from({ length }, (_, index) => `  const ${name}${index} = compute("${name}", ${index});`);

/**
 * Who explains each new line of each file of `changes`, which are [before, after], with moves followed. `others` are
 * unchanged files. The note that this makes must explain the same lines.
 */
function followed(entries, changes, others = {}) {
  const files = Object.entries(changes).map(([path, [before, after]]) =>
    diffFile({ path, oldPath: null, status: before ? "modified" : "added" }, before && text(before), text(after)),
  );
  const side = (lines) => [...Object.entries(others), ...files.map((file) => [file.path, file[lines]])];
  const candidates = asCandidates(entries);
  const matches = match(candidates, files);
  followMoves(matches, candidates, {
    changedBefore: () => files.flatMap(({ oldLines }) => oldLines),
    before: () => side("oldLines"),
    now: () => side("newLines"),
  });
  const names = (found) =>
    found.map(({ file, added }) => file.newLines.map((_, line) => added.get(line)?.ids[0] ?? "-").join(""));
  const noted = entriesAsMatched(matches, entriesById(candidates));
  assert.equal(names(match(asCandidates(noted, "note"), files)), names(matches), "the note");
  return names(matches).join(" ");
}

test("an untouched line keeps its reason, however many others of its edit are rewritten", () => {
  const [written, mine] = [statements("agent", 30), statements("mine", 30)];
  const entries = editsOf("f", [
    [TOP, END],
    [TOP, ...written, "  }", END],
  ]);
  const after = [TOP, ...mine.with(11, written[11]), "  }", END];
  assert.is(followed(entries, { f: [[TOP, END], after] }), `-${"-".repeat(11)}a${"-".repeat(18)}a-`);
  const twoSpans = editsOf("f", [
    [TOP, "n = 1", A, B, END],
    [TOP, "n = 2", A, B, ...written, END],
  ]);
  assert.is(
    followed(twoSpans, {
      f: [
        [TOP, "n = 1", A, B, END],
        [TOP, "n = 2", A, B, MINE, END],
      ],
    }),
    "-a----",
  );
});

test("a short line keeps its reason below lines that a person inserts", () => {
  const entries = editsOf("f", [[], [TOP, A, "  return x;", END]]);
  assert.is(followed(entries, { f: [null, [TOP, A, MINE, "  if (y) {", B, "  }", "  return x;", END]] }), "aa----aa");
});

test("of two copies of a line, neither gets the reason if either may be the new one", () => {
  const after = [TOP, A, B, C, A, END];
  assert.is(followed(editsOf("f", [[TOP, A, END], after]), { f: [[TOP, A, END], after] }), "--aa--");
});

test("imports keep their reasons when a person or the agent sorts them", () => {
  const [os, re, sys, json] = ["os", "re", "sys", "json"].map((name) => `import ${name}`);
  const versions = [
    [os, sys, "", TOP],
    [os, sys, re, "", TOP],
    [os, sys, re, json, "", TOP],
    [json, os, re, sys, "", TOP],
  ];
  const changes = { f: [versions[0], versions[3]] };
  assert.is(followed(editsOf("f", versions.slice(0, 3)), changes), "b-a---");
  assert.is(followed(editsOf("f", versions), changes), "b-a---");
  const around = [
    [sys, os],
    [sys, A, os],
    [os, A, sys],
  ];
  assert.is(followed(editsOf("f", around), { f: [around[0], around[2]] }).charAt(1), "a", "a line between them");
});

test("indentation and parentheses are an edit where they change the meaning, and else formatting", () => {
  const loop = ["for row in rows:", "    total += row.price * row.quantity"];
  const list = ["steps:", "- name: install the packages"];
  for (const [path, above, from, to, isEdit] of [
    ["f.py", loop, "    return total", "return total", true],
    ["f.py", loop, "report(total)", "    report(total)", true],
    ["f.js", loop, "    return total", "return total", false],
    ["f.yml", list, "  timeout: 30", "timeout: 30", true],
    ["f.yml", list.slice(0, 1), list[1], `  ${list[1]}`, false],
    ["f.py", loop.slice(0, 1), loop[1], loop[1].slice(2), false],
    ["f.py", ["call(first,"], "     second)", "  second)", false],
    ...[
      ["x = (a + b) * c", "x = a + b * c", true],
      ["x = a - (b - c)", "x = a - b - c", true],
      ["if (!(a && b)) stop();", "if (!a && b) stop();", true],
      ["if ((a || b) && c) stop();", "if (a || (b && c)) stop();", true],
      ["round(sum(a), 2)", "round(sum(a, 2))", true],
      ["onExit(close())", "onExit(close)", true],
      ["(await load()).body", "await load().body", true],
      ["if (a && b || c) stop()", "if ((a && b) || c) stop();", false],
      ["items.map(x => x.id)", "items.map((x) => x.id);", false],
      ["return (a + b)", "return a + b;", false],
      ["x = a + (b * c)", "x = a + b * c", false],
      ["seen = new Set", "seen = new Set();", false],
      ["say('(a + b) * c')", 'say("(a + b) * c");', false],
    ].map((row) => ["f.js", [A], ...row]),
  ]) {
    const versions = [[], [C, ...above, from], [C, ...above, to]];
    const lastOwner = (edits) => followed(edits, { [path]: [null, versions[2]] }).at(-1);
    const { how } = olderLine({ ...diff(versions[1], versions[2]), path }, above.length + 1);
    assert.equal(
      [lastOwner(editsOf(path, versions)), lastOwner(editsOf(path, versions.slice(0, 2))), how],
      isEdit ? ["b", "-", "edited"] : ["a", "a", "formatted"],
      `${from} to ${to}`,
    );
  }
});

test("a block is followed to other files, with its short lines and later edits, but a copy is not", () => {
  const [kept, moved] = [statements("kept", 3), [...statements("moved", 3), "  n = 1;", END]];
  const edited = moved.with(3, "  n = 2;");
  const entries = editsOf("f", [[TOP], [TOP, ...kept, ...moved], [TOP, ...kept, ...edited]]);
  assert.is(followed(entries, { f: [[TOP], [TOP, ...kept]], g: [[MINE], [MINE, ...edited]] }), "-aaa -aaaba");
  assert.is(
    followed(entries, { f: [[TOP], [TOP, ...kept, ...edited]], g: [[MINE], [MINE, ...edited]] }),
    "-aaaaaaba ------",
  );
  assert.is(followed(entries, { g: [[MINE], [MINE, moved[1], A]] }), "---", "one line may be chance");
});

test("a licence, imports and other text that files share are no evidence of a move", () => {
  const licence = [
    "/*",
    " Copyright the authors of the project.",
    " Use is governed by the licence in the root folder.",
    "*/",
  ];
  const imports = ["alpha", "beta", "gamma"].map((name) => `import { ${name} } from "../support/${name}.js";`);
  const setUp = statements("fixture", 4);
  for (const [shared, others] of [[licence], [imports], [setUp, { "old.js": setUp }]]) {
    const entries = editsOf("scratch.js", [[], [...shared, A]]);
    assert.match(followed(entries, { "mine.js": [null, [...shared, MINE]] }, others), /^-+$/, shared[1]);
  }
  assert.is(followed(editsOf("scratch.js", [[], [...setUp, A]]), { "mine.js": [null, [...setUp, MINE]] }), "aaaa-");
  const draft = editsOf("mine.js", [[], [...licence, ...imports, A]]);
  assert.match(
    followed(draft, { "mine.js": [null, [...licence, ...imports, MINE]] }),
    /^-+$/,
    "a draft of the same file",
  );
});

test("a note has no fingerprint of a line with a secret, and still explains it", () => {
  const secret = (name, value) => `const ${name}Password = "hunter${value}Zx81q";`;
  const before = [secret("old", 1), TOP, secret("kept", 2), END];
  const after = [secret("old", 3), TOP, secret("kept", 2), A, secret("new", 4), B, END];
  const candidates = asCandidates([edit("a", before, after)]);
  const matches = match(candidates, [diff(before, after)]);
  const noted = entriesAsMatched(matches, entriesById(candidates));
  for (const line of [...before, ...after].filter((one) => one.includes("hunter")))
    assert.not.ok(JSON.stringify(noted).includes(fingerprintOf(line).slice(2)), line);
  assert.equal(owners(noted, before, after, "note"), {
    added: ["a", "", "", "a", "a", "a", ""],
    removed: ["a", "", "", ""],
  });
  const digest = (lines) => digestOf({ entries: [], files: ["f"] }, match([], [diff(before, lines)]));
  assert.is(digest(after.with(4, secret("new", 5))), digest(after));
  assert.is.not(digest(after.with(3, C)), digest(after));
});

test.run();
