import { changedLines } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { groupBy, unique } from "../../support/collections.js";
import { EMPTY_FILE, newerOf, type Entry } from "../store/entry.js";
import { matchLines, type Candidate, type LineMatch } from "./lines.js";

export type { Candidate } from "./lines.js";
export type { Attribution } from "./rewindable-file.js";

export interface FileMatch extends LineMatch {
  file: FileDiff;
  /** Entries that explain something other than lines: a move, a deletion, a binary or an empty file. */
  whole: string[];
}

/** The candidates for each path: an entry also counts wherever a later entry moved its file. */
function candidatesByPath(candidates: readonly Candidate[]): Map<string, Candidate[]> {
  const byPath = new Map<string, Candidate[]>();
  const add = (path: string, more: readonly Candidate[]): void => {
    const list = byPath.get(path) ?? [];
    for (const candidate of more) list.push(candidate);
    byPath.set(path, list);
  };
  for (const candidate of candidates) {
    const { file, moved_from } = candidate.entry;
    if (moved_from !== undefined) {
      add(file, [...(byPath.get(moved_from) ?? [])]);
      add(moved_from, [candidate]);
    }
    add(file, [candidate]);
  }
  return byPath;
}

function explainsWhole(entry: Entry, file: FileDiff): boolean {
  if (file.status === "deleted") return entry.deleted ? entry.file === file.path : entry.moved_from === file.path;
  if (entry.deleted) return entry.file === file.oldPath;
  if (entry.moved_from !== undefined && entry.file === file.path && file.status !== "modified") return true;
  const isEmpty = file.status === "added" && file.opaque === null && file.newLines.length === 0;
  return entry.digest !== undefined && entry.digest === (isEmpty ? EMPTY_FILE : file.digest);
}

function matchFile(file: FileDiff, candidates: readonly Candidate[]): FileMatch {
  const hasLines = file.opaque === null && file.status !== "deleted";
  const withSpans = candidates.filter(({ entry }) => hasLines && entry.spans.length > 0);
  const lines: LineMatch =
    withSpans.length > 0
      ? matchLines(file, withSpans)
      : { added: new Map(), removed: new Map(), found: new Set(), unfinished: new Set() };

  const fitting = candidates.filter(({ entry }) => explainsWhole(entry, file));
  const latest = fitting.filter(({ layer }) => layer === fitting.at(-1)?.layer).map(({ entry }) => entry);
  const whole = latest.map(({ id }) => id);
  // Once a file is deleted, or written anew as a whole, what was done to it before is used up too.
  const used = !hasLines && whole.length > 0 ? candidates : fitting;
  for (const { entry } of used) lines.found.add(entry.id);
  if (file.status === "deleted" ? whole.length > 0 : latest.some((entry) => entry.deleted)) {
    const claim = { ids: whole, earlier: [] };
    for (const line of changedLines(file.blocks, "old")) if (!lines.removed.has(line)) lines.removed.set(line, claim);
  }
  return { ...lines, file, whole };
}

/** Says which lines of a diff each entry explains, by content. `candidates` come oldest first. */
export function match(candidates: readonly Candidate[], files: readonly FileDiff[]): FileMatch[] {
  const byPath = candidatesByPath(candidates);
  const order = new Map(candidates.map((candidate, index) => [candidate, index]));
  return files.map((file) => {
    const own =
      file.opaque === "sensitive" ? [] : [file.path, file.oldPath].flatMap((path) => byPath.get(path ?? "") ?? []);
    return matchFile(
      file,
      unique(own).sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0)),
    );
  });
}

/** Every path that `entries` could match in. */
export function pathsOf(entries: readonly Entry[]): string[] {
  return unique(entries.flatMap(({ file, moved_from }) => (moved_from === undefined ? [file] : [file, moved_from])));
}

/** The ids of the entries that explain something in a file; and of those that they replaced. */
export function idsIn({ added, removed, whole }: FileMatch): { explaining: string[]; earlier: string[] } {
  const claims = [...added.values(), ...removed.values()];
  return {
    explaining: unique([...whole, ...claims.flatMap((claim) => claim.ids)]),
    earlier: unique(claims.flatMap((claim) => claim.earlier)),
  };
}

/** The entries of a note, or the pending ones, as candidates. A pending entry is a layer of its own. */
export function asCandidates(entries: readonly Entry[], note?: string, doubtful = false): Candidate[] {
  return entries.map((entry) => ({
    entry,
    standing: doubtful ? "doubtful" : note ? "noted" : "pending",
    // File-level entries that arrived together were bound to the same lines.
    layer: note ?? (entry.file_level ? `${entry.file}:${JSON.stringify(entry.spans)}` : entry.id),
  }));
}

/** The newest version of each entry, by id. */
export function entriesById(candidates: readonly Candidate[]): Map<string, Entry> {
  const versions = groupBy(
    candidates.map(({ entry }) => entry),
    (entry) => entry.id,
  );
  return new Map([...versions].map(([id, entries]) => [id, entries.reduce(newerOf)]));
}
