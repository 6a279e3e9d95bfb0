import { sum } from "../../support/collections.js";
import type { Entry } from "../store/entry.js";
import { totalWeight } from "./fingerprint.js";
import { isInRegion, withShortLines } from "./region.js";
import type { RewindableFile } from "./rewindable-file.js";
import { findRuns, LONG_RUN_WEIGHT, patternOf, RUN_WEIGHT, type MatchedRun, type SpanPattern } from "./runs.js";

/**
 * How likely an entry's lines are to be in the diff. The likelier they are, the less evidence a match needs.
 * - `doubtful`: the entry is from a commit that may be unrelated.
 * - `elsewhere`: it is pending in another work tree, from which the file may have been copied.
 * - `pending`: it is not committed, and may have been abandoned.
 * - `noted`: it was committed once.
 * - `confirmed`: it was found in the work tree, and the diff is a part of the work tree's changes.
 */
export type Certainty = "doubtful" | "elsewhere" | "pending" | "noted" | "confirmed";

export interface Candidate {
  entry: Entry;
  certainty: Certainty;
  /** Entries that describe the same state of their file share a layer, as those of one note do. */
  layer: string;
  movedTo?: MovedLines;
}

/** Where moves.ts has seen an entry's lines again, as positions in the new file. */
export interface MovedLines {
  /** The blocks that came from the entry's file, and the entry's own lines in them. */
  block: ReadonlySet<number>;
  evidence: ReadonlySet<number>;
  /** Work of its commit is back in the same file, so its other spans may be anywhere there. */
  isRestored: boolean;
}

export interface FoundSpan extends SpanPattern {
  /** Empty when the span was not found. */
  runs: MatchedRun[];
}

export interface FoundEntry {
  spans: FoundSpan[];
  /** Whether every line was found, with both neighbours of every span. */
  isExact: boolean;
  /** The rule that decided, for the debug trace. */
  rule: string;
}

/** Finds an entry in the file, and drops the matches that could be chance. docs/internals/matching.md has the rules. */
export function findEntry(file: RewindableFile, { entry, certainty, movedTo }: Candidate): FoundEntry {
  const patterns = entry.spans.map(patternOf);
  const positions = file.find(patterns.flatMap(({ span, added }) => [span.before, span.after].concat(added)));
  const used = new Set<number>();
  const spans = patterns.map((pattern): FoundSpan => {
    const isStrongEnough = (run: MatchedRun): boolean =>
      movedTo
        ? isMovedThere(file, run, movedTo)
        : run.weight >= RUN_WEIGHT ||
          (run.isComplete && run.neighbours === 2) ||
          (run.isComplete && run.neighbours === 1 && file.blockRemoving(run.start, pattern.removed) !== undefined) ||
          (certainty === "confirmed" && run.neighbours > 0 && run.weight > 0);
    const runs = findRuns(file, pattern, positions, { isStrongEnough, used, inAnyOrder: movedTo !== undefined });
    return { ...pattern, runs: movedTo ? runs.filter(isStrongEnough) : runs };
  });
  const isExact = spans.every(({ runs: [run] }) => run?.isComplete && run.neighbours === 2);
  const completed = (found: readonly FoundSpan[], rule: string): FoundEntry => ({
    spans: found.map((span) => ({ ...span, runs: withShortLines(file, span, span.runs, used) })),
    isExact,
    rule,
  });
  if (movedTo) return completed(spans, "only lines in the block that has moved count");
  if (isExact && certainty !== "doubtful")
    return { spans, isExact, rule: "every span is complete and between its neighbours" };
  const isLikely = certainty !== "doubtful" && certainty !== "elsewhere";
  if (isLikely && isMostlyThere(file, spans, certainty)) return completed(spans, "enough of the entry's text is there");

  // Only a part of the entry is there, as after later edits. Each run must then be convincing by itself.
  const isConvincing = (pattern: SpanPattern, run: MatchedRun): boolean => {
    const { span, added, removed } = pattern;
    const distinctive = run.alignments.filter(
      (alignment) => alignment.weight >= RUN_WEIGHT && (positions.get(added[alignment.from] ?? "")?.length ?? 0) <= 1,
    );
    const weight = added.length > 0 ? sum(distinctive, (alignment) => alignment.weight) : totalWeight(removed);
    if (run.isComplete && run.neighbours === 2) {
      const isNew = run.weight > 0 && file.linesIn(run).every(({ changed }) => changed);
      return (
        weight >= RUN_WEIGHT || (isLikely && isNew && run.weight + totalWeight([span.before, span.after]) >= RUN_WEIGHT)
      );
    }
    if (!isLikely) return false;
    if (added.length === 0) return run.neighbours > 0 && weight >= LONG_RUN_WEIGHT;
    const own = file.linesIn({ alignments: distinctive }).filter((line) => !file.isBoilerplate(line));
    if (run.neighbours > 0 && weight >= LONG_RUN_WEIGHT) return own.length > 0;
    return own.some(({ changed, restored }) => changed || restored) && isInRegion(file, pattern, run);
  };
  const kept = spans.map((span) => ({ ...span, runs: span.runs.filter((run) => isConvincing(span, run)) }));
  return completed(kept, "only distinctive runs near a recorded neighbour count");
}

function isMovedThere(file: RewindableFile, run: MatchedRun, { block, evidence, isRestored }: MovedLines): boolean {
  if (run.isComplete && run.neighbours === 2 && (isRestored || block.has(file.lineAt(run.start)))) return true;
  return file
    .linesIn(run)
    .some(({ at, restored }) => (restored ? run.neighbours > 0 && block.has(at) : evidence.has(at)));
}

function isMostlyThere(file: RewindableFile, spans: readonly FoundSpan[], certainty: Certainty): boolean {
  const runs = spans.flatMap((span) => span.runs);
  const matched = sum(runs, (run) => run.weight);
  const total = sum(spans, ({ added, removed }) => totalWeight(added.length > 0 ? added : removed));
  // A person's file may open with the same licence and imports as an abandoned draft of it.
  const isShared = (run: MatchedRun): boolean =>
    run.alignments.length > 0 && file.linesIn(run).every((line) => line.blank || file.isBoilerplate(line));
  if (matched < total && certainty === "pending" && runs.every(isShared)) return false;
  const neighbours = runs.reduce((most, run) => Math.max(most, run.neighbours), 0);
  if (neighbours === 0) return matched >= 0.9 * total && matched >= LONG_RUN_WEIGHT;
  if (certainty === "confirmed") return true;
  return matched >= total * (certainty === "noted" || neighbours === 2 ? 1 / 2 : 2 / 3);
}

/** Whether the new file still has the lines that a span was to replace, as when the edit was stashed. */
export function isUnapplied(file: RewindableFile, { span, removed }: SpanPattern): boolean {
  const lines = ["", ...file.original.map((line) => line.fingerprint), ""];
  const wanted = [span.before, ...removed, span.after];
  return lines.some((_, start) => wanted.every((fingerprint, offset) => lines[start + offset] === fingerprint));
}
