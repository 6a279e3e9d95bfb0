import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { diffLines } from "../../lib/diff/blocks.js";

const added = (before, after) => diffLines(before, after).map((block) => after.slice(block.newStart, block.newEnd));

test("applying the blocks to the old lines gives the new ones, and blocks never touch", () => {
  const lines = fc.array(fc.constantFrom("", "}", "a", "  b", "c", "d"), { maxLength: 25, size: "max" });
  const property = fc.property(lines, lines, (before, after) => {
    const blocks = diffLines(before, after);
    const result = [...before];
    for (const block of blocks.toReversed()) {
      result.splice(block.oldStart, block.oldEnd - block.oldStart, ...after.slice(block.newStart, block.newEnd));
    }
    assert.equal(result, after);
    blocks.slice(1).forEach((block, index) => assert.ok(block.oldStart > blocks[index].oldEnd));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a function inserted among similar ones is one whole function", () => {
  const fn = (name) => ["/**", ` * ${name}`, " */", `function ${name}() {`, "}", ""];
  assert.equal(added([...fn("a"), ...fn("c")], [...fn("a"), ...fn("b"), ...fn("c")]), [fn("b")]);
});

test("a large file with every other line rewritten keeps the lines between", () => {
  const before = Array.from({ length: 40_000 }, (_, index) => `line ${index}`);
  const after = before.map((line, index) => (index % 2 ? `${line}!` : line));
  assert.is(diffLines(before, after).length, 20_000);
});

test.run();
