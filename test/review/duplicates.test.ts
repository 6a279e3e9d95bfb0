// One finding for one fault, and no label of a prompt in what is read.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { withoutRepeats } from "../../lib/review/findings/group.js";
import { labelReasons, withoutLabels } from "../../lib/review/prompts/labels.js";
import { mergeDuplicates, refutedOutright } from "../../lib/review/verify/duplicates.js";
import { claim, vote, withReviewers } from "../support/reviewers.js";
import { finding } from "./findings.js";
import { GUARD, REASON, withShop, wrongGuard } from "./shop.js";

const judged = (id, more, { outcome = "findings", sameAs = undefined } = {}) => ({
  finding: finding({ id, title: id, cause: id, detail: "", ...more }),
  outcome,
  sameAs,
});
const brief = (all) =>
  mergeDuplicates(all).map(({ finding: one, outcome }) => `${one.id} ${one.severity} ${one.axes} ${outcome}`);

test("without a verifier's word, findings merge by root cause, and two faults on one line do not", () => {
  const nan = { title: "parsePort returns NaN for an empty string", cause: "parsePort accepts NaN" };
  const empty = { title: "An empty string makes the port NaN", cause: "unchecked conversion" };
  const merged = mergeDuplicates([
    judged("a", { ...nan, severity: "DEBT", axes: ["consistency"] }),
    judged("b", { ...empty, line: 5, severity: "CRITICAL" }),
    judged("c", { title: "The regex is compiled on every call", cause: "parsePort recompiles", axes: ["performance"] }),
    judged("d", { title: "Other words", cause: "Unchecked conversion", file: "b.js", axes: ["api"] }),
    judged("e", { ...nan, line: 40 }),
  ]);
  assert.equal(
    merged.map(({ finding: { severity, line, axes, also } }) => [severity, line, axes.join(), also.length]),
    [
      ["CRITICAL", 5, "bugs,api,consistency", 1],
      ["IMPORTANT", 4, "performance", 0],
      ["IMPORTANT", 40, "bugs", 0],
    ],
  );
});

test("one fault in other words is one finding, in the tier that was verified", () => {
  const sure = judged("off-by-one", { axes: ["intent"] });
  for (const outcome of ["unverified", "appendix"])
    assert.equal(brief([judged("last page lost", { severity: "CRITICAL" }, { outcome }), sure]), [
      "off-by-one IMPORTANT intent,bugs findings",
    ]);
  assert.is(
    brief([judged("last page lost", {}, { outcome: "refuted" }), sure])[0],
    "off-by-one IMPORTANT intent findings",
  );
});

test("a broken rule and the crash that it causes are one finding", () => {
  const crash = judged("a", { title: "It panics on an emoji", detail: "The slice ends inside a byte sequence." });
  const rule = { title: "A slice that may panic", cause: "byte index", severity: "DEBT", axes: ["standards"] };
  assert.equal(brief([judged("b", rule), crash]), ["a IMPORTANT bugs,standards findings"]);
});

test("a verifier's word joins findings in any file and order, and keeps alike ones apart", () => {
  const chain = [
    judged("a", { severity: "CRITICAL" }, { sameAs: null }),
    judged("b", { file: "b.js", axes: ["api"] }, { sameAs: "c" }),
    judged("c", { file: "c.js", severity: "DEBT", axes: ["consistency"] }, { sameAs: "a" }),
  ];
  for (const order of [chain, chain.toReversed()])
    assert.equal(brief(order), ["a CRITICAL bugs,api,consistency findings"]);
  const orphans = ["a", "b"].map((id) => judged(id, { file: `${id}.js` }, { sameAs: "refuted earlier" }));
  assert.is(brief(orphans).length, 1);
  const apart = [
    judged("a", { cause: "parsePort accepts NaN" }, { sameAs: null }),
    judged("b", { cause: "parsePort accepts 70000", axes: ["logic"] }, { sameAs: null }),
  ];
  assert.is(brief(apart).length, 2);
  assert.equal(refutedOutright([apart[0], { ...apart[1], outcome: "refuted" }]), []);
});

test("claims that repeat each other word for word need one vote, and the same words elsewhere get their own id", () => {
  const [first, second, ...rest] = withoutRepeats([
    finding({ observation: "Run it." }),
    finding({ axes: ["logic"] }),
    finding({ line: 40 }),
  ]);
  assert.equal([first.axes, first.observation, first.id === second.id, rest], [["bugs", "logic"], null, false, []]);
});

test("a label becomes words, and a name in the code is no label", () => {
  const entries = ["Cap retries", "Log ids"].map((intent, id) => ({ id, intent, source: "declared" }));
  const lines = [{ kind: "added", new: 1, text: "upload(r2Bucket); // R2" }];
  const reasons = labelReasons(entries, [{ path: "a.js", status: "added", hunks: [{ lines }] }]);
  assert.equal(
    reasons.map(({ label }) => label),
    ["R1", "R3"],
  );
  const cases = {
    "R1 says three.": "The recorded reason says three.",
    "It contradicts R3.": 'It contradicts the recorded reason ("Log ids").',
    "The reason (R1) is clear.": "The reason is clear.",
    "The reason [R1] is clear.": "The reason is clear.",
    "Against [R1, R3], it loops.": "Against the recorded reasons, it loops.",
    "It breaks `R1`'s limit.": "It breaks the recorded reason's limit.",
    'Recorded reason R1: "Cap retries"': 'The recorded reason: "Cap retries"',
    "Unlike reason R6, it loops.": "Unlike the recorded reason, it loops.",
    "The hunk has [no reason].": "The hunk has no recorded reason.",
    "The upload to R2 (R2) and VAR1 or ERR-R1 fail.": "The upload to R2 (R2) and VAR1 or ERR-R1 fail.",
  };
  for (const [said, read] of Object.entries(cases)) assert.is(withoutLabels(said, reasons, { quoting: true }), read);
});

/** The folder that a reviewer works in, which is another in each run. */
const copyOf = ({ request }) => /working directory: ([^\s\\]+)/.exec(JSON.stringify(request))[1];

test(
  "one call verifies a file, its fault is reported once with no label, and a dismissal covers each wording",
  withShop(async (repo) => {
    const intent = claim("src/price.js", 4, "isMember || total >= 50", {
      severity: "CRITICAL",
      title: "Contradicts R1",
      detail: "R1 wants both conditions.",
      cause: "either suffices",
      observation: "Price a guest's cart.",
    });
    const noCost = claim("src/price.js", 3, "sum + item.cost", { title: "Items have no cost field" });
    const bugs = [wrongGuard({ detail: "This is not what R1 means.", replacement: GUARD.replace("||", "&&") }), noCost];
    const verifier = ({ finding: { title }, findings }) => {
      const same_as = title.startsWith("Contradicts") ? findings.find((one) => one.replacement).finding : 0;
      return vote(title === noCost.title ? 10 : 90, { same_as, evidence: "R1 says both, like finding 1." });
    };
    const script = {
      reviewers: { bugs, intent: (call) => [{ ...intent, file: `${copyOf(call)}/${intent.file}` }] },
      verifier,
      summary: "It implements R1.",
    };
    await withReviewers(repo, script, async ({ review, calls }) => {
      const first = await review("--axes", "bugs,intent");
      const [{ id, severity, axes, detail, evidence }, ...others] = [...first.findings, ...first.unverified];
      assert.equal([severity, axes, others], ["IMPORTANT", ["bugs", "intent"], []]);
      assert.is(detail, `This is not what the recorded reason ("${REASON}") means.`);
      assert.is(evidence, "The recorded reason says both, like another finding.");
      assert.not.match(JSON.stringify(first), /\bR1\b/);
      assert.equal(
        calls.filter(({ kind }) => kind === "verify").map(({ findings }) => findings.length),
        [3],
      );

      assert.equal([(await review("--axes", "bugs,intent")).findings, calls.length], [first.findings, 4]);
      repo.ccr("review", "dismiss", id);
      const last = await review("--axes", "bugs,intent");
      assert.equal([last.findings, last.unverified, calls.length], [[], [], 4]);

      assert.match(repo.ccr("review", "apply", id, "--dry-run"), "Would apply at src/price.js:4");
      assert.match(repo.read("src/price.js"), GUARD);
      assert.equal(repo.json("review", "apply", id.slice(0, 6)).applied, [
        { id, file: "src/price.js", line: 4, already: false },
      ]);
      assert.match(repo.read("src/price.js"), "\n  if (isMember && total >= 50) return total * 0.9;\n");
    });
  }),
);

test(
  "a verifier must say which findings are one fault, also of those that separate runs raised",
  withShop(async (repo) => {
    const api = [claim("src/invoice.js", 2, "price(order.items)", { title: "Invoices pay too little" })];
    const verifier = ({ task }) => vote(90, { same_as: Number(/^(\d+)\. src\//m.exec(task)?.[1] ?? 0) });
    await withReviewers(repo, { reviewers: { bugs: [wrongGuard()], api }, verifier }, async ({ review, calls }) => {
      for (const axis of ["bugs", "api"]) await review("--axes", axis);
      const { findings } = await review("--axes", "bugs,api");
      assert.equal(
        findings.map(({ axes }) => axes.toSorted()),
        [["api", "bugs"]],
      );
      const { input_schema } = calls.at(-1).request.tools.find(({ name }) => name === "StructuredOutput");
      assert.ok(input_schema.properties.votes.items.required.includes("same_as"));
      assert.is((await review("--axes", "bugs,api")).usage.calls, 0);
    });
  }),
);

test.run();
