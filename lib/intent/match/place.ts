import { sum } from "../../support/collections.js";
import type { Entry } from "../store/entry.js";
import { totalWeight } from "./fingerprint.js";
import { findRuns, LONG_RUN_WEIGHT, patternOf, RUN_WEIGHT, type Pattern, type MatchedRun } from "./runs.js";
import type { RewindableFile } from "./rewindable-file.js";

/**
 * How likely an entry's lines are to be in the diff. A `doubtful` one is from a commit that may have nothing to do with it;
 * a `pending` one may have been abandoned; a `noted` one was
 * committed once; a `confirmed` one is known to be in the work tree, of which the diff is a part.
 */
export type Standing = "doubtful" | "pending" | "noted" | "confirmed";

export interface PlacedSpan extends Pattern {
  /** Empty when the span was not found. */
  runs: MatchedRun[];
}

export interface Placement {
  spans: PlacedSpan[];
  /** Every line is there, between its neighbours. */
  perfect: boolean;
}

/** Finds an entry on the sheet, and keeps only what is too much to be chance. docs/internals/matching.md states the rules. */
export function placeEntry(sheet: RewindableFile, entry: Entry, standing: Standing): Placement {
  const patterns = entry.spans.map(patternOf);
  const places = sheet.find(patterns.flatMap(({ span, added }) => [span.before, span.after].concat(added)));
  const used = new Set<number>();
  const spans = patterns.map((pattern): PlacedSpan => {
    const counts = (run: MatchedRun): boolean =>
      run.weight >= RUN_WEIGHT ||
      (run.whole && run.neighbours === 2) ||
      (run.whole && run.neighbours === 1 && sheet.blockRemoving(run.start, pattern.removed) !== undefined) ||
      (standing === "confirmed" && run.neighbours > 0 && run.weight > 0);
    return { ...pattern, runs: findRuns(sheet, pattern, places, { counts, used }) };
  });
  const perfect = spans.every(({ runs: [run] }) => run?.whole && run.neighbours === 2);
  if (standing !== "doubtful" && (perfect || isMostlyThere(spans, standing))) return { spans, perfect };

  // Part of an entry, as in a partial commit, must speak for itself.
  const standsAlone = ({ added, removed }: Pattern, run: MatchedRun): boolean => {
    const distinctive = run.steps.filter(
      (step) => step.weight >= RUN_WEIGHT && (places.get(added[step.from] ?? "")?.length ?? 0) <= 1,
    );
    const weight = added.length > 0 ? sum(distinctive, (step) => step.weight) : totalWeight(removed);
    if (run.whole && run.neighbours === 2) return weight >= RUN_WEIGHT;
    return standing !== "doubtful" && run.neighbours > 0 && weight >= LONG_RUN_WEIGHT;
  };
  return {
    spans: spans.map((span) => ({ ...span, runs: span.runs.filter((run) => standsAlone(span, run)) })),
    perfect,
  };
}

function isMostlyThere(spans: readonly PlacedSpan[], standing: Standing): boolean {
  const runs = spans.flatMap((span) => span.runs);
  const matched = sum(runs, (run) => run.weight);
  const total = sum(spans, ({ added, removed }) => totalWeight(added.length > 0 ? added : removed));
  const neighbours = runs.reduce((most, run) => Math.max(most, run.neighbours), 0);
  if (neighbours === 0) return matched >= 0.9 * total && matched >= LONG_RUN_WEIGHT;
  if (standing === "confirmed") return true;
  return matched >= total * (standing === "noted" || neighbours === 2 ? 1 / 2 : 2 / 3);
}

/** Whether the new file still has the lines that a span was to replace, as when the edit was stashed. */
export function isUnapplied(sheet: RewindableFile, { span, removed }: Pattern): boolean {
  const lines = ["", ...sheet.original.map((cell) => cell.print), ""];
  const wanted = [span.before, ...removed, span.after];
  return lines.some((_, start) => wanted.every((print, offset) => lines[start + offset] === print));
}
