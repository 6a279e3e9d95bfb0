// The matcher says which recorded entry explains each line of a diff. It compares content, never line numbers.
//
// An entry stores fingerprints of the lines that it added, of those that it removed, and of one neighbour on each
// side. Suppose that the agent makes two edits, and a person then adds a line:
//
//   before        entry a           entry b           committed
//   connect();    connect();        connect();        connect();
//   close();      retries = 3;      retries = 5;      retries = 5;
//                 send(retries);    send(retries);    send(retries);
//                 close();          close();          close();
//                                                     log("done");
//
// Entry a cannot be found in the committed file, since its first line is gone. So the matcher goes back in time:
//
// 1. It looks for the newest entry, b, and finds `retries = 5` between its two neighbours (find-entry.ts, runs.ts).
// 2. It undoes b, which puts the fingerprint of `retries = 3` back in that place (rewindable-file.ts).
// 3. Now it finds all of a. The restored line leads to the line that replaced it (line-matcher.ts).
//
// The result: b explains `retries = 5`, with a as an earlier entry; a explains `send(retries)`; and no entry explains
// `log("done")`. test/intent/match.test.ts runs this example. CCR_DEBUG=1 prints the decision about each entry.

import { changedLines } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { groupBy, unique } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import { EMPTY_FILE, newerOf, type Entry } from "../store/entry.js";
import type { Candidate } from "./find-entry.js";
import { emptyMatch, matchLines, type LineMatch } from "./line-matcher.js";

export type { Candidate };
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

/** The digest of a change that leaves every line as it was, such as one of the file's mode. */
export const SAME_LINES = "same-lines";

export function hasSameLines({ status, opaque, blocks }: FileDiff): boolean {
  return status === "modified" && opaque === null && blocks.length === 0;
}

function explainsWhole(entry: Entry, file: FileDiff): boolean {
  if (file.status === "deleted") return entry.deleted ? entry.file === file.path : entry.moved_from === file.path;
  if (entry.deleted) return entry.file === file.oldPath;
  if (entry.moved_from !== undefined && entry.file === file.path && file.status !== "modified") return true;
  if (entry.digest === SAME_LINES) return hasSameLines(file);
  const isEmpty = file.status === "added" && file.opaque === null && file.newLines.length === 0;
  return entry.digest !== undefined && entry.digest === (isEmpty ? EMPTY_FILE : file.digest);
}

function matchFile(file: FileDiff, candidates: readonly Candidate[]): FileMatch {
  const hasLines = file.opaque === null && file.status !== "deleted";
  const withSpans = candidates.filter(({ entry }) => hasLines && entry.spans.length > 0);
  const lines: LineMatch = withSpans.length > 0 ? matchLines(file, withSpans) : emptyMatch();

  const fitting = candidates.filter(({ entry }) => explainsWhole(entry, file));
  const latest = fitting.filter(({ layer }) => layer === fitting.at(-1)?.layer).map(({ entry }) => entry);
  const whole = latest.map(({ id }) => id);
  if (whole.length > 0) debug("match", () => `${file.path}: ${whole.join(", ")} found for the file as a whole`);
  // When a file is deleted or wholly replaced, its earlier entries count as found too, so they do not stay pending.
  const used = !hasLines && whole.length > 0 ? candidates : fitting;
  for (const { entry } of used) lines.found.add(entry.id);
  if (file.status === "deleted" ? whole.length > 0 : latest.some((entry) => entry.deleted)) {
    const attribution = { ids: whole, earlier: [] };
    for (const line of changedLines(file.blocks, "old"))
      if (!lines.removed.has(line)) lines.removed.set(line, attribution);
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
    const oldestFirst = unique(own).sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
    return matchFile(file, oldestFirst);
  });
}

/** Every path that `entries` could match in. */
export function pathsOf(entries: readonly Entry[]): string[] {
  return unique(
    entries.flatMap(({ file, moved_from = file, spans }) => [
      file,
      moved_from,
      ...spans.flatMap((span) => span.file ?? []),
    ]),
  );
}

/** The ids of the entries that explain something in a file, and of those behind them that the diff does not show. */
export function idsIn({ added, removed, rewritten, whole }: FileMatch): { explaining: string[]; earlier: string[] } {
  const attributions = [...added.values(), ...removed.values()];
  return {
    explaining: unique([...whole, ...attributions.flatMap((attribution) => attribution.ids)]),
    earlier: unique([
      ...attributions.flatMap(({ earlier }) => earlier),
      ...[...rewritten.values()].flatMap(({ ids }) => ids),
    ]),
  };
}

/** An entry whose lines went to several files, as one entry for each. The one for its own file comes last. */
function splitByFile(entry: Entry): Entry[] {
  if (entry.spans.every(({ file }) => file === undefined)) return [entry];
  const { deleted, moved_from, digest, ...reason } = entry;
  const moved = entry.spans.flatMap(({ file, ...span }) => (file === undefined ? [] : [{ file, span }]));
  return [
    ...[...groupBy(moved, ({ file }) => file)].map(([file, own]) => ({
      ...reason,
      file,
      spans: own.map(({ span }) => span),
    })),
    { ...entry, spans: entry.spans.filter(({ file }) => file === undefined) },
  ];
}

/** The pending entries of other work trees, as candidates. They go before this work tree's own. */
export function fromOtherWorkTrees(entries: readonly Entry[]): Candidate[] {
  return asCandidates(entries).map((candidate) => ({ ...candidate, certainty: "elsewhere" }));
}

/** The entries of a note, or the pending ones, as candidates. A pending entry is a layer of its own. */
export function asCandidates(entries: readonly Entry[], note?: string, doubtful = false): Candidate[] {
  return entries.flatMap(splitByFile).map((entry) => ({
    entry,
    certainty: doubtful ? "doubtful" : note ? "noted" : "pending",
    // File-level entries that arrived together were bound to the same lines.
    layer: note ?? (entry.file_level ? `${entry.file}:${JSON.stringify(entry.spans)}` : entry.id),
  }));
}

/** The newest version of each entry, by id. */
export function entriesById(candidates: readonly Candidate[]): Map<string, Entry> {
  const versions = groupBy(candidates, ({ entry }) => entry.id);
  return new Map([...versions].map(([id, same]) => [id, same.map(({ entry }) => entry).reduce(newerOf)]));
}
