import { test } from "uvu";
import * as assert from "uvu/assert";
import { piecesIn } from "../../lib/change/piece-index.js";
import { summarizePieces } from "../../lib/view/diff/piece-summary.js";
import { body, patched, RETRY } from "./patched.js";

const countsOf = ({ line_counts }) => Object.fromEntries(Object.entries(line_counts).filter(([, count]) => count > 0));
const piecesOf = (change, path) => change.chapters.flatMap(piecesIn).filter(({ file }) => file === path);

test("each changed line has one kind, and tests collapse to their names beside code", async () => {
  const shown = await patched({ ...RETRY, "README.md": " # Shop\n+It retries.", "yarn.lock": " a\n+b" });
  assert.equal(countsOf(shown), { code: 12, tests: 4, docs: 2, deleted: 3, generated: 1 });
  const path = "test/retry.test.ts";
  const marks = { label: "1 test", isCollapsed: true, tests: ["gives up after three tries"], moves: [] };
  assert.equal(summarizePieces(piecesOf(shown, path), shown), marks);
  const alone = await patched({ [path]: RETRY[path] });
  assert.equal(summarizePieces(piecesOf(alone, path), alone), { ...marks, isCollapsed: false });
});

test("tests inside a source file count as tests", async () => {
  const shown = await patched({ "src/lib.rs": " fn one() {}\n+#[test]\n+fn adds() {\n+    one();\n+}" });
  assert.equal(countsOf(shown), { tests: 4 });
});

test("moved code is marked at both ends, and an edit in it keeps it open", async () => {
  const block = (sign, last = "}") => `${sign}function total() {\n${body(sign, "tax", 5)}\n${sign}${last}`;
  const shown = await patched({ "a.ts": ` let a;\n${block("-")}`, "b.ts": ` let b;\n let c;\n${block("+")}` });
  assert.equal(countsOf(shown), { moved: 14 });
  assert.equal(summarizePieces(piecesOf(shown, "b.ts"), shown).moves, [
    { text: "Lines 3–9 moved from", place: { file: "a.ts", line: 2, side: "old" } },
  ]);
  assert.is(piecesOf(shown, "a.ts")[0].kind, "moved");
  const edited = await patched({ "a.ts": ` let a;\n${block("-")}`, "b.ts": ` let b;\n${block("+", "  drop(); }")}` });
  assert.equal([countsOf(edited), piecesOf(edited, "b.ts")[0].kind], [{ code: 2, moved: 12 }, undefined]);
});

test("a change is one of layout only where it cannot change what the code does", async () => {
  const isLayout = async (path, patch) =>
    piecesOf(await patched({ [path]: ` x\n${patch}` }), path)[0].kind === "layout";
  for (const [path, patch] of [
    ["a.ts", "-call(a,b);\n+call(\n+  a,\n+  b,\n+);"],
    ["a.go", "-\treturn 1\n+\t\treturn 1\n+"],
    ["a.py", "-y = f(a,\n-      b)\n+y = f(a, b)"],
  ])
    assert.ok(await isLayout(path, patch), patch);
  for (const [path, patch] of [
    ["a.ts", '-say("a b");\n+say("a  b");'],
    ["a.ts", "-// skip\n-run();\n+// skip run();"],
    ["a.ts", "-y = a - -b;\n+y = a--b;"],
    ["a.ts", "-return\n-  value;\n+return value;"],
    ["a.py", "-    save()\n+save()"],
    ["a.py", "-y = (\n-    a,\n-)\n+y = (a)"],
    ["a.yml", "-  key: 1\n+key: 1"],
    ["a.sh", "-rm -r a /b\n+rm -r a/b"],
    ["a.css", "-a .b {}\n+a.b {}"],
  ])
    assert.not(await isLayout(path, patch), patch);
});

test.run();
