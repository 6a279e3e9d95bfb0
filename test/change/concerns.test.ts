// Chapters and subchapters that are made from the code.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { toStoredStory } from "../../lib/report/story-input.js";
import { organize } from "../../lib/change/chapters/organize.js";
import { storyFor } from "../../lib/change/story.js";
import { passagesBySubchapter } from "../../lib/view/outline/subchapters.js";
import { entry } from "../view/changes.js";
import { body, GAP, patched, RETRY } from "./patched.js";
import { chaptersOf } from "./shown.js";

const added = (name, topic, count = 10) => `+export function ${name}() {\n${body("+", topic, count)}\n+}`;
const user = (name, used, from, topic) =>
  `+import { ${used} } from "./${from}";\n+export function ${name}() {\n+  ${used}();\n${body("+", topic, 9)}\n+}`;
const titleOf = async (patches) => (await patched(patches)).chapters.map(({ title }) => title).join(" | ");

test("one concern is one chapter, with its causes first and its tests last", async () => {
  const [[title, ...files], ...others] = chaptersOf(await patched(RETRY));
  assert.equal([files, others], [["src/retry.ts", "src/legacy.ts", "src/http.ts", "test/retry.test.ts"], []]);
  assert.match(title, /^Adds withRetry/);
});

const TANGLED = {
  "shop.ts": `${added("applyDiscount", "discount", 14)}\n${GAP}\n${added("sendInvoice", "invoice")}`,
  "cart.ts": user("discountCart", "applyDiscount", "shop", "discount"),
  "mail.ts": user("mailInvoice", "sendInvoice", "shop", "invoice"),
};

test("two concerns that share a file are two chapters, and the larger comes first", async () => {
  const { chapters } = await patched(TANGLED);
  assert.equal(
    chapters.map(({ passages }) => passages[0].pieces.map(({ file, hunk }) => `${file} ${hunk}`)),
    [
      ["shop.ts 0", "cart.ts 0"],
      ["shop.ts 1", "mail.ts 0"],
    ],
  );
  assert.match(chapters[1].title, "Adds sendInvoice");
});

test("chapters with the same files each keep their part of a story", async () => {
  const shown = await patched({ "shop.ts": TANGLED["shop.ts"] });
  const written = {
    chapters: [
      { n: 2, text: "Invoices." },
      { n: 1, text: "Discounts." },
    ],
  };
  const stored = toStoredStory([written], shown, { matches: [], base: null }, { mode: "quick", level: "standard" });
  assert.equal(
    storyFor([stored], shown, []).chapters.map(({ chapter, text }) => [chapter, text]),
    [
      [0, "Discounts."],
      [1, "Invoices."],
    ],
  );
});

test("a commit's subject joins the hunks that it speaks of", async () => {
  const shown = await patched({ "cart.ts": added("redeemCoupon", "basket"), "mail.ts": added("sendCoupon", "letter") });
  const countWith = (subject) => {
    const target = { ...shown.target, head: "abc", commits: [{ sha: "abc", subject }] };
    return organize({ ...shown, target }).chapters.length;
  };
  assert.equal([countWith("Tidy the garden"), countWith("Support coupons")], [2, 1]);
});

test("a title says what is added, removed, renamed, changed or reformatted", async () => {
  const kept = body(" ", "tax", 4);
  const cases = {
    "Removes oldRate": { "a.ts": " let a;\n-export function oldRate() {\n-  return 1;\n-}" },
    "Renames rate to taxRate": { "a.ts": `-function rate() {\n+function taxRate() {\n${kept}\n }` },
    "Changes rate in tax.ts": { "tax.ts": " function rate() {\n-  return 1;\n+  return 2;\n }" },
    "Reformats tax.ts": { "tax.ts": " function rate() {\n-  return  1;\n+  return 1;\n }" },
    'Adds "Limits" to guide.md': { "guide.md": " # Guide\n+## Limits\n+Ten a second." },
    "Adds tests to a.test.ts": { "a.test.ts": ' let a;\n+test("adds", () => {});' },
  };
  for (const [title, patches] of Object.entries(cases)) assert.is(await titleOf(patches), title);
});

test("a title gives a file the folders that tell it from the others", async () => {
  const title = await titleOf({ "perf/notes.txt": body("-", "tax", 12), "notes.txt": ` a\n${body("+", "tax", 1)}` });
  assert.is(title, "Deletes perf/notes.txt");
});

test("a removed name that many use outweighs the longer edits that it causes", async () => {
  const users = [1, 2, 3].map((n) => [
    `use${n}.ts`,
    `-import { PHASE_DONE } from "./phase";\n export function step${n}() {\n-  check(PHASE_DONE);\n${body("-", "phase", 3)}\n }`,
  ]);
  const phase = " export const PHASE_NEW = 1;\n-export const PHASE_DONE = 2;";
  assert.match(await titleOf({ "phase.ts": phase, ...Object.fromEntries(users) }), /^Removes PHASE_DONE[^|]*$/);
});

test("a mass deletion is one chapter, and does not swallow a small one", async () => {
  const gone = Array.from({ length: 40 }, (_, at) => [`old/build/part${at}.txt`, body("-", `word${at}`, 50)]);
  const titles = await titleOf({ ...Object.fromEntries(gone), "new.ts": added("publish", "registry") });
  assert.is(titles, "Adds publish | Deletes 40 files in old/build/");
});

test("a large chapter with a reason gets a subchapter for each concern, below that reason", async () => {
  const filesOf = (topic) => [
    [`${topic}.ts`, added(`${topic}Core`, topic)],
    ...[1, 2, 3].map((n) => [`${topic}${n}.ts`, user(`${topic}Step${n}`, `${topic}Core`, topic, topic)]),
  ];
  const reason = entry("a", "Billing", "The shop opens on Monday");
  const [chapter, another] = (await patched(Object.fromEntries(["discount", "invoice"].flatMap(filesOf)), reason))
    .chapters;
  assert.equal([chapter.title, another], ["Billing", undefined]);
  assert.equal(
    passagesBySubchapter(chapter).map(({ subchapter, continues, pieces }) => [
      subchapter?.title.slice(0, 16),
      continues,
      pieces.length,
    ]),
    [
      [undefined, false, 0],
      ["Adds discountCor", true, 4],
      ["Adds invoiceCore", true, 4],
    ],
  );
  assert.is((await patched(TANGLED, reason)).chapters[0].subchapters, undefined);
});

test.run();
