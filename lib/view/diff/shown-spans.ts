// Which lines of a file are shown with some of its hunks. A hunk is shown inside its function, so that no line stands
// without its `if`. Of a long function, the first line and the line that opens the hunk's block are shown.
import type { DiffLine, Hunk } from "../../change/changed-file.js";
import { isChanged } from "../../change/piece-index.js";
import { linesOf, type Listing } from "./listing.js";
import type { Positions } from "./protocol.js";

const CONTEXT = 3;
const MAX_FUNCTION_LINES = 60;
/** How far above a hunk the line that opens its block is looked for. */
const MAX_BLOCK_LINES = 15;
/** Fewer lines than this take no more room than the bar that would hide them. */
const MIN_GAP_LINES = 4;

/** The innermost function or class that holds a changed line. */
function scopeAround(listing: Listing, position: number): Positions[] {
  const line = listing.lineAt(position);
  const side = line?.kind === "removed" ? "old" : "new";
  const number = line?.[side] ?? 0;
  const scope = listing.file.scopes?.[side].findLast(({ start, end }) => start <= number && number <= end);
  const from = scope && listing.positionOf(side, scope.start);
  if (!scope || from === undefined) return [];
  const last = scope.end - scope.start < MAX_FUNCTION_LINES ? listing.positionOf(side, scope.end) : from;
  return [[from, (last ?? from) + 1]];
}

/** From the nearest line above that is indented less. */
function blockAbove(listing: Listing, position: number): Positions[] {
  const indentAt = (at: number): number => listing.lineAt(at)?.text.search(/\S/) ?? -1;
  const own = indentAt(position);
  for (let at = position - 1; own > 0 && at >= position - MAX_BLOCK_LINES; at--) {
    if (indentAt(at) >= 0 && indentAt(at) < own) return [[at, position]];
  }
  return [];
}

function spansAround(listing: Listing, hunk: Hunk): Positions[] {
  const span = listing.spanOf(hunk);
  if (!listing.isComplete) return [span];
  const lines = linesOf(hunk);
  const isWritten = (line: DiffLine): boolean => isChanged(line) && line.text.trim() !== "";
  const [first, last] = [lines.findIndex(isWritten), lines.findLastIndex(isWritten)];
  const at = (index: number): number => span[0] + Math.max(index, 0);
  // Two hunks that are close share the lines between them, so a hunk's own context may be short.
  const context: Positions = [
    at(lines.findIndex(isChanged)) - CONTEXT,
    at(lines.findLastIndex(isChanged)) + 1 + CONTEXT,
  ];
  if (first < 0) return [span, context];
  return [
    span,
    context,
    ...scopeAround(listing, at(first)),
    ...scopeAround(listing, at(last)),
    ...blockAbove(listing, at(first)),
  ];
}

/** Sorts spans, and joins those that touch or nearly do. */
export function joinSpans(listing: Listing, spans: readonly Positions[]): Positions[] {
  const { length, isComplete } = listing;
  const minGap = isComplete ? MIN_GAP_LINES : 1;
  const joined: Positions[] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const [from, to] = [start < minGap ? 0 : start, length - end < minGap ? length : end];
    const last = joined.at(-1);
    if (last && from - last[1] < minGap) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  return joined;
}

export function shownSpans(listing: Listing, hunks: readonly Hunk[]): Positions[] {
  return joinSpans(
    listing,
    hunks.flatMap((hunk) => spansAround(listing, hunk)),
  );
}

/** What lies before, between and after `shown`. */
export function gapsBetween({ length }: Listing, shown: readonly Positions[]): Positions[] {
  const gaps = [...shown, [length, length]].map(([from = 0], index): Positions => [shown[index - 1]?.[1] ?? 0, from]);
  return gaps.filter(([from, to]) => from < to);
}

export function holds(spans: readonly Positions[], position: number): boolean {
  return spans.some(([from, to]) => from <= position && position < to);
}
