import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkAnswer } from "../../lib/distill/answer.js";

const REQUEST = "Please make the nightly import of the big shop survive its backup window";
const digest = {
  text: `Person: ${REQUEST}\nAgent: The shop answers **429** while it's busy.\nEdit 1: a.ts\nEdit 2: b.ts`,
  edits: [[{ entry: { id: "a" } }], [{ entry: { id: "b" } }]],
  requests: [REQUEST, "夜间导入在商店备份的时候总是失败"],
};
const GOOD = {
  edits: [1],
  title: "Rate limits",
  reason: "Imports died on 429.",
  quote: "shop answers 429 while it’s busy",
};
const check = (changes, rules = {}) =>
  checkAnswer({ reasons: [{ ...GOOD, ...changes }] }, digest, {
    keepsRequests: true,
    isForgotten: () => false,
    ...rules,
  });

test("a quote may differ from the digest in its marks, but not in its words", () => {
  const { intent, beat, source, quote } = check({}).reasons.get("a");
  assert.equal([intent, beat, source, quote], [GOOD.reason, GOOD.title, "distilled", GOOD.quote]);
  for (const quote of ["The shop answers 503 while it's busy", "", "the", "…"])
    assert.equal(check({ quote }), { reasons: new Map(), dropped: [{ part: "reason", cause: "quote" }] });
});

test("eight words in a row of a request drop a reason or a title, and seven do not", () => {
  const eight = "The NIGHTLY import, of the big shop: survive!";
  assert.equal(check({ reason: `So that ${eight}` }).dropped, [{ part: "reason", cause: "request" }]);
  assert.is(check({ reason: "因为导入在商店备份的时候会失败" }).reasons.size, 0);
  assert.is(check({ reason: "The nightly import of the big shop died." }).reasons.size, 1);
  const { intent, beat } = check({ title: eight }).reasons.get("a");
  assert.equal([intent, beat], [GOOD.reason, null]);
});

test("only the digest's own edits get a reason, and forgotten text is none", () => {
  assert.equal([...check({ edits: [0, 2, 2, 3, -1, 1.5] }).reasons.keys()], ["b"]);
  assert.is(check({}, { isForgotten: (text) => text === GOOD.reason }).reasons.size, 0);
});

test("without keep_requests, a quote from a request is not stored", () => {
  const stored = (quote) => check({ quote }, { keepsRequests: false }).reasons.get("a").quote;
  assert.equal([stored("survive its backup window"), stored(GOOD.quote)], [undefined, GOOD.quote]);
});

test.run();
