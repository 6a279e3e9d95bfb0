// What a review stored in version 1 of each format must stay readable.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseNote } from "../../lib/intent/notes/note.js";
import { ReviewerAnswer } from "../../lib/review/calls/answers.js";
import { ownDismissals } from "../../lib/review/store/dismissals.js";
import { gateVerdict } from "../../lib/review/gates/ci-gate.js";
import { findAnchor } from "../../lib/review/findings/quote.js";
import { readCacheFile } from "../../lib/state/json-file.js";
import { splitLines } from "../../lib/support/text.js";
import { FILES } from "../review/shop.js";
import { withRepo } from "../support/sandbox.js";

const pathOf = (name) => join(__dirname, "../fixtures/formats/v1/review", name);
const sample = (name) => readFileSync(pathOf(name), "utf8");
const { review } = JSON.parse(sample("result.json"));

test(
  "a saved review is shown whole, in every format",
  withRepo({}, (repo) => {
    repo.write({ [`.git/ccr/review/results/811c9d9e3779/${review.id}.json`]: sample("result.json") });
    assert.equal(repo.json("review", "show"), review);
    for (const file of ["a.md", "a.html", "a.sarif", "a.json", "a.txt"]) {
      repo.ccr("review", "export", file);
      for (const { id } of review.findings) assert.match(repo.read(file), id);
      // In SARIF they would become alerts.
      for (const { id } of [...review.unverified, ...review.appendix])
        assert.is(repo.read(file).includes(id), file !== "a.sarif");
    }
    assert.is(repo.run("ccr", ["review", "show", "--out", "b.md"]).status, 2);
  }),
);

test(
  "a dismissal, kept or shared, still finds its code",
  withRepo({}, (repo) => {
    repo.write({ ".git/ccr/review/dismissals.json": sample("dismissals.json") });
    const project = { root: repo.root, stateDir: repo.path(".git/ccr"), warn: assert.unreachable };
    assert.equal(
      ownDismissals(project).map(({ reason }) => reason),
      ["Invoices are for guests only"],
    );
    const [{ file, anchor }] = parseNote(sample("note.jsonl"), "", assert.unreachable).dismissals;
    assert.equal(findAnchor(splitLines(FILES[file]), anchor), [{ line: 2, end_line: 2 }]);
  }),
);

test("an answer, the commit gate's last pass and the gate's verdict keep their fields", () => {
  assert.is(ReviewerAnswer.parse(readCacheFile(pathOf("answer.json")).answer).findings.length, 2);
  assert.equal(Object.keys(readCacheFile(pathOf("passed.json"))), ["v", "head", "tree", "at"]);
  assert.equal(gateVerdict(review, "CRITICAL"), JSON.parse(sample("gate-verdict.json")));
});

test.run();
