import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderMarkdown } from "../../lib/view/markdown.js";
import { change, entry, file, hostile, hunk, large, sample, story } from "./changes.js";

const withReason = (reason, path = "a.ts") =>
  renderMarkdown(change([file(path, [hunk(1, ["+a"], ["a"])])], [entry("a", "Beat", reason)]));

test("a description has chapters, reasons, files, connections and impact, but no diff", () => {
  const markdown = renderMarkdown(sample());
  for (const part of [
    "This commit changes 8 files, in 3 chapters.",
    "## 1. Rate limits\n\n> Retry on `429` so that bulk imports survive _(declared by the agent)_",
    "> **Instead of:** a queue: too much",
    "- `src/retry.ts` (added)\n- Deleted: src/legacy.ts",
    "No reason was recorded",
    "- prod.env — excluded from review (sensitive file pattern)",
    "- `src/http.ts` calls `src/retry.ts`: `withRetry` _(code)_",
    "- `once` from `src/legacy.ts` is used in `src/cron.ts:8`",
  ]) {
    assert.match(markdown, part);
  }
  assert.not.match(markdown, "await");
});

test("a story's arc replaces the opening, and its notes follow their files", () => {
  const markdown = renderMarkdown(sample({ story: story() }));
  assert.ok(markdown.startsWith("Imports used to stop at the first `429`.\n\nNow they \\*wait\\* and go on."));
  assert.match(markdown, "- `src/retry.ts` (added)\n  - The one place that counts tries.");
  assert.match(markdown, "The client says that it stops.\n\n_Stale:");
});

test("a reason notifies nobody, closes no issue and makes no markup", () => {
  assert.match(withReason("Ask @ada, fixes #12"), "Ask @&#8203;ada, fixes \\#&#8203;12");
  assert.match(withReason("![a](b) <i> &#64;x _a_ a_b"), "!\\[a\\](b) &lt;i&gt; &amp;\\#&#8203;64;x \\_a\\_ a_b");
  assert.match(withReason("- one\n\n# two\n```"), "> \\- one  \\# two \\`\\`\\`");
  assert.match(withReason("1. `@ada`"), "> 1\\. `@ada`");
});

test("a path cannot end its code span", () => {
  assert.match(withReason("Why", "a`` @ada\n.ts"), "- ``` a`` @ada\\x0a.ts ```");
});

test("outside code spans, no field holds a tag, and none holds a control", () => {
  const markdown = renderMarkdown(hostile());
  assert.not.match(markdown.replace(/`[^`]*`/g, ""), /<(img|b>|\/script)/);
  assert.not.match(markdown, "\x1b");
  assert.not.match(markdown, "\u202e");
});

test("a large change names every file and fits in a description", () => {
  const shown = large(300);
  const markdown = renderMarkdown(shown);
  for (const { path } of shown.files) assert.match(markdown, path);
  assert.match(markdown, `has ${shown.connections.length - 100} more`);
  assert.ok(markdown.length < 65_536);
});

test.run();
