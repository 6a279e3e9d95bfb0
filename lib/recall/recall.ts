// Finds the reasons of the committed lines that an edit has just removed or rewritten.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { CommittedLines } from "../change/history/committed-reasons.js";
import { earlierPositionFinder } from "../change/history/earlier-lines.js";
import { removedLines } from "../change/history/removed-lines.js";
import { readCommittedFiles, type CommittedFile } from "../diff/committed-files.js";
import { diffOfLines } from "../diff/files.js";
import { findWorkTree } from "../git/locate.js";
import { unique } from "../support/collections.js";
import type { Warn } from "../support/errors.js";
import { relativePathInside } from "../support/file-paths.js";
import type { FileChange } from "./changed-files.js";
import { readTable, tableFile, type RecalledReason, type RecallTable } from "./table.js";

/** For each file, the lines that it had, and the positions of those that the call removed or rewrote. */
function removalsOf(files: readonly (FileChange & { before: readonly string[] })[]): CommittedLines[] {
  const removed = removedLines(files.map(({ path, before, after }) => diffOfLines(path, before, after)));
  return files.map(({ path, before }, index) => ({ path, lines: before, positions: removed[index] ?? [] }));
}

/** The same lines in `file`, the commit's version. One that uncommitted work has rewritten counts as what it was. */
function inCommit(file: CommittedFile, { lines, positions }: CommittedLines): CommittedFile & CommittedLines {
  const committedPosition = earlierPositionFinder(file.lines, lines);
  return { ...file, positions: unique(positions.flatMap((at) => committedPosition(at) ?? [])) };
}

/** The lines' latest reasons come first, those of the most lines before the others. */
function reasonsIn(tables: readonly (RecallTable | undefined)[], files: readonly CommittedLines[]): RecalledReason[] {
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
  const { repo } = place;
  const changed = changes.map((change) => ({ ...change, path: relativePathInside(repo.root, change.path) ?? "" }));
  const paths = changed.map(({ path }) => path);
  let atHead: CommittedFile[] | undefined;
  const committed = (path: string): CommittedFile | undefined =>
    (atHead ??= readCommittedFiles(repo, paths)).find((file) => file.path === path);
  const savedTables = (files: readonly CommittedLines[]): (RecallTable | undefined)[] =>
    files.map(({ path, lines }) => (isStale ? undefined : readTable(place, path, lines)));

  const removals = removalsOf(
    changed.map((change) => ({ ...change, before: change.before ?? committed(change.path)?.lines ?? [] })),
  ).filter(({ path, positions }) => positions.length > 0 && (isStale || existsSync(tableFile(place, path))));
  // Tables are found by content, so an edit waits for git only where its file had uncommitted changes.
  const direct = savedTables(removals);
  if (!direct.includes(undefined)) return reasonsIn(direct, removals);

  const files = removals
    .flatMap((removal) => {
      const file = committed(removal.path);
      return file ? inCommit(file, removal) : [];
    })
    .filter(({ positions }) => positions.length > 0);
  const saved = savedTables(files);
  const tables = saved.includes(undefined)
    ? await (await import("./look-up.js")).lookUpNow(place, repo, files, warn)
    : saved;
  return reasonsIn(tables, files);
}
