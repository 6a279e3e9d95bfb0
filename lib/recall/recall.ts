// Finds the reasons of the committed lines that an edit has just removed or rewritten.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { earlierPositionFinder } from "../change/history/earlier-lines.js";
import { removedLines } from "../change/history/removed-lines.js";
import { diffLines } from "../diff/blocks.js";
import { readCommittedFiles, type CommittedFile } from "../diff/committed-files.js";
import { findWorkTree } from "../git/locate.js";
import type { Repo } from "../git/run.js";
import { unique } from "../support/collections.js";
import type { Warn } from "../support/errors.js";
import { relativePathInside } from "../support/file-paths.js";
import type { FileChange } from "./changed-files.js";
import { readTable, tableFile, type RecalledReason, type RecallTable } from "./table.js";

/** For each change, the positions of the lines that it removes. `committed` stands in where it has no `before`. */
function removedBy(changes: readonly FileChange[], committed: readonly (CommittedFile | undefined)[] = []): number[][] {
  return removedLines(
    changes.map(({ before, after }, index) => {
      const oldLines = before ?? committed[index]?.lines ?? [];
      return { oldLines, newLines: after, blocks: diffLines(oldLines, after) };
    }),
  );
}

/** The committed lines that `changes` remove, in those files that have any. */
function removedFromCommit(repo: Repo, changes: readonly FileChange[]): (CommittedFile & { positions: number[] })[] {
  const known = changes.every(({ before }) => before) ? removedBy(changes) : undefined;
  // Most edits only add lines, and need not wait for git.
  if (known?.every(({ length }) => length === 0)) return [];
  const paths = changes.map(({ path }) => relativePathInside(repo.root, path) ?? "");
  const byPath = new Map(readCommittedFiles(repo, paths).map((file) => [file.path, file]));
  const files = paths.map((path) => byPath.get(path));
  const removed = known ?? removedBy(changes, files);
  return files.flatMap((file, index) => {
    if (!file) return [];
    // A line that uncommitted work has rewritten counts as what it was in the commit.
    const committedPosition = earlierPositionFinder(file.lines, changes[index]?.before ?? file.lines);
    const positions = unique((removed[index] ?? []).flatMap((at) => committedPosition(at) ?? []));
    return positions.length > 0 ? { ...file, positions } : [];
  });
}

/** The lines' latest reasons come first, those of the most lines before the others. */
function reasonsIn(
  tables: readonly (RecallTable | undefined)[],
  files: readonly { positions: number[] }[],
): RecalledReason[] {
  const scores = new Map<string, { reason: RecalledReason; depth: number; lines: number }>();
  for (const [index, table] of tables.entries()) {
    for (const position of files[index]?.positions ?? []) {
      for (const [depth, at] of (table?.lines[position] ?? []).entries()) {
        const reason = table?.reasons[at];
        if (!reason) continue;
        const known = scores.get(reason.intent) ?? { reason, depth, lines: 0 };
        scores.set(reason.intent, { ...known, depth: Math.min(known.depth, depth), lines: known.lines + 1 });
      }
    }
  }
  return [...scores.values()].sort((a, b) => a.depth - b.depth || b.lines - a.lines).map(({ reason }) => reason);
}

/** `changes` are in one work tree. With `isStale`, its tables may lack the newest notes. */
export async function reasonsToRecall(
  changes: readonly FileChange[],
  isStale: boolean,
  warn: Warn,
): Promise<RecalledReason[]> {
  const place = changes[0] ? findWorkTree(dirname(changes[0].path)) : null;
  if (!place?.repo) return [];
  const files = removedFromCommit(place.repo, changes).filter(
    ({ path }) => isStale || existsSync(tableFile(place, path)),
  );
  const saved = files.map(({ path, blob }) => (isStale ? undefined : readTable(place, path, blob)));
  const tables = saved.includes(undefined)
    ? await (await import("./look-up.js")).lookUpNow(place, place.repo, files, warn)
    : saved;
  return reasonsIn(tables, files);
}
