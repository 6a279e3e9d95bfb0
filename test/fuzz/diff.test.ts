// Any two versions of a file give a diff that can be shown, and any file name comes through git's listing.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { changedFile } from "../../lib/change/files.js";
import { contentOfBytes } from "../../lib/diff/content.js";
import { diffFile, readDiff } from "../../lib/diff/files.js";
import { NO_REASON } from "../../lib/intent/store/entry.js";
import { asCandidates, match } from "../../lib/intent/match/match.js";
import { bodyBetween } from "../../lib/intent/record/versions.js";
import { RowRenderer } from "../../lib/view/diff/rows.js";
import { code, notebook } from "../support/notebook.js";
import { withRepo } from "../support/sandbox.js";
import { damaged, oddText, openHere, runs, toTheEnd } from "./mutate.js";

function shown(path, oldBytes, newBytes) {
  const [before, after] = [oldBytes, newBytes].map(contentOfBytes);
  const file = diffFile({ path, oldPath: null, status: "modified" }, before, after);
  const entry = { id: "1", ts: "", at: "", file: path, tool: "Edit", ...NO_REASON, spans: [] };
  const [matched] = match(asCandidates([{ ...entry, ...bodyBetween(before, after) }]), [file]);
  const changed = changedFile(matched, new Map());
  for (const { lines, readable = lines } of changed.hunks) {
    for (const { html } of new RowRenderer().rows(path, readable))
      assert.not.match(html.replace(/<\/?(span|mark)\b[^>]*>/g, ""), "<");
  }
  return changed;
}

test("any bytes", () => {
  const text = fc.array(fc.oneof(oddText, fc.constantFrom("\n", "\n", "a();", "}")), { maxLength: 20 });
  const bytes = fc.oneof(
    fc.uint8Array().map((array) => Buffer.from(array)),
    fc
      .tuple(text, fc.constantFrom("utf8", "latin1", "utf16le"))
      .map(([parts, encoding]) => Buffer.from((encoding === "utf16le" ? "\ufeff" : "") + parts.join(""), encoding)),
  );
  const countsAgree = (before, after) => {
    const { hunks, additions, deletions } = toTheEnd(() => shown("a.js", before, after));
    const total = (kind) => hunks.flatMap(({ lines }) => lines).filter((line) => line.kind === kind).length;
    assert.equal([total("added"), total("removed")], [additions, deletions]);
  };
  fc.assert(fc.property(bytes, bytes, countsAgree), runs(600));
});

test("a notebook", () => {
  const text = notebook(code(["a = 1\n", "a"], { output_type: "display_data", data: { "image/png": "AAAA" } }));
  const hasChanges = (after) => {
    const { hunks } = toTheEnd(() => shown("a.ipynb", Buffer.from(text), Buffer.from(after)));
    for (const { lines, readable = lines } of hunks) assert.ok(readable.some(({ kind }) => kind !== "context"));
  };
  fc.assert(fc.property(damaged(JSON.parse(text)), hasChanges), runs(400));
});

test(
  "any file name",
  withRepo({}, (repo) => {
    const project = openHere(repo, assert.unreachable);
    const unit = fc.constantFrom(...' :"\\\n\t*?[-#é😀0a'.match(/./gsu), "100644", "R100");
    const names = fc.uniqueArray(fc.string({ unit, minLength: 1, maxLength: 4 }), { minLength: 8, maxLength: 8 });
    const listed = (paths) => {
      const base = repo.git("rev-parse", "HEAD");
      repo.write(Object.fromEntries(paths.map((path) => [path, `${path} ${base}\n`])));
      const changed = (head) => readDiff(project.repo, { base, head }, project.rules).map(({ path }) => path);
      assert.equal(changed(null), paths.toSorted());
      repo.commit();
      assert.equal(changed(repo.git("rev-parse", "HEAD")), paths.toSorted());
    };
    fc.assert(fc.property(names, listed), runs(10));
  }),
);

test.run();
