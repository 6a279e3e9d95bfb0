import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { escapeControls } from "../../lib/support/text.js";
import { GRAMMARS } from "../../lib/view/diff/languages.js";
import { RowRenderer } from "../../lib/view/diff/rows.js";
import { hunk } from "./changes.js";

const paint = (path, texts, painter = new RowRenderer()) =>
  painter.rows(path, hunk(1, texts).lines).map(({ html }) => html);

test("only the words that changed are marked", () => {
  assert.equal(paint("a.txt", ["-wait(one, two) here", "+wait(one, three or four) here"]), [
    "wait(one, <mark>two</mark>) here",
    "wait(one, <mark>three or four</mark>) here",
  ]);
});

test("a rewritten line has no marks", () => {
  assert.equal(paint("a.txt", ["-one thing.", "+something else."]), ["one thing.", "something else."]);
});

test("a comment keeps its colour over lines, also when the hunk begins inside it", () => {
  assert.equal(paint("a.js", ["  * if new", "+ */", "+return"]), [
    '<span class="comment"> * if new</span>',
    '<span class="comment"> */</span>',
    '<span class="keyword">return</span>',
  ]);
});

test("every grammar that a file can get loads and colours", () => {
  const lines = ["+# a", '+b = "c"', '+<d e="f">', "+/* g */"];
  const colours = (grammar) => paint(grammar, lines).some((html) => html.includes("<span"));
  assert.equal(
    Object.keys(GRAMMARS).filter((grammar) => !colours(grammar)),
    [],
  );
});

test("colours and marks never change a line's text", () => {
  const word = fc.constantFrom(..."<>&\"'`/*{}$\\ \t\x1b😀é", "&amp;", "if", "<span>", "${", "<a b=", "#");
  const line = fc.tuple(fc.constantFrom(..." +-"), fc.string({ unit: word })).map((parts) => parts.join(""));
  const plain = (html) =>
    html
      .replace(/<[^>]*>/g, "")
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">")
      .replaceAll("&amp;", "&");
  const property = fc.property(fc.constantFrom("a.tsx", "a.py", "a.html", "a.md"), fc.array(line), (path, texts) => {
    assert.equal(
      paint(path, texts).map(plain),
      texts.map((text) => escapeControls(text.slice(1))),
    );
  });
  fc.assert(property, { numRuns: 300 });
});

test("a very long line stays plain, and what follows is coloured", () => {
  const [long, next] = paint("a.js", [`+${"return;".repeat(100)}`, "+return;"]);
  assert.equal([long.includes("<span"), next.includes("<span")], [false, true]);
});

test("a page marks the changed words of 600,000 characters, and no more", () => {
  const same = "a".repeat(398);
  const rows = paint(
    "a.txt",
    Array(751)
      .fill([`-${same} b`, `+${same} c`])
      .flat(),
  );
  assert.is(rows.filter((html) => html.includes("<mark>")).length, 1500);
});

test("text on which a grammar takes quadratic time does not hold up the page", () => {
  const started = performance.now();
  assert.is(paint("a.scss", Array(5000).fill(`+${"a.".repeat(50)}`)).length, 5000);
  assert.ok(performance.now() - started < 30_000);
});

test.run();
