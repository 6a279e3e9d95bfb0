import { diffLines, oldLineOf } from "../../diff/blocks.js";
import { range } from "../../support/collections.js";
import { EDGE, TELLING_WEIGHT, weightOf } from "./fingerprint.js";
import type { RewindableFile } from "./rewindable-file.js";
import { type Line } from "./rewindable-file.js";
import type { AlignedLines, MatchedRun, SpanPattern } from "./runs.js";

// A span's region is what now lies between its two neighbours. Later edits may have rewritten most of it.

/** How many lines may have been inserted between a span's lines and its neighbour. */
const MAX_INSERTED = 400;

/**
 * The index of a neighbour, looked for from `index` outwards. The search ends at the first telling line that the diff
 * shows as unchanged, since that was there before the span.
 */
function findNeighbour(file: RewindableFile, index: number, fingerprint: string, direction: -1 | 1): number | null {
  let nearest: number | null = null;
  for (let at = index; Math.abs(at - index) <= MAX_INSERTED; at += direction) {
    const line = file.lines[at];
    const isOld = !line?.changed && !line?.restored;
    if (file.hasNeighbour(at, fingerprint, direction)) {
      // A new `}` on the way is more likely one of the inserted lines.
      if (isOld || weightOf(fingerprint) >= TELLING_WEIGHT) return at;
      nearest ??= at;
    }
    if (!line || (isOld && weightOf(line.fingerprint) >= TELLING_WEIGHT)) break;
  }
  return nearest;
}

/** Whether a run is in its span's region. A neighbour such as `}` is everywhere, so that takes both. */
export function isInRegion(file: RewindableFile, { span }: SpanPattern, run: MatchedRun): boolean {
  const found = [
    ...(findNeighbour(file, run.start - 1, span.before, -1) === null ? [] : [span.before]),
    ...(findNeighbour(file, run.alignments.at(-1)?.end ?? run.start, span.after, 1) === null ? [] : [span.after]),
  ];
  return found.length === 2 || found.some((one) => one === EDGE || weightOf(one) >= TELLING_WEIGHT);
}

/** Pairs the recorded lines from `from` up to `to` with what is left of them from `start` up to `end` in the file. */
function alignGap(
  file: RewindableFile,
  added: readonly string[],
  { from, to, start, end }: Omit<AlignedLines, "weight">,
  used: ReadonlySet<number>,
): AlignedLines[] {
  const isFree = (line: Line, index: number): boolean =>
    !line.matched && !used.has(index) && (line.changed || line.restored !== null);
  const present = file.lines
    .slice(start, end)
    .map((line, offset) => (isFree(line, start + offset) ? line.fingerprint : ""));
  const blocks = diffLines(added.slice(from, to), present);
  const onlyInserts = blocks.every(({ oldStart, oldEnd }) => oldStart === oldEnd);
  return present.flatMap((fingerprint, offset) => {
    const old = oldLineOf(blocks, offset);
    const weight = weightOf(fingerprint);
    const isAtEdge = offset < (blocks[0]?.newStart ?? 0) || offset >= (blocks.at(-1)?.newEnd ?? 0);
    // Among rewritten lines, a `}` may as well be the new text's own.
    if (old === null || !(onlyInserts || isAtEdge || weight >= TELLING_WEIGHT)) return [];
    return [{ from: from + old, to: from + old + 1, start: start + offset, end: start + offset + 1, weight }];
  });
}

/** Adds the lines that are too short to be found alone, where they lie between `runs` and the span's neighbours. */
export function withShortLines(
  file: RewindableFile,
  { span, added }: SpanPattern,
  runs: MatchedRun[],
  used: ReadonlySet<number>,
): MatchedRun[] {
  const found = runs.flatMap(({ alignments }) => alignments);
  const [first, last] = [found[0], found.at(-1)];
  if (!first || !last || runs[0]?.isComplete) return runs;
  const above = findNeighbour(file, first.start - 1, span.before, -1);
  const below = findNeighbour(file, last.end, span.after, 1);
  const anchors = [
    ...(above === null ? [] : [{ from: -1, to: 0, start: above, end: above + 1 }]),
    ...found,
    ...(below === null ? [] : [{ from: added.length, to: added.length, start: below, end: below }]),
  ];
  const placed = new Set(found.flatMap(({ from, to }) => range(from, to)));
  const short = anchors.slice(1).flatMap((next, index) => {
    const gap = { from: anchors[index]?.to ?? 0, to: next.from, start: anchors[index]?.end ?? 0, end: next.start };
    return gap.from < gap.to && gap.start < gap.end ? alignGap(file, added, gap, used) : [];
  });
  const more = short
    .filter(({ from }) => !placed.has(from))
    .map((line) => ({ alignments: [line], start: line.start, weight: line.weight, neighbours: 0, isComplete: false }));
  return [...runs, ...more].sort((a, b) => a.start - b.start);
}
