import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readBackwards } from "../../lib/agents/claude/transcript.js";
import { changedNames, shareAny } from "../../lib/intent/text/names.js";
import { lines, NO_JOBS, withFolder, withRepo } from "../support/sandbox.js";

const RETRY = "Retry on 429 so that imports survive";
const row = (id, block) => `${JSON.stringify({ type: "assistant", message: { id, content: [block] } })}\n`;

test("names are those that the changed lines declare, or are inside", () => {
  const isLinked = (before, after, other) =>
    shareAny(changedNames(before, after).declared, changedNames([], [other]).used);
  for (const line of [
    "export async function backoff(n) {",
    "export const backoff = 3;",
    "func (c *Client) backoff(n int) {",
    "  def backoff(self):",
    "  private static int backoff(int n) {",
    "pub(crate) fn backoff() {",
  ])
    assert.ok(isLinked([], [line], "wait(backoff)"), line);
  assert.ok(isLinked([], ["  maxTries: 3,"], "if (tries > options.maxTries) stop();"));
  assert.ok(isLinked(["def backoff(n):", "  return 1"], ["def backoff(n):", "  return 2"], "backoff(1)"));
  assert.not.ok(isLinked([], ["  const total = compute(1);"], "  const total = compute(2);"));
  assert.not.ok(isLinked([], ['const fetcher = require("x");'], 'const fetcher = require("x");'));
  assert.not.ok(isLinked(["const backoff = 1;"], ["const backoff = 1;", "// A note"], "backoff"));
});

test(
  "a transcript is read from its end, across long lines",
  withFolder((folder) => {
    const texts = ["é".repeat(400_000), ...Array.from({ length: 3000 }, (_, index) => `${index} ${"ü".repeat(100)}`)];
    folder.write({ "t.jsonl": texts.map((text) => row("m", { type: "text", text })).join("") });
    assert.equal(
      [...readBackwards(folder.path("t.jsonl"))].map(({ text }) => text),
      texts.toReversed(),
    );
    assert.equal([...readBackwards(folder.path("none.jsonl"))], []);
  }),
);

test(
  "a declaration that is carried to a new file says so, and the agent's other words win",
  withRepo({}, (created) => {
    const repo = created.at(".", NO_JOBS);
    const transcript_path = join(repo.scratch, "session.jsonl");
    const agent = repo.agent();
    let [count, unwritten] = [0, ""];
    const message = (text, files) => {
      const id = `m${++count}`;
      if (text) unwritten += row(id, { type: "text", text });
      for (const [file, line] of Object.entries(files)) {
        unwritten += row(id, { type: "tool_use", id: id + file, name: "Write", input: {} });
        agent.write(file, lines(line), { tool_use_id: id + file, transcript_path });
      }
    };
    const flush = () => {
      appendFileSync(transcript_path, unwritten);
      unwritten = "";
    };

    agent.intent(RETRY);
    message("", { "http.ts": "export function retryLater() { return pauseFor(5); }", "notes.md": "Mind the limit." });
    flush();
    // What the declaration has reached must last from one ingest to the next.
    repo.ccr("status");
    assert.not.match(repo.read(".git/ccr/sessions.json"), /retryLater|pauseFor/);
    message("", { "uses.ts": "await retryLater();" });
    message("", { "declares.ts": "export function pauseFor(seconds) {}" });
    message("", { "notes.md": "Mind the shop's limit." });
    message("Now I'll write the digest helper.", { "digest.ts": "export const digestOf = sha256;" });
    message("", { "after-digest.ts": "publish(digestOf);" });
    message("Imports also stop on a 503, so the gateway needs it too.", { "gateway.ts": "listen(8080);" });
    message("Separately, I am switching the default signature.", { "sign.ts": "signWith(ed25519);" });
    message("The footer overlaps the menu because its height is fixed.", { "footer.css": "footer { height: auto; }" });
    message("The year in the banner is still 2019. Let me bump it.", { "banner.html": "<p>2026</p>" });
    // The transcript lags behind the commit.
    repo.commit();
    flush();
    agent.stop();

    const entries = Object.fromEntries(
      repo.json("show").entries.map(({ file, source, inferred }) => [file, inferred ?? source]),
    );
    assert.equal(entries, {
      "http.ts": "declared",
      "notes.md": "declared",
      "uses.ts": "declared",
      "declares.ts": "declared",
      "digest.ts": "carried",
      "after-digest.ts": "carried",
      "gateway.ts": "carried",
      "sign.ts": "narrated",
      "banner.html": "narrated",
      "footer.css": "narrated",
    });
    assert.equal(repo.reasons("footer.css"), ["The footer overlaps the menu because its height is fixed."]);
    assert.equal(
      repo
        .note()
        .filter(({ file }) => file === "sign.ts")
        .map(({ intent }) => intent),
      [null],
    );
  }),
);

test.run();
