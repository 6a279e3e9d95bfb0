import { parsePatch } from "diff";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ForgeDiff } from "../../lib/forge/diff.js";
import { withMarkers, canTrustMarkers, markersOf } from "../../lib/forge/markers.js";
import { toPull } from "../../lib/forge/replies.js";
import { commentPosition } from "../../lib/review/pull/post.js";
import { findPosted, findingMarker } from "../../lib/review/pull/fingerprints.js";
import { skipByContent, skipByState } from "../../lib/review/pull/skip.js";
import { findingText } from "../../lib/review/pull/wording.js";
import { mergeConfig } from "../../lib/config/config.js";
import { fitBlocks } from "../../lib/view/markdown-text.js";
import { renderComment, renderMarkdown } from "../../lib/view/markdown.js";
import { lines } from "../support/sandbox.js";
import { large } from "../view/changes.js";

const finding = (fields = {}) => ({
  ...{
    id: "a1",
    severity: "IMPORTANT",
    file: "a.js",
    line: 2,
    end_line: 2,
    side: "new",
    quote: "const off = cents / 10;",
  },
  ...{
    title: "The discount is ten times too large",
    cause: "wrong percent divisor",
    detail: "",
    fix: null,
    rule: null,
  },
  ...{ axes: ["bugs"], also: [], score: 90, observation: null },
  ...fields,
});
const commentOn = (...findings) => ({ body: withMarkers(findings.map(findingMarker), "Text") });
const postedOf = (findings, comments) => [...findPosted(findings, comments).keys()].map(({ id }) => id);

test("a finding is known again in other words, but another fault on its line is new", () => {
  const earlier = [commentOn(finding())];
  const retold = { id: "b2", title: "Percent is divided by 10", cause: "divisor of the discount" };
  assert.equal(postedOf([finding({ line: 40, title: "Other words" })], earlier), ["a1"]);
  assert.equal(postedOf([finding({ ...retold, quote: "{\n  const off = cents/10;\n" })], earlier), ["b2"]);
  assert.equal(postedOf([finding({ ...retold, file: "b.js" })], earlier), []);
  assert.equal(postedOf([finding({ id: "c3", title: "Fractions of a cent", cause: "no rounding" })], earlier), []);
});

test("one comment stands for one finding, so the same fault in a second place is new", () => {
  assert.equal(postedOf([finding({ id: "b2", line: 30 }), finding()], [commentOn(finding())]), ["a1"]);
});

test("a mark counts only on the first line, and not from the author of a fork's pull request", () => {
  assert.equal(markersOf({ body: `> ${withMarkers(["summary"], "Quoted")}` }), []);
  assert.equal(markersOf({ body: withMarkers(["review"], "```\n<!-- ccr:summary -->\n```") }), ["review"]);
  assert.equal(postedOf([finding()], [{ body: "<!-- ccr:finding1-AAAA finding2-later -->" }]), []);
  const counts = (author, fromFork, me) => canTrustMarkers({ author }, { author: "ann", fromFork }, me);
  assert.equal(
    [
      counts("ann", true, "bob"),
      counts("ann", true, null),
      counts("ann", true, "Ann"),
      counts("ann", false, "bob"),
      counts("cy", true, "bob"),
    ],
    [false, false, true, true, true],
  );
});

test("one that a reader of a Gitea pushed to refs/for/main counts as a stranger's", () => {
  const from = (ref) => ({ ref, repo: { full_name: "acme/shop" } });
  const isStrangers = (ref) => toPull({ state: "open", head: from(ref), base: from("main") }).fromFork;
  assert.equal(["topic", "refs/pull/3/head"].map(isStrangers), [false, true]);
});

test("only a line that the forge shows takes a comment", () => {
  const diff = new ForgeDiff();
  const patch = lines(
    "@@ -10,3 +20,3 @@",
    " same",
    "--- removed",
    "+++ added",
    " last",
    "\\ No newline at end of file",
  );
  diff.add("a.js", parsePatch(patch)[0].hunks);
  const lineOf = (side, line, end_line = line) =>
    commentPosition(diff, finding({ side, line, end_line }))?.line ?? null;
  assert.equal(
    [19, 20, 21, 22, 23].map((line) => lineOf("new", line)),
    [null, 20, 21, 22, null],
  );
  assert.equal([lineOf("new", 15, 21), lineOf("old", 10, 12), lineOf("old", 21)], [20, 11, null]);
  assert.is(commentPosition(diff, finding({ line: 20, end_line: 20, quote: "" })), null);
});

test("whatever a model writes, no name is mentioned and no markup gets through", () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  const pieces = [
    "@ann",
    "`",
    "```",
    "```suggestion\n",
    "\n",
    "\n\n",
    " ",
    "\\",
    "http://a.example/",
    "<img src=x>",
    "![a](b)",
    "&#64;ann",
    "#12",
    "    ",
    "~~~",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));
  const property = fc.property(text, text, text, (title, detail, quote) => {
    const body = findingText(finding({ title, detail, fix: quote, quote, rule: { file: "R.md", quote: title } }), {
      withPlace: true,
    });
    const html = markdown.render(body);
    assert.not.match(html, /<img|language-/, body);
    assert.not.match(html.replace(/<code>[^]*?<\/code>|<a href[^]*?<\/a>/g, ""), /@ann|(?<!&amp;)#12/, body);
  });
  fc.assert(property, { seed: 8, numRuns: 2000 });
});

test("a text that is too long loses whole blocks from its end", () => {
  const blocks = ["a".repeat(50), "b".repeat(80), "c"];
  assert.is(fitBlocks(blocks, 135), blocks.join("\n\n"));
  assert.is(fitBlocks(blocks, 134), `${blocks[0]}\n\n_The rest is too long for a comment._`);
});

test("a summary with too many chapters for a comment keeps its connections", () => {
  const change = large(200);
  const comment = renderComment(change, 5000);
  assert.ok(renderMarkdown(change).length > 5000 && comment.length <= 5000);
  assert.match(comment, /## 1\. [^]*too long for a comment[^]*## Connections/);
});

test("what the default review skips", () => {
  const config = mergeConfig([], assert.unreachable);
  const file = (path, removed, added, fields = {}) => {
    const diff = [
      ...removed.map((text) => ({ kind: "removed", text })),
      ...added.map((text) => ({ kind: "added", text })),
    ];
    const counts = { additions: added.length, deletions: removed.length };
    return {
      path,
      status: "modified",
      old_path: null,
      notice: null,
      hunks: [{ lines: diff, entries: [] }],
      ...counts,
      ...fields,
    };
  };
  const kind = (...files) => skipByContent({ files }, config, {})?.kind ?? null;
  const code = (amount) => Array(amount).fill("run();");
  assert.equal(
    [kind(file("a.js", code(250), ["x", ...code(249)])), kind(file("a.js", code(250), code(251)))],
    [null, "large"],
  );
  assert.is(kind(file("a.js", [], code(1)), file("yarn.lock", [], code(900), { generated: true })), null);
  assert.is(kind(file("yarn.lock", [], code(900), { generated: true })), "trivial");
  assert.equal(
    [kind(file("a.py", ["run() "], ["run()", ""])), kind(file("a.py", ["run()"], ["  run()"]))],
    ["trivial", null],
  );
  assert.equal(
    [kind(file("README.md", ["teh"], ["the"])), kind(file("CLAUDE.md", ["never"], ["always"]))],
    ["trivial", null],
  );
  const unreadable = file("data.js", [], [], { status: "added", notice: "Too large to show" });
  assert.equal([kind(unreadable), kind(unreadable, file("README.md", ["teh"], ["the"]))], ["large", "large"]);
  const states = [
    ["open", false],
    ["open", true],
    ["closed", true],
    ["merged", false],
  ];
  assert.equal(
    states.map(([state, draft]) => skipByState({ state, draft })?.kind),
    [undefined, "draft", "closed", "closed"],
  );
});

test.run();
