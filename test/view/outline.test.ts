import colors from "picocolors";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { briefFacts } from "../../lib/report/brief.js";
import { MarkdownOutline } from "../../lib/view/outline/markdown.js";
import { TerminalOutline } from "../../lib/view/outline/terminal.js";
import { body, patched, RETRY } from "../change/patched.js";
import { textIn } from "../support/report.js";
import { entry, HOSTILE, render } from "./changes.js";

const inTerminal = (change) => new TerminalOutline(change, colors.createColors(false));

test("the outline goes from the entry point down, with signatures and tests", async () => {
  assert.equal(
    inTerminal(await patched(RETRY))
      .lines(true)
      .slice(1),
    [
      "  ! send  src/http.ts:2 · no longer uses once",
      "      was: export function send(url: string)",
      "      now: export function send(url: string, tries: number)",
      "    + withRetry(url: string, tries: number): Reply  src/retry.ts:1",
      "        added test: gives up after three tries",
      "      + waitLonger(tries: number)  src/retry.ts:5",
      "  - src/legacy.ts",
      "    - once  src/legacy.ts:1 (old)",
    ],
  );
});

test("the main facts name what is new, what is gone, new signatures and mass deletions", async () => {
  const gone = Array.from({ length: 12 }, (_, at) => [`deno/part${at}/index.ts`, `-export const part${at} = ${at};`]);
  const shown = await patched({ ...RETRY, ...Object.fromEntries(gone), "jsr.json": '+{ "name": "shop" }' });
  assert.equal(inTerminal(shown).facts().slice(0, -1).sort(), [
    "Adds withRetry and waitLonger.",
    "Changes the signature of send.",
    "Creates retry.ts and jsr.json.",
    "Deletes 12 files (in deno/) and legacy.ts.",
  ]);
  assert.not.match(inTerminal(shown).lines(true).join("\n"), "part3");
});

test("members stand inside their new type, its fields in its row, and a cycle loses none", async () => {
  const shown = await patched({
    "queue.ts": `
+export class Queue {
+  size = 0;
+  push() { this.grow(); }
+  grow() { this.size++; }
+}
+function ping() { pong(); }
+function pong() { ping(); }`,
  });
  assert.equal(
    inTerminal(shown)
      .lines(true)
      .slice(1)
      .map((line) => line.replace(/ +queue.ts:\d+/, "")),
    ["  + Queue · with size", "    + push()", "      + grow()", "  + ping()", "    + pong()"],
  );
});

test("a used member is named with its type where two types have its name", async () => {
  const shown = await patched({
    "mail.ts": `
+export class Mail { send() {} close() {} }
+export class Sms { send() {} }
+export function notify(mail: Mail) { mail.send(); mail.close(); }`,
  });
  assert.match(inTerminal(shown).lines(true).join("\n"), /notify.* uses Mail\.send, close$/m);
});

test("each link of the page's opening lands on the row of the line that it names", async () => {
  const html = render(await patched(RETRY));
  const opening = /<section class="opening">.*?<\/section>/s.exec(html)[0];
  const links = [
    ...opening.matchAll(/href="#([^"]+)"[^>]*?(?:title="|><title>[^<]*, at )[^"<]*:(\d+)( \(old\))?["<]/g),
  ];
  assert.ok(links.length > 10, `${links.length} links`);
  for (const [, id, line, isOld] of links) {
    assert.match(id, new RegExp(`-${isOld ? "old" : "line"}-${line}$`));
    assert.match(html, `id="${id}"`);
  }
  assert.match(opening, "send(url: string<mark>, tries: number</mark>)");
  assert.match(textIn(opening), /withRetry.*\s+1 test.*gives up after three tries/);
});

const many = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [
      `packages/shop/src/steps/step${at}.ts`,
      `+import { step${at + 1} } from "./step${at + 1}";\n+export function step${at}() {\n+  step${at + 1}();\n${body("+", "tax", 3)}\n+}`,
    ]),
  );

test("a long outline keeps to its rows and says how many are left, in every view", async () => {
  const shown = await patched(many(60));
  const markdown = new MarkdownOutline(shown, (label, { line }) => `[${label}](#${line})`, 5).chapter(0).split("\n");
  assert.match(markdown[0], /^- \[`step\d+\(\)`\]\(#2\) added in \[`step\d+.ts`\]/);
  assert.equal([markdown.length, markdown.at(-1)], [6, "- _and 55 more_"]);
  assert.match(inTerminal(shown).lines().at(-1), "and 20 more");
  assert.is(inTerminal(shown).lines(true).length, 61);
  const brief = briefFacts(shown, "quick");
  assert.ok(brief.length < 3500, `${brief.length} characters`);
  assert.match(brief, /Outline:\n +\+ step/);
});

test("the brief has the outline, and only those replaced reasons that may be shared", async () => {
  const shown = await patched(RETRY, entry("a", "Retry", "Imports die at night"));
  const earlier = (source, intent) => ({ file: "src/http.ts", line: 2, end_line: 3, source, intent });
  shown.replaces = [earlier("declared", "One try is enough"), earlier("narrated", "Ada asked for it")];
  const brief = briefFacts(shown, "quick");
  assert.match(brief, /\(url: string\) => .*tries: number\).*\n +\+ withRetry.*1 test.*\n +\+ waitLonger/);
  assert.match(brief, "src/http.ts: One try is enough");
  assert.not.match(brief, "Ada asked");
});

test("a stranger's names and signatures stay text", async () => {
  const shown = await patched(RETRY);
  for (const symbol of shown.symbols) {
    if (symbol.signature) symbol.signature += HOSTILE;
    if (symbol.name !== "withRetry") symbol.name += HOSTILE;
  }
  const markdown = new MarkdownOutline(shown, (label) => label, 40);
  const texts = [render(shown), `${markdown.facts()}${markdown.chapter(0)}`];
  for (const text of texts) assert.not.match(text.replace(/`[^`]*`/g, ""), "<img src=x");
  for (const text of [
    ...texts,
    ...inTerminal(shown).lines(true),
    ...inTerminal(shown).facts(),
    briefFacts(shown, "quick"),
  ])
    for (const control of ["\x1b", "\u202e"]) assert.not.match(text, control);
});

test.run();
