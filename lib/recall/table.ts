// An edit waits for its reasons, so they are looked up beforehand and kept in a table for each file.
import type { PastReason } from "../change/history/line-reason.js";
import type { ProjectLocation } from "../git/locate.js";
import { readCacheFile, writeCacheFile } from "../state/json-file.js";
import { statePath } from "../state/layout.js";
import { remove } from "../support/files.js";
import { hashId } from "../support/hash.js";

/** Work trees and branches have other contents of one file. */
const KEPT_TABLES = 4;

export type RecalledReason = Pick<PastReason, "intent" | "commit" | "date" | "session" | "inferred">;

/** The reasons of one committed content of a file. */
export interface RecallTable {
  /** A hash of its lines. */
  content: string;
  reasons: RecalledReason[];
  /** By a line's position, the positions in `reasons` of all that it has had, newest first. */
  lines: Record<number, number[]>;
}

/** The file exists, and may be empty, as long as `path` may have reasons. hooks/recall.sh tests for it. */
export function tableFile({ stateDir }: ProjectLocation, path: string): string {
  return statePath(stateDir, "recall/files/*@", path);
}

function readTables(place: ProjectLocation, path: string): RecallTable[] {
  const tables = readCacheFile(tableFile(place, path))?.tables;
  return Array.isArray(tables) ? (tables as RecallTable[]) : [];
}

export const contentHash = (lines: readonly string[]): string => hashId(lines.join("\n"));

/** The table for just these lines of a file, if they were looked up. */
export function readTable(place: ProjectLocation, path: string, lines: readonly string[]): RecallTable | undefined {
  const content = contentHash(lines);
  return readTables(place, path).find((table) => table.content === content);
}

/** A file that has no reasons in any of its contents is no longer watched. */
export function saveTable(place: ProjectLocation, path: string, table: RecallTable): void {
  const tables = [table, ...readTables(place, path).filter(({ content }) => content !== table.content)].slice(
    0,
    KEPT_TABLES,
  );
  if (tables.some(({ reasons }) => reasons.length > 0)) writeCacheFile(tableFile(place, path), { tables });
  else remove(tableFile(place, path));
}
