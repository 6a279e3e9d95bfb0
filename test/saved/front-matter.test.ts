import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseFrontMatter, parseGlobList } from "../../lib/support/front-matter.js";

const CLEAN = "---\npaths:\n  - src/**\n  - **/*.{ts,tsx}  \n---\n\nUse tabs.\n";

test("front matter reads the same however it is saved", () => {
  const variants = [CLEAN, `\ufeff${CLEAN}`, `\n${CLEAN}`, CLEAN.replaceAll("\n", "\r\n"), CLEAN.replace("pa", "Pa")];
  for (const text of variants) {
    const { fields, length, body } = parseFrontMatter(text);
    assert.equal([parseGlobList(fields.paths), body], [["src/**", "**/*.{ts,tsx}"], "Use tabs."], JSON.stringify(text));
    assert.is(length, text.lastIndexOf("---") + 3);
  }
});

test("dashes further down, or that never close, are part of the body", () => {
  for (const text of ["Title\n---\na: 1\n---\nText", "---\na: 1\n----\nText"])
    assert.equal(parseFrontMatter(text), { fields: {}, length: 0, body: text });
});

test("empty front matter has no fields, and invalid front matter says so", () => {
  assert.equal(parseFrontMatter("---\n---\nText\n---\n"), { fields: {}, length: 7, body: "Text\n---" });
  assert.is(parseFrontMatter("---\na: [\n---\nText").fields, null);
});

test("globs in one text are split at the commas outside braces", () => {
  assert.equal(parseGlobList("a/**, *.{ts,js},"), ["a/**", "*.{ts,js}"]);
});

test.run();
