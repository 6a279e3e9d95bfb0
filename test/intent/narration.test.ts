import { test } from "uvu";
import * as assert from "uvu/assert";
import { showEntry } from "../../lib/change/shown-entry.js";
import { ClosingMessage, narratedReason, reasonBefore } from "../../lib/intent/record/narration.js";
import { TurnText } from "../../lib/intent/record/turn-text.js";
import { changedNames } from "../../lib/intent/text/names.js";
import { causeIn, passagesOf } from "../../lib/intent/text/passages.js";

const shown = ({ intent, is_step, inferred }) =>
  intent && `${inferred ? "probably " : ""}${is_step ? "step" : "why"}: ${intent}`;
const editOf = (file, more = {}) => ({ file, declares: "", addedLines: 5, ...more });

/** A string is a message's text, and `EDIT` is an edit in the message before it. Returns the last edit's reason. */
const EDIT = Symbol("edit");
const PROMPT = Symbol("prompt");
function lastReason(turn, edit = editOf("src/pool.ts")) {
  const items = turn.map((part, index) => {
    if (part === PROMPT) return { kind: "prompt", byPerson: true };
    if (part === EDIT) return { kind: "call", call: `c${index}`, message: `m${index - 1}` };
    return { kind: "text", text: part, message: `m${index}` };
  });
  const calls = items.flatMap(({ call }) => call ?? []);
  const words = new TurnText(items.toReversed().values()).before(calls.at(-1), new Set(calls), null);
  return shown(reasonBefore(words, edit, passagesOf));
}

test("chatter, status lines and filler are no reason", () => {
  for (const text of [
    "Now let me update this",
    "The second finding only matters for drafts, so skipping it.",
    "Let me fix the test file:",
    "Now I'll update `src/http.ts`.",
    "Perfect! I have all the context I need.",
    "Great, all 41 tests pass. Now let me run the linter.",
    "Let me check how the pool hands out sockets, since that matters here.",
    "The `net` import is still needed, so it stays.",
    "Shall I also rename the pool's options?",
    "| File | Change |\n|---|---|\n| pool | closes sockets |",
    "",
  ])
    assert.is(narratedReason(text), null, text);
});

test("a reason has no Markdown marks and no code block", () => {
  const text = "Ah, I see! **The `max_idle` [limit](src/a.ts)** is _never_ read:\n```ts\nconst quoted = 1;\n```";
  assert.is(narratedReason(text), "The max_idle limit is never read.");
  assert.is(narratedReason("## Step 2: close idle sockets"), "Step 2: close idle sockets");
  assert.is(narratedReason("タイムアウトを延ばします"), "タイムアウトを延ばします");
});

test("a cause is told from a step", () => {
  for (const text of [
    "Cache the lookup, since it is slow.",
    "Cap retries so an outage ends.",
    "The pool doesn't close idle sockets.",
    "The issue is the order of the two locks.",
  ])
    assert.ok(causeIn(text), text);
  for (const text of [
    "Now I'll add the missing import.",
    "Raise the timeout",
    "Added a check for sockets that are not open.",
    "I'll put it beside the parser since that has the other constants.",
  ])
    assert.is(causeIn(text), null, text);
});

test("a cause from earlier in the turn beats the step beside the edit", () => {
  const cause = "The pool keeps dead sockets, so the tenth request hangs.";
  const step = "Now I'll add an idle timeout.";
  assert.is(lastReason([PROMPT, step, EDIT]), `step: ${step}`);
  assert.is(lastReason([PROMPT, `Found it! ${cause} Let me read the pool.`, step, EDIT]), `why: ${cause}`);
  const diagnosis = "The root cause is a socket that nobody closes.";
  assert.is(lastReason([PROMPT, diagnosis, "First the client side.", EDIT, step, EDIT]), `why: ${diagnosis}`);
});

test("a cause is not taken from another turn, another file, another edit or another subject", () => {
  const step = "Now I'll add an idle timeout.";
  for (const before of [
    ["The root cause is a socket that nobody closes.", PROMPT],
    [PROMPT, "The problem is that cache.ts keeps every key."],
    [PROMPT, "The linter rejects a bare catch block.", EDIT],
    [PROMPT, "The root cause is the wrong port.", EDIT, "Separately, the idle sockets."],
  ])
    assert.is(lastReason([...before, step, EDIT]), `step: ${step}`, String(before[1].toString()));
});

test("a remark about a fault does not explain a large edit, and a name ties a cause to its edit", () => {
  const remark = "The old test doesn't assert on the text.";
  assert.is(lastReason([PROMPT, remark, EDIT]), `why: ${remark}`);
  assert.is(lastReason([PROMPT, remark, EDIT], editOf("a.ts", { addedLines: 120 })), `step: ${remark}`);
  const names = changedNames(["function takeSocket() {", "  a();", "}"], ["function takeSocket() {", "  b();", "}"]);
  const turn = [PROMPT, "takeSocket never checks the age.", "Two callers use the pool.", "", EDIT];
  assert.is(lastReason(turn, editOf("pool.ts", { declares: names.declared })), "why: takeSocket never checks the age.");
  assert.is(lastReason(turn), null);
});

test("the cause of a turn's first edit reaches its tests and more work on that file, for a few edits", () => {
  const cause = "Sockets stay open, so the tenth request hangs.";
  const step = "Now the idle case:";
  const turn = [PROMPT, cause, EDIT, step, EDIT];
  assert.is(lastReason(turn, editOf("test/pool.test.ts", { addedLines: 200 })), `probably why: ${cause}`);
  assert.is(lastReason(turn, editOf("src/pool.ts", { isFirstFile: true })), `probably why: ${cause}`);
  assert.is(lastReason(turn, editOf("src/other.ts")), "step: Now the idle case.");
  const many = Array.from({ length: 7 }, () => ["", EDIT]).flat();
  for (const between of [many, ["Separately, the logger.", EDIT], ["Now issue 2.", EDIT], [PROMPT]])
    assert.is(
      lastReason([PROMPT, cause, EDIT, ...between, step, EDIT], editOf("a.test.ts")),
      "step: Now the idle case.",
    );
});

test("the effect that ends a section of the closing message explains that section's files", () => {
  const effect = "This should cut the start from nine seconds to two.";
  const message = `## Cache\n\n- a.ts keeps the index\n\n${effect}\n\n## Logs\n\n- b.ts logs each retry`;
  const reason = (file) => shown(new ClosingMessage(message, 2).reasonFor(editOf(file)));
  assert.is(reason("a.ts"), `why: ${effect}`);
  assert.is(reason("b.ts"), "step: b.ts logs each retry");
});

test("a closing message gives each file its own part, and nothing to a file that it leaves out", () => {
  const reason = (message, file) => shown(new ClosingMessage(message, 2).reasonFor(editOf(file)));
  const list =
    "All done.\n- **src/a.ts** now retries uploads.\n- `lib/b.ts` caches the token, since logins are slow. Tests pass.";
  assert.is(reason(list, "src/a.ts"), "step: src/a.ts now retries uploads.");
  assert.is(reason(list, "lib/b.ts"), "why: lib/b.ts caches the token, since logins are slow.");
  assert.is(reason(list, "test/a.ts"), null);
  assert.is(
    reason("### `a.ts`\n- Closes idle sockets\n\n### `b.ts`\n- Logs each retry", "b.ts"),
    "step: Logs each retry",
  );
  assert.is(reason("Uploads are now tried three times.", "c.ts"), "step: Uploads are now tried three times.");
  assert.is(reason("## Root cause\n\nTwo locks in the wrong order.", "c.ts"), "why: Two locks in the wrong order.");
  for (const name of ["os.Stat", "slices.Equal", "console.log", "res.json()", "Node.js"]) {
    const message = `The loop never ended, because ${name} compares by identity.`;
    assert.is(reason(message, "c.ts"), `why: ${message}`);
  }
});

test("release 0.2.0's chatter is shown as a step, and its reasons as reasons", () => {
  const shownFrom = (intent, more = {}) => shown(showEntry({ intent, source: "narrated", session: "s", ...more }));
  for (const text of [
    "Perfect! All 41 tests pass. Let me check the imports.",
    "Now I'll add the retry helper to the client.",
    "Added the retry helper.",
  ]) {
    assert.is(shownFrom(text), `step: ${text}`);
    assert.is(shownFrom(text, { source: "declared" }), `why: ${text}`);
  }
  for (const text of ["Great. I'll add a timeout, because dead sockets hang.", "Keep slow uploads from timing out"])
    assert.is(shownFrom(text), `why: ${text}`);
});

test.run();
