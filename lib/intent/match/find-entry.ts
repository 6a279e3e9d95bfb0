import { sum } from "../../support/collections.js";
import type { Entry } from "../store/entry.js";
import { totalWeight } from "./fingerprint.js";
import type { RewindableFile } from "./rewindable-file.js";
import { findRuns, LONG_RUN_WEIGHT, patternOf, RUN_WEIGHT, type MatchedRun, type SpanPattern } from "./runs.js";

/**
 * How likely an entry's lines are to be in the diff. The likelier they are, the less evidence a match needs.
 * - `doubtful`: the entry is from a commit that may be unrelated.
 * - `pending`: it is not committed, and may have been abandoned.
 * - `noted`: it was committed once.
 * - `confirmed`: it was found in the work tree, and the diff is a part of the work tree's changes.
 */
export type Certainty = "doubtful" | "pending" | "noted" | "confirmed";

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
export function findEntry(file: RewindableFile, entry: Entry, certainty: Certainty): FoundEntry {
  const patterns = entry.spans.map(patternOf);
  const positions = file.find(patterns.flatMap(({ span, added }) => [span.before, span.after].concat(added)));
  const used = new Set<number>();
  const spans = patterns.map((pattern): FoundSpan => {
    const isStrongEnough = (run: MatchedRun): boolean =>
      run.weight >= RUN_WEIGHT ||
      (run.isComplete && run.neighbours === 2) ||
      (run.isComplete && run.neighbours === 1 && file.blockRemoving(run.start, pattern.removed) !== undefined) ||
      (certainty === "confirmed" && run.neighbours > 0 && run.weight > 0);
    return { ...pattern, runs: findRuns(file, pattern, positions, { isStrongEnough, used }) };
  });
  const isExact = spans.every(({ runs: [run] }) => run?.isComplete && run.neighbours === 2);
  if (certainty !== "doubtful") {
    if (isExact) return { spans, isExact, rule: "every span is complete and between its neighbours" };
    if (isMostlyThere(spans, certainty)) return { spans, isExact, rule: "enough of the entry's text is there" };
  }

  // Only a part of the entry is there, as in a partial commit. Each run must then be convincing by itself.
  const isConvincing = ({ added, removed }: SpanPattern, run: MatchedRun): boolean => {
    const distinctive = run.alignments.filter(
      (alignment) => alignment.weight >= RUN_WEIGHT && (positions.get(added[alignment.from] ?? "")?.length ?? 0) <= 1,
    );
    const weight = added.length > 0 ? sum(distinctive, (alignment) => alignment.weight) : totalWeight(removed);
    if (run.isComplete && run.neighbours === 2) return weight >= RUN_WEIGHT;
    return certainty !== "doubtful" && run.neighbours > 0 && weight >= LONG_RUN_WEIGHT;
  };
  const kept = spans.map((span) => ({ ...span, runs: span.runs.filter((run) => isConvincing(span, run)) }));
  return { spans: kept, isExact, rule: "only distinctive runs beside a recorded neighbour count" };
}

function isMostlyThere(spans: readonly FoundSpan[], certainty: Certainty): boolean {
  const runs = spans.flatMap((span) => span.runs);
  const matched = sum(runs, (run) => run.weight);
  const total = sum(spans, ({ added, removed }) => totalWeight(added.length > 0 ? added : removed));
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
