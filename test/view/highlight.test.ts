import { test } from "uvu";
import * as assert from "uvu/assert";
import { prismWith } from "../../lib/view/diff/prism-script.js";
import { tokensByLine } from "../../lib/view/diff/tokens.js";

const added = (count, text) => Array.from({ length: count }, () => ({ kind: "added", text }));
const tokensWithin = (milliseconds, lines) =>
  tokensByLine(prismWith("markdown"), lines, "markdown", performance.now() + milliseconds);

test("a grammar that would take minutes is stopped midway, and works again afterwards", () => {
  assert.ok(tokensWithin(20, added(2000, `${"*_~[`".repeat(14)}x`)).size < 100);
  const lines = added(300, "# Title");
  assert.is(tokensWithin(60_000, lines).get(lines[299]).at(-1).style, "title");
});

test("removed lines do not open a comment for the lines that replace them", () => {
  const lines = [{ kind: "removed", text: "/* gone" }, ...added(1, "return")];
  const tokens = tokensByLine(prismWith("javascript"), lines, "javascript", Infinity);
  assert.equal(
    lines.map((line) => tokens.get(line).at(-1).style),
    ["comment", "keyword"],
  );
});

test.run();
