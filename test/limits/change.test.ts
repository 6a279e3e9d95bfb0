import { test } from "uvu";
import * as assert from "uvu/assert";
import { applyChangeLimits } from "../../lib/diff/change-limits.js";
import { diffFile } from "../../lib/diff/files.js";
import { LIMITS } from "../../lib/support/limits.js";
import { withRepo } from "../support/sandbox.js";
import { agentAdds } from "../support/work.js";

const added = (path, amount) =>
  diffFile({ path, oldPath: null, status: "added" }, null, { kind: "text", lines: Array(amount).fill("x") });

function skippedAmong(files, recorded) {
  const warnings = [];
  const skipped = applyChangeLimits(files, recorded, (message) => warnings.push(message)).filter(
    ({ opaque }) => opaque,
  );
  assert.is(warnings.length, Math.min(skipped.length, 1));
  return skipped.map(({ path }) => path);
}

test("past the changed lines of one change, the largest file with no reason gives way", () => {
  const half = LIMITS.changedLines / 2;
  assert.equal(skippedAmong([added("a", half), added("b", half)], []), []);
  const files = [added("a", half + 1), added("b", half), added("c", 1)];
  assert.equal(skippedAmong(files, []), ["a"]);
  assert.equal(skippedAmong(files, ["a"]), ["b"]);
});

test(
  "past the files of one change, all are listed, and the agent's are shown",
  withRepo({}, (repo) => {
    const vendored = Array.from({ length: LIMITS.changedFiles + 1 }, (_, at) => [`vendor/${at}.txt`, `${at}\n`]);
    repo.write(Object.fromEntries(vendored));
    repo.git("add", "--intent-to-add", "vendor");
    agentAdds(repo, "work");
    const { files, warnings, entries } = repo.json("show", "uncommitted");
    assert.equal(warnings, [
      "This change is past 5,000 files or 250,000 changed lines, so the lines of 2 of its files are left out.",
    ]);
    assert.equal([files.length, files.filter(({ notice }) => notice).length], [LIMITS.changedFiles + 2, 2]);
    assert.equal([files.at(-1).additions, entries[0].intent], [3, "Why work"]);
  }),
);

test.run();
