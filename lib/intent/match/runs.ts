import { sum } from "../../support/collections.js";
import type { Span } from "../store/entry.js";
import { fingerprintOfNormalized, totalWeight, unpack, weightOf } from "./fingerprint.js";
import type { Line, RewindableFile } from "./rewindable-file.js";

/** A run of this weight counts without its neighbours. A single line of this weight can be distinctive. */
export const RUN_WEIGHT = 20;
/** A run of this weight is too long to be there by chance. */
export const LONG_RUN_WEIGHT = 80;
/** How many positions are tried for a line that occurs all over a file. */
const MAX_STARTS = 40;
const MAX_REWRAPPED_LINES = 200;

/** A span with its fingerprints unpacked. */
export interface SpanPattern {
  span: Span;
  added: string[];
  removed: string[];
}

export function patternOf(span: Span): SpanPattern {
  return { span, added: unpack(span.added), removed: unpack(span.removed) };
}

/**
 * The recorded lines from `from` up to `to` match the file's lines from `start` up to `end`: one each, unless
 * re-wrapped.
 */
export interface AlignedLines {
  from: number;
  to: number;
  start: number;
  end: number;
  weight: number;
}

/** Recorded lines that follow each other in the file too. For a removal it is only a position, with no alignments. */
export interface MatchedRun {
  alignments: AlignedLines[];
  start: number;
  weight: number;
  /** How many of the span's two neighbours are where this run puts them. */
  neighbours: number;
  isComplete: boolean;
}

/** Matches re-wrapped text: joins the file's lines until a recorded line and a line of the file end at the same point. */
function alignRewrapped(
  lines: readonly Line[],
  start: number,
  fingerprints: readonly string[],
  from: number,
): AlignedLines | null {
  let [stream, end, to, used] = ["", start, from, 0];
  do {
    const fingerprint = fingerprints[to++];
    if (fingerprint === undefined) return null;
    const weight = weightOf(fingerprint);
    while (stream.length < used + weight) {
      const line = lines[end++];
      if (!line || line.normalized === null || line.matched || end - start > MAX_REWRAPPED_LINES) return null;
      stream += line.normalized;
    }
    if (fingerprintOfNormalized(stream.slice(used, (used += weight))) !== fingerprint) return null;
  } while (used < stream.length);
  // Include a closing bracket that the formatter put on a line of its own.
  const isBracket = (line?: Line): boolean => line?.normalized === "" && !line.blank && !line.matched;
  while (used > 0 && isBracket(lines[end]) && lines[end]?.fingerprint !== fingerprints[to]) end++;
  return { from, to, start, end, weight: used };
}

function alignExactly(
  lines: readonly Line[],
  start: number,
  fingerprints: readonly string[],
  from: number,
): AlignedLines | null {
  const line = lines[start];
  if (!line || line.matched || line.fingerprint !== fingerprints[from]) return null;
  return { from, to: from + 1, start, end: start + 1, weight: weightOf(line.fingerprint) };
}

/** The longest run in which the recorded line `from` matches the file's line `start`. */
function alignmentsThrough(
  lines: readonly Line[],
  start: number,
  fingerprints: readonly string[],
  from: number,
): AlignedLines[] {
  const alignAt = (at: number, index: number): AlignedLines | null =>
    alignExactly(lines, at, fingerprints, index) ?? alignRewrapped(lines, at, fingerprints, index);
  const forward: AlignedLines[] = [];
  for (let alignment = alignAt(start, from); alignment; alignment = alignAt(alignment.end, alignment.to))
    forward.push(alignment);
  if (!forward.some((alignment) => alignment.end > alignment.start)) return [];
  const backward: AlignedLines[] = [];
  for (
    let alignment;
    (alignment = alignExactly(lines, start - 1 - backward.length, fingerprints, from - 1 - backward.length));
  ) {
    backward.push(alignment);
  }
  return backward.reverse().concat(forward);
}

function runOf(file: RewindableFile, { span, added }: SpanPattern, alignments: AlignedLines[]): MatchedRun | null {
  const [first, last] = [alignments[0], alignments.at(-1)];
  if (!first || !last) return null;
  const before = file.hasNeighbour(first.start - first.from - 1, span.before, -1);
  const after = file.hasNeighbour(last.end + added.length - last.to, span.after, 1);
  const isComplete = sum(alignments, (alignment) => alignment.to - alignment.from) === added.length;
  const weight = sum(alignments, (alignment) => alignment.weight);
  return { alignments, start: first.start, weight, neighbours: Number(before) + Number(after), isComplete };
}

function nearest(indexes: readonly number[], to: number): readonly number[] {
  return indexes.toSorted((a, b) => Math.abs(a - to) - Math.abs(b - to)).slice(0, MAX_STARTS);
}

/** Where a span could start: right after its upper neighbour, or its own length above its lower neighbour. */
function positionsByNeighbours({ span, added }: SpanPattern, positions: ReadonlyMap<string, number[]>): number[] {
  const below = nearest(positions.get(span.before) ?? [], span.line).map((index) => index + 1);
  return [0, ...below, ...nearest(positions.get(span.after) ?? [], span.line).map((index) => index - added.length)];
}

function candidateRuns(
  file: RewindableFile,
  pattern: SpanPattern,
  positions: ReadonlyMap<string, number[]>,
): MatchedRun[] {
  const { span, added } = pattern;
  const runs: MatchedRun[] = [];
  const tried = new Set<number>();
  const found = new Set<number>();
  const pair = (from: number, start: number): number => from * (file.lines.length + 1) + start;
  let changed: readonly number[] | undefined;
  for (const [from, fingerprint] of added.entries()) {
    if (found.has(from)) continue;
    let starts = nearest(positions.get(fingerprint) ?? [], span.line - 1 + from);
    // A line that is not found unchanged may have been re-wrapped.
    if (starts.length === 0 && weightOf(fingerprint) > 0) {
      changed ??= file.lines.flatMap((line, index) => (line.changed && !line.matched ? [index] : []));
      starts = changed.length > 50 * MAX_STARTS ? [] : changed;
    }
    for (const start of from === 0 ? [...starts, ...positionsByNeighbours(pattern, positions)] : starts) {
      const run = tried.has(pair(from, start))
        ? null
        : runOf(file, pattern, alignmentsThrough(file.lines, start, added, from));
      if (!run) continue;
      runs.push(run);
      for (const alignment of run.alignments) {
        tried.add(pair(alignment.from, alignment.start));
        const isConclusive = run.weight >= LONG_RUN_WEIGHT && run.neighbours > 0;
        for (let index = alignment.from; isConclusive && index < alignment.to; index++) found.add(index);
      }
    }
    if (runs.at(-1)?.isComplete && runs.at(-1)?.neighbours === 2) break;
  }
  return runs;
}

/** Best first: more text and more neighbours, then lines that the diff shows as changed, then the nearer one. */
function ranked(file: RewindableFile, { span, removed }: SpanPattern, runs: readonly MatchedRun[]): MatchedRun[] {
  const isNew = (run: MatchedRun): boolean =>
    run.alignments.length === 0
      ? file.blockRemoving(run.start, removed) !== undefined
      : run.alignments.some(({ start }) => file.lines[start]?.changed || file.lines[start]?.restored);
  return runs
    .map((run) => ({
      run,
      score: run.weight + run.alignments.length + RUN_WEIGHT * run.neighbours,
      isNew: Number(isNew(run)),
      distance: Math.abs(run.start - (run.alignments[0]?.from ?? 0) - (span.line - 1)),
    }))
    .sort((a, b) => b.score - a.score || b.isNew - a.isNew || a.distance - b.distance)
    .map(({ run }) => run);
}

/** Finds the position of a span that only removes lines. */
function findRemoval(
  file: RewindableFile,
  pattern: SpanPattern,
  positions: ReadonlyMap<string, number[]>,
): MatchedRun[] {
  const { span, removed } = pattern;
  const weight = totalWeight(removed);
  const runs = [...positionsByNeighbours(pattern, positions), file.lines.length].flatMap((start): MatchedRun[] => {
    const neighbours =
      Number(file.hasNeighbour(start - 1, span.before, -1)) + Number(file.hasNeighbour(start, span.after, 1));
    // With one neighbour gone, a person may have rewritten the lines instead; then the diff would add some here.
    const block = neighbours === 1 ? file.blockRemoving(start, removed) : undefined;
    const shown = block && weight >= (block.newStart === block.newEnd ? RUN_WEIGHT : LONG_RUN_WEIGHT);
    return neighbours === 2 || shown ? [{ alignments: [], start, weight, neighbours, isComplete: true }] : [];
  });
  return ranked(file, pattern, runs).slice(0, 1);
}

/**
 * Finds a span's lines in the file, as runs that share no line. `positions` is `file.find` for its fingerprints,
 * `isStrongEnough` filters the runs, and `used` collects the lines that the spans of one entry have matched.
 */
export function findRuns(
  file: RewindableFile,
  pattern: SpanPattern,
  positions: ReadonlyMap<string, number[]>,
  {
    isStrongEnough,
    used,
    inAnyOrder,
  }: { isStrongEnough: (run: MatchedRun) => boolean; used: Set<number>; inAnyOrder: boolean },
): MatchedRun[] {
  if (pattern.added.length === 0) return findRemoval(file, pattern, positions);
  const chosen: MatchedRun[] = [];
  const placed = new Set<number>();
  for (const candidate of ranked(file, pattern, candidateRuns(file, pattern, positions))) {
    const free = candidate.alignments.filter((alignment) => !placed.has(alignment.from) && !used.has(alignment.start));
    const run = free.length === candidate.alignments.length ? candidate : runOf(file, pattern, free);
    if (!run || !isStrongEnough(run) || !(inAnyOrder || fitsWith(run, chosen, pattern))) continue;
    chosen.push(run);
    for (const alignment of run.alignments) {
      for (let index = alignment.from; index < alignment.to; index++) placed.add(index);
      for (let index = alignment.start; index < alignment.end; index++) used.add(index);
    }
  }
  return chosen.sort((a, b) => a.start - b.start);
}

/** A short run belongs with the others only if it is in order with them, and not far off. */
function fitsWith(run: MatchedRun, chosen: readonly MatchedRun[], { added }: SpanPattern): boolean {
  const from = (other: MatchedRun): number => other.alignments[0]?.from ?? 0;
  const inOrder = chosen.every((other) => from(other) < from(run) === other.start < run.start);
  const near = chosen.some((other) => Math.abs(other.start - run.start) <= 2 * added.length + 50);
  return chosen.length === 0 || run.weight >= LONG_RUN_WEIGHT || (inOrder && (near || run.neighbours > 0));
}
