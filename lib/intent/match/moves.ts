import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileDiff } from "../../diff/files.js";
import { groupBy, unique } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import type { Entry } from "../store/entry.js";
import { fingerprintOf, totalWeight, unpack } from "./fingerprint.js";
import type { Candidate } from "./line-matcher.js";

/** A new file is a moved one when entries of a vanished file wrote this share of it, and at least this weight. */
const MIN_SHARE = 0.8;
const MIN_WEIGHT = 40;

/** The files that entries wrote and that are gone from the work tree, though no entry deleted or moved them. */
export function vanishedFiles(root: string, entries: readonly Entry[]): Set<string> {
  const accounted = new Set(entries.map(({ deleted, file, moved_from }) => (deleted ? file : moved_from)));
  const files = unique(entries.map(({ file }) => file));
  return new Set(files.filter((file) => !accounted.has(file) && !existsSync(join(root, file))));
}

/**
 * git sees no rename when a person moves an uncommitted file. This gives its entries to the new file that has its
 * lines.
 */
export function followMoves(
  candidates: readonly Candidate[],
  files: readonly FileDiff[],
  vanished: ReadonlySet<string>,
): Candidate[] {
  const inDiff = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
  const byFile = groupBy(candidates, ({ entry }) => entry.file);
  const lost = [...byFile]
    .filter(([file]) => vanished.has(file) && !inDiff.has(file))
    .map(([file, own]) => ({
      file,
      fingerprints: new Set(own.flatMap(({ entry }) => entry.spans.flatMap(({ added }) => unpack(added)))),
    }));
  const newNames = new Map<string, string>();
  for (const { path, status, newLines } of lost.length > 0 ? files : []) {
    const fingerprints = status === "added" && !byFile.has(path) ? newLines.map(fingerprintOf) : [];
    const needed = Math.max(MIN_WEIGHT, MIN_SHARE * totalWeight(fingerprints));
    const source = lost.find(
      (old) =>
        !newNames.has(old.file) &&
        totalWeight(fingerprints.filter((fingerprint) => old.fingerprints.has(fingerprint))) >= needed,
    );
    if (!source) continue;
    newNames.set(source.file, path);
    debug("match", () => `${path}: takes the entries of ${source.file}, which is gone and had the same lines`);
  }
  return candidates.map((candidate) => {
    const file = newNames.get(candidate.entry.file);
    return file ? { ...candidate, entry: { ...candidate.entry, file } } : candidate;
  });
}
