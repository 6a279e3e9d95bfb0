import { sum } from "../../support/collections.js";
import type { Span } from "../store/entry.js";
import { fingerprintOfNormalized, totalWeight, unpack, weightOf } from "./fingerprint.js";
import type { Cell, RewindableFile } from "./rewindable-file.js";

/** A run of this weight counts without its neighbours; a line of it may be distinctive. */
export const RUN_WEIGHT = 20;
/** A run of this weight is too long to be there by chance. */
export const LONG_RUN_WEIGHT = 80;
/** How many places are tried for a line that occurs all over a file. */
const MAX_SEEDS = 40;
const MAX_REWRAPPED_LINES = 200;

/** A span with its fingerprints unpacked. */
export interface Pattern {
  span: Span;
  added: string[];
  removed: string[];
}

export function patternOf(span: Span): Pattern {
  return { span, added: unpack(span.added), removed: unpack(span.removed) };
}

/** The recorded lines from `from` up to `to` are the cells from `start` up to `end`. One to one, unless re-wrapped. */
export interface AlignedLines {
  from: number;
  to: number;
  start: number;
  end: number;
  weight: number;
}

/** Recorded lines that follow each other in the file too. For a removal it is only a place, with no steps. */
export interface MatchedRun {
  steps: AlignedLines[];
  start: number;
  weight: number;
  /** How many of the span's two neighbours are where this run puts them. */
  neighbours: number;
  whole: boolean;
}

/** Lines up recorded lines with cells by joining the cells' keys, until both end at a line's end. */
function rewrappedStep(
  cells: readonly Cell[],
  start: number,
  prints: readonly string[],
  from: number,
): AlignedLines | null {
  let [stream, end, to, used] = ["", start, from, 0];
  do {
    const print = prints[to++];
    if (print === undefined) return null;
    const weight = weightOf(print);
    while (stream.length < used + weight) {
      const cell = cells[end++];
      if (!cell || cell.key === null || cell.taken || end - start > MAX_REWRAPPED_LINES) return null;
      stream += cell.key;
    }
    if (fingerprintOfNormalized(stream.slice(used, (used += weight))) !== print) return null;
  } while (used < stream.length);
  // A closing bracket that the formatter put on a line of its own.
  const isBracket = (cell?: Cell): boolean => cell?.key === "" && !cell.blank && !cell.taken;
  while (used > 0 && isBracket(cells[end]) && cells[end]?.print !== prints[to]) end++;
  return { from, to, start, end, weight: used };
}

function exactStep(
  cells: readonly Cell[],
  start: number,
  prints: readonly string[],
  from: number,
): AlignedLines | null {
  const cell = cells[start];
  if (!cell || cell.taken || cell.print !== prints[from]) return null;
  return { from, to: from + 1, start, end: start + 1, weight: weightOf(cell.print) };
}

/** The longest run through the recorded line `from` at the cell `start`. */
function stepsThrough(cells: readonly Cell[], start: number, prints: readonly string[], from: number): AlignedLines[] {
  const stepAt = (at: number, index: number): AlignedLines | null =>
    exactStep(cells, at, prints, index) ?? rewrappedStep(cells, at, prints, index);
  const forward: AlignedLines[] = [];
  for (let step = stepAt(start, from); step; step = stepAt(step.end, step.to)) forward.push(step);
  if (!forward.some((step) => step.end > step.start)) return [];
  const backward: AlignedLines[] = [];
  for (let step; (step = exactStep(cells, start - 1 - backward.length, prints, from - 1 - backward.length));) {
    backward.push(step);
  }
  return backward.reverse().concat(forward);
}

function runOf(sheet: RewindableFile, { span, added }: Pattern, steps: AlignedLines[]): MatchedRun | null {
  const [first, last] = [steps[0], steps.at(-1)];
  if (!first || !last) return null;
  const before = sheet.hasNeighbour(first.start - first.from - 1, span.before, -1);
  const after = sheet.hasNeighbour(last.end + added.length - last.to, span.after, 1);
  const whole = sum(steps, (step) => step.to - step.from) === added.length;
  const weight = sum(steps, (step) => step.weight);
  return { steps, start: first.start, weight, neighbours: Number(before) + Number(after), whole };
}

function nearest(indexes: readonly number[], to: number): readonly number[] {
  return indexes.toSorted((a, b) => Math.abs(a - to) - Math.abs(b - to)).slice(0, MAX_SEEDS);
}

/** The places right after a span's upper neighbour, or as far above its lower one as it is long. */
function anchoredPlaces({ span, added }: Pattern, places: ReadonlyMap<string, number[]>): number[] {
  const below = nearest(places.get(span.before) ?? [], span.line).map((index) => index + 1);
  return [0, ...below, ...nearest(places.get(span.after) ?? [], span.line).map((index) => index - added.length)];
}

function candidateRuns(sheet: RewindableFile, pattern: Pattern, places: ReadonlyMap<string, number[]>): MatchedRun[] {
  const { span, added } = pattern;
  const runs: MatchedRun[] = [];
  const tried = new Set<number>();
  const found = new Set<number>();
  const pair = (from: number, start: number): number => from * (sheet.cells.length + 1) + start;
  let changed: readonly number[] | undefined;
  for (const [from, print] of added.entries()) {
    if (found.has(from)) continue;
    let seeds = nearest(places.get(print) ?? [], span.line - 1 + from);
    // A line that is nowhere as it was may have been re-wrapped.
    if (seeds.length === 0 && weightOf(print) > 0) {
      changed ??= sheet.cells.flatMap((cell, index) => (cell.changed && !cell.taken ? [index] : []));
      seeds = changed.length > 50 * MAX_SEEDS ? [] : changed;
    }
    for (const start of from === 0 ? [...seeds, ...anchoredPlaces(pattern, places)] : seeds) {
      const run = tried.has(pair(from, start))
        ? null
        : runOf(sheet, pattern, stepsThrough(sheet.cells, start, added, from));
      if (!run) continue;
      runs.push(run);
      for (const step of run.steps) {
        tried.add(pair(step.from, step.start));
        const settles = run.weight >= LONG_RUN_WEIGHT && run.neighbours > 0;
        for (let index = step.from; settles && index < step.to; index++) found.add(index);
      }
    }
    if (runs.at(-1)?.whole && runs.at(-1)?.neighbours === 2) break;
  }
  return runs;
}

/** Best first: more text and more neighbours, then lines that the diff shows as changed, then the nearer one. */
function ranked(sheet: RewindableFile, { span, removed }: Pattern, runs: readonly MatchedRun[]): MatchedRun[] {
  const isNew = (run: MatchedRun): boolean =>
    run.steps.length === 0
      ? sheet.blockRemoving(run.start, removed) !== undefined
      : run.steps.some(({ start }) => sheet.cells[start]?.changed || sheet.cells[start]?.restored);
  return runs
    .map((run) => ({
      run,
      score: run.weight + run.steps.length + RUN_WEIGHT * run.neighbours,
      isNew: Number(isNew(run)),
      distance: Math.abs(run.start - (run.steps[0]?.from ?? 0) - (span.line - 1)),
    }))
    .sort((a, b) => b.score - a.score || b.isNew - a.isNew || a.distance - b.distance)
    .map(({ run }) => run);
}

/** Where a span that only removes lines took them out. */
function findRemoval(sheet: RewindableFile, pattern: Pattern, places: ReadonlyMap<string, number[]>): MatchedRun[] {
  const { span, removed } = pattern;
  const weight = totalWeight(removed);
  const runs = [...anchoredPlaces(pattern, places), sheet.cells.length].flatMap((start): MatchedRun[] => {
    const neighbours =
      Number(sheet.hasNeighbour(start - 1, span.before, -1)) + Number(sheet.hasNeighbour(start, span.after, 1));
    // With one neighbour gone, a person may have rewritten the lines instead; then the diff would add some here.
    const block = neighbours === 1 ? sheet.blockRemoving(start, removed) : undefined;
    const shown = block && weight >= (block.newStart === block.newEnd ? RUN_WEIGHT : LONG_RUN_WEIGHT);
    return neighbours === 2 || shown ? [{ steps: [], start, weight, neighbours, whole: true }] : [];
  });
  return ranked(sheet, pattern, runs).slice(0, 1);
}

/**
 * Where a span's lines are on the sheet, as runs that share no line. `places` is `sheet.find` for its fingerprints,
 * `counts` says which runs are strong enough, and `used` gathers the cells of all the spans of one entry.
 */
export function findRuns(
  sheet: RewindableFile,
  pattern: Pattern,
  places: ReadonlyMap<string, number[]>,
  { counts, used }: { counts: (run: MatchedRun) => boolean; used: Set<number> },
): MatchedRun[] {
  if (pattern.added.length === 0) return findRemoval(sheet, pattern, places);
  const chosen: MatchedRun[] = [];
  const placed = new Set<number>();
  for (const candidate of ranked(sheet, pattern, candidateRuns(sheet, pattern, places))) {
    const free = candidate.steps.filter((step) => !placed.has(step.from) && !used.has(step.start));
    const run = free.length === candidate.steps.length ? candidate : runOf(sheet, pattern, free);
    if (!run || !counts(run) || !fitsWith(run, chosen, pattern)) continue;
    chosen.push(run);
    for (const step of run.steps) {
      for (let index = step.from; index < step.to; index++) placed.add(index);
      for (let index = step.start; index < step.end; index++) used.add(index);
    }
  }
  return chosen.sort((a, b) => a.start - b.start);
}

/** A short run belongs with the others only if it is in order with them, and not far off. */
function fitsWith(run: MatchedRun, chosen: readonly MatchedRun[], { added }: Pattern): boolean {
  const from = (other: MatchedRun): number => other.steps[0]?.from ?? 0;
  const inOrder = chosen.every((other) => from(other) < from(run) === other.start < run.start);
  const near = chosen.some((other) => Math.abs(other.start - run.start) <= 2 * added.length + 50);
  return chosen.length === 0 || run.weight >= LONG_RUN_WEIGHT || (inOrder && (near || run.neighbours > 0));
}
