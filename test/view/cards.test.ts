import fc from "fast-check";
import { createColors } from "picocolors";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { DiffView } from "../../lib/view/diff/view.js";
import { renderTerminal } from "../../lib/view/terminal.js";
import { lineLinksIn, textIn } from "../support/report.js";
import { lines, NO_JOBS, withRepo } from "../support/sandbox.js";
import { change, link, render } from "./changes.js";
import { edited, filler, GIF, limiter, REASONS, SECRET } from "./edits.js";

const rowsOf = (view, card) => view.body(card).blocks.flatMap((block) => block.rows ?? []);
const terminal = (shown) => renderTerminal(shown, createColors(false)).join("\n");

test("in any diff, each changed line has one home, each link lands, and the gaps hold the rest of the file", () => {
  const run = fc.tuple(
    fc.constantFrom("  ", "  ", "a+", "a-", "b+", "c+", "c-", " +", " -"),
    fc.integer({ min: 1, max: 12 }),
  );
  const property = fc.property(
    fc.array(run, { minLength: 1, maxLength: 14 }),
    fc.nat(),
    fc.nat(),
    (runs, at, start) => {
      const marked = runs.flatMap(([mark, size], index) => filler(`run${index}_`, 1, size, mark));
      const sides = { old: marked.filter((line) => line[1] !== "+"), new: marked.filter((line) => line[1] !== "-") };
      const scopes = [{ name: "f", start: 1 + (start % 30), end: Math.min(20 + (start % 30), sides.new.length) }];
      const file = edited("a.js", marked, REASONS, { scopes });
      const side = sides.old.length > 0 && (at % 2 === 0 || sides.new.length === 0) ? "old" : "new";
      const place = ["a.js", 1 + (at % sides[side].length), side];
      const shown = change([file], REASONS, { connections: [link(place, "calls", place, "f")] });
      const { total, wrong } = lineLinksIn(render(shown));
      assert.equal([total >= 2, wrong], [true, []]);

      const view = new DiffView(shown);
      const parts = view.chapters.flatMap(({ passages }) => passages.flatMap(({ cards }) => cards));
      const homes = parts.flatMap((card) => rowsOf(view, card)).filter(({ id }) => id);
      assert.is(new Set(homes.map(({ id }) => id)).size, homes.length);
      assert.is(homes.filter(({ kind }) => kind !== "context").length, file.additions + file.deletions);
      for (const card of [...parts, view.files[0].whole]) {
        const all = view
          .body(card)
          .blocks.flatMap(({ rows = [], gap }) => (gap ? view.lines(card, gap.from, gap.to) : rows));
        for (const name of ["old", "new"]) {
          const own = all.filter((line) => line[name] !== null);
          assert.equal(
            own.map((line) => [line[name], line.text ?? textIn(line.html)]),
            sides[name].map((line, index) => [index + 1, line.slice(2)]),
          );
        }
      }
    },
  );
  fc.assert(property, { numRuns: 60, seed: 20 });
});

test("of a long function, its first line and the line that opens the hunk's block are shown", () => {
  const marked = [
    ...filler("top", 1, 9),
    "  function long() {",
    ...filler("early", 11, 79, "    "),
    "    if (late) {",
    ...filler("inside", 81, 88, "      "),
    "a+    wait();",
    ...filler("rest", 90, 120, "    "),
  ];
  const view = new DiffView(
    change([edited("a.js", marked, REASONS, { scopes: [{ name: "long", start: 10, end: 120 }] })], REASONS),
  );
  const numbers = rowsOf(view, view.files[0].whole).map((row) => row.new);
  assert.equal([numbers.slice(0, 2), numbers.at(-1)], [[10, 80], 92]);
});

test("a test file stands under the code that it tests, collapsed to its tests' names", () => {
  const paths = ["src/cart.ts", "src/tax.ts", "src/user.ts", "src/cart.test.ts", "test/prices.test.ts"];
  const files = paths.map((path, index) => edited(path, [`a+run${index}("first");`], REASONS));
  const name = { file: paths[3], name: "sums the items", owner: null, line: 1, lines: { start: 1, end: 1 }, old: null };
  const symbols = [
    { ...name, kind: "test", change: "added", test: true, uses: [], signature: "", old_signature: null },
  ];
  const connections = [paths[3], paths[4]].map((path) => link([path, 1], "tests", [paths[1], 1], "tax"));
  const cards = render(change(files, REASONS, { symbols, connections })).match(/<figure class="excerpt.*?<\/figure>/gs);
  const order = cards.map((card) => paths.indexOf(/data-path="(.*?)"/.exec(card)[1]));
  assert.equal(order, [0, 3, 1, 4, 2]);
  assert.match(cards[1], /<details><summary>1 test.*<\/details>.*<a href="#file-4-line-1">sums the items</s);
});

test("the terminal shows a new file once and whole, and a hunk in its function", () => {
  const text = terminal(limiter());
  const [whole] = /^ +1 \[1\] \+ export class Limiter \{\n(?: +\d+ \[\d\] \+.*\n){23}/m.exec(text);
  assert.match(whole, "     8 [3] +       log(");
  assert.is(text.split("this.tokens--").length, 2);
  assert.match(text, /\[3\] lines 8, 15 · chapter 3 · entry d\n +Support could not tell/);
  assert.match(text, "src/limiter.ts lines 12–14, 16 · shown in chapter 1");
  assert.match(
    text,
    /src\/client.ts part 1 of 3, next in chapter 2 · in send · entry a\n +101 +export async function send/,
  );
  assert.match(
    text,
    /112 · \+ +throw new Error\("failed three times"\)[^]*?125 +\}\n +· marks the lines of other chapters/,
  );
  assert.match(
    text,
    /three times"\);\n {2}Replaces lines written because: One try is enough.* \(abcdef0, 2025-11-02\)/,
  );
});

test("past the budget for hidden lines, the longest file cannot be expanded", () => {
  const file = (name, size) => edited(name, [" +first", ...filler(name, 1, size)]);
  const html = render(change([file("long", 30_000), file("short", 100)]));
  const [long, short] = html.match(/<figure class="excerpt.*?<\/figure>/gs).sort();
  assert.equal(
    [long, short].map((card) => card.includes("data-expandable")),
    [false, true],
  );
  assert.ok(html.includes("short100 =") && !html.includes("long100 ="));
});

test(
  "a report holds context and pictures that no JSON does, and none from a secret or a person's own file",
  withRepo(
    {
      "a.js": lines(`const token = "${SECRET}";`, ...filler("far", 2, 30, "")),
      ".env": lines("A=1", "HIDDEN=2"),
      "b.txt": "x\n",
      "run.sh": "x\n",
    },
    (folder) => {
      const repo = folder.at(".", NO_JOBS);
      repo.agentWrites("Why", { "a.js": repo.read("a.js").replace("= 30", "= 31"), "b.txt": "y" });
      const svg = (text) => `<svg xmlns="http://www.w3.org/2000/svg"><text>${text}</text></svg>`;
      repo.write({
        ".env": lines("A=2", "HIDDEN=2"),
        "staged.gif": GIF,
        "own.gif": GIF,
        "ok.svg": svg("ok"),
        "key.svg": svg(SECRET),
      });
      repo.sh("chmod +x run.sh; git add staged.gif ok.svg key.svg");
      const printed = repo.ccr("report", "uncommitted", "--json");
      const { report, files } = JSON.parse(printed);
      const html = repo.read(report);
      assert.equal([html.includes("far5 = 5"), printed.includes("far5 = 5")], [true, false]);
      assert.not.match(html, new RegExp(`${SECRET}|HIDDEN`));
      assert.equal([...html.matchAll(/<img [^>]*alt="([^,]+)/g)].map(([, path]) => path).sort(), [
        "ok.svg",
        "staged.gif",
      ]);
      const said = (path) =>
        files.filter((file) => file.path === path).flatMap(({ notice, remarks }) => notice ?? remarks);
      assert.equal(said("run.sh"), ["Mode changed from 100644 to 100755: it is now executable"]);
      assert.equal(said("b.txt"), ["The newline at the end of the file was removed"]);
      assert.match(textIn(html), said("b.txt")[0]);
    },
  ),
);

test.run();
