import { oldLineOf } from "../../diff/blocks.js";
import type { FoundSpan } from "./find-entry.js";
import { EDGE, unpack, weightOf } from "./fingerprint.js";
import { meaningChanged, type LinesAbove } from "./layout.js";
import type { RewindableFile } from "./rewindable-file.js";
import { type Line } from "./rewindable-file.js";
import { RUN_WEIGHT, type MatchedRun } from "./runs.js";

// Two lines with one fingerprint need not be the same line. These are the cases that the matcher can tell.

/** Each line of a span that matched one line of the file, with its index in the span. */
function linePairs(file: RewindableFile, { runs }: FoundSpan): { index: number; line: Line; run: MatchedRun }[] {
  return runs.flatMap((run) =>
    run.alignments.flatMap(({ from, to, start, end }) => {
      const line = file.lines[start];
      return line && to - from === 1 && end - start === 1 ? [{ index: from, line, run }] : [];
    }),
  );
}

/** The lines of a span whose indentation or parentheses were changed afterwards, so that they mean something else. */
export function linesWithNewMeaning(file: RewindableFile, found: FoundSpan): Set<Line> {
  const { span, added } = found;
  const { path, newLines } = file.diff;
  // Redaction may have changed the layout.
  if (span.layout?.length !== 2 * (added.length + 1) || span.redacted) return new Set();
  const [fingerprints, layouts] = [[span.before, ...added], unpack(span.layout, 2)];
  const hasNewMeaning = ({ index, line }: { index: number; line: Line }): boolean => {
    const recorded: LinesAbove = (distance) => {
      const [fingerprint, layout] = [fingerprints[index + 1 - distance], layouts[index + 1 - distance]];
      return fingerprint && layout ? { fingerprint, layout } : undefined;
    };
    return (
      file.original[line.at]?.fingerprint === line.fingerprint && meaningChanged(path, recorded, newLines, line.at)
    );
  };
  return new Set(
    linePairs(file, found)
      .filter(hasNewMeaning)
      .map(({ line }) => line),
  );
}

/**
 * The distinctive lines of a span that the diff shows as unchanged, only because the same text was removed nearby. A
 * line that an earlier commit took from this very span is told apart by the lines that were around it then.
 */
export function rewrittenLines(file: RewindableFile, found: FoundSpan): Line[] {
  const { span, added, removed } = found;
  const isRewritten = ({ index, line, run }: { index: number; line: Line; run: MatchedRun }): boolean => {
    if (line.changed || line.restored || weightOf(line.fingerprint) < RUN_WEIGHT) return false;
    if (span.rewritten) return true;
    // Where the rest of a span is missing, this line may be the span's neighbour.
    if (!run.isComplete && [span.before, span.after].includes(line.fingerprint)) return false;
    const { fingerprints } = file.old;
    const old = oldLineOf(file.diff.blocks, line.at) ?? 0;
    const [above, below] = [fingerprints[old - 1] ?? EDGE, fingerprints[old + 1] ?? EDGE];
    if (above === added[index - 1] || below === added[index + 1] || removed.includes(line.fingerprint)) return false;
    if (file.original.some((other) => other !== line && other.fingerprint === line.fingerprint)) return false;
    if (added.length > 1) return file.linesIn(run).some(({ changed, restored }) => changed || restored);
    return run.neighbours === 2 && (above !== span.before || below !== span.after);
  };
  return linePairs(file, found)
    .filter(isRewritten)
    .map(({ line }) => line);
}

/**
 * An insertion that ends in a copy of the line above it could as well have been made one line higher, and then the
 * other copy is the new one. Returns that last line where it is distinctive, and indentation does not settle it.
 */
export function doubtfulCopy(file: RewindableFile, found: FoundSpan): Line | undefined {
  const { span, added, removed } = found;
  const isAmbiguous = removed.length === 0 && added.length > 1 && added.at(-1) === span.before;
  if (!isAmbiguous || weightOf(span.before) < RUN_WEIGHT || !span.layout || span.layout[0] !== span.layout[2])
    return undefined;
  return linePairs(file, found).find(({ index }) => index === added.length - 1)?.line;
}
