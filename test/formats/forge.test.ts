// Comments stay on a pull request, so a later release must still know the findings that this one posted.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { findPosted } from "../../lib/review/pull/fingerprints.js";

const sample = (name) => readFileSync(join(__dirname, "../fixtures/formats/v1", name), "utf8");

test("a posted finding is known by its id, and by its lines and cause, also once a browser has saved it with CRLF", () => {
  const finding = JSON.parse(sample("review/result.json")).review.findings.find(({ quote }) => quote !== "");
  const posted = sample("forge/comment.md");
  for (const body of [posted, posted.replaceAll("\n", "\r\n")]) {
    const isKnown = (changes) => findPosted([{ ...finding, ...changes }], [{ body }]).size === 1;
    assert.equal(
      [isKnown({ quote: "" }), isKnown({ id: "other" }), isKnown({ id: "other", quote: "" })],
      [true, true, false],
    );
  }
});

test.run();
