import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileDiff } from "../../diff/files.js";
import { groupBy } from "../../support/collections.js";
import type { Entry } from "../store/entry.js";
import { fingerprintOf, totalWeight, unpack } from "./fingerprint.js";
import type { Candidate } from "./match.js";

const MIN_SHARE = 0.8;
const MIN_WEIGHT = 40;

/** The files that entries wrote and that are gone from the work tree, though no entry deleted or moved them. */
export function vanishedFiles(root: string, entries: readonly Entry[]): Set<string> {
  const accounted = new Set(entries.map(({ deleted, file, moved_from }) => (deleted ? file : moved_from)));
  return new Set(
    [...new Set(entries.map(({ file }) => file))].filter(
      (file) => !accounted.has(file) && !existsSync(join(root, file)),
    ),
  );
}

/** git sees no rename when a person moves a file that is not committed yet. Its entries go to the new file with its lines. */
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
      prints: new Set(own.flatMap(({ entry }) => entry.spans.flatMap(({ added }) => unpack(added)))),
    }));
  const newNames = new Map<string, string>();
  for (const { path, status, newLines } of lost.length > 0 ? files : []) {
    const prints = status === "added" && !byFile.has(path) ? newLines.map(fingerprintOf) : [];
    const needed = Math.max(MIN_WEIGHT, MIN_SHARE * totalWeight(prints));
    const source = lost.find(
      (old) => !newNames.has(old.file) && totalWeight(prints.filter((print) => old.prints.has(print))) >= needed,
    );
    if (source) newNames.set(source.file, path);
  }
  return candidates.map((candidate) => {
    const file = newNames.get(candidate.entry.file);
    return file ? { ...candidate, entry: { ...candidate.entry, file } } : candidate;
  });
}
