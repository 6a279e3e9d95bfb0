import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { splitNul } from "../git/run.js";
import { fromShellPath, realPath } from "../support/file-paths.js";
import { ifPresent, readText } from "../support/files.js";
import { LIMITS } from "../support/limits.js";
import { splitLines } from "../support/text.js";
import { movedPath, type FolderMove } from "./moved.js";
import type { SpooledEvent } from "./spool.js";

/** A scan that has not ended this long after its event was probably killed. */
const SCAN_MS = 10_000;
const SCAN_POLL_MS = 10;

/** What hooks/snapshot.sh saw at the time of an event. Paths are absolute, and real but for a final link. */
export interface FileSnapshot {
  /** The work tree that the command began in, and its commit. */
  root: string | null;
  head: string | null;
  /** The files that differed from `head`. Null unless the hook scanned, which it does around a call that may write. */
  dirty: string[] | null;
  /** A scan was due and gave no list, so any file may have changed since the last one. */
  isScanLost?: boolean;
  /** Those of them that were not copied, since they are as an earlier snapshot saw them. */
  unchanged?: ReadonlySet<string>;
  /** Null for a file that was not there. One that was too large to copy is left out. */
  copies: Map<string, Buffer | null>;
  /** Set if the work tree has been moved since. The paths here are the new ones. */
  move?: FolderMove | null;
}

/** Resolves links in the folders of `path` only. To git, a link is a file of its own. */
export function linkPath(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}

/** Waits while the event's scan runs in the background (hooks/scan.sh). */
export function awaitScan({ stem, timeMs }: SpooledEvent): void {
  const deadline = Math.min(timeMs, Date.now()) + SCAN_MS;
  while (readText(`${stem}.scan`) && Date.now() < deadline)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SCAN_POLL_MS);
}

/** The files that hooks/approval.sh had seen change by the time of this event. */
export function readChangedFiles({ stem }: SpooledEvent, move: FolderMove | null): string[] {
  const paths = splitLines(readText(`${stem}.changed`) ?? "").map((path) => movedPath(fromShellPath(path), move));
  return paths.flatMap((path) => [linkPath(path), realPath(path)]);
}

export function readSnapshot({ stem }: SpooledEvent, move: FolderMove | null = null): FileSnapshot {
  // <work tree> LF <commit> LF, or less outside a repository and before the first commit
  const [top, head] = splitLines(readText(`${stem}.head`) ?? "");
  const root = top ? realPath(movedPath(top, move)) : null;
  // This is read first, since a scan that has ended writes nothing more.
  const scan = readText(`${stem}.scan`);

  const copies = new Map<string, Buffer | null>();
  const unchanged = new Set<string>();
  // <number of the copy, or - for no file> SP <path>, or = SP <path from the root>
  for (const line of splitLines(readText(`${stem}.names`) ?? "")) {
    if (root && line.startsWith("= ")) unchanged.add(join(root, line.slice(2)));
    const [, number, path] = /^(\d+|-) (.+)$/.exec(line) ?? [];
    const bytes = number === "-" ? null : (ifPresent(() => readFileSync(`${stem}.${number}`)) ?? undefined);
    if (!path || bytes === undefined || (bytes && bytes.length >= LIMITS.snapshotBytes)) continue;
    copies.set(linkPath(movedPath(resolve(fromShellPath(path)), move)), bytes);
  }

  // XY SP <path> NUL
  const status = scan ? null : readText(`${stem}.status`);
  const dirty = root && status !== null ? splitNul(status).map((item) => join(root, item.slice(3))) : null;
  return { root, head: head ?? null, dirty, isScanLost: scan !== null && !dirty, unchanged, copies, move };
}
