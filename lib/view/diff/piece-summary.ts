import type { Change, CodePlace, Piece } from "../../change/change.js";
import { unique } from "../../support/collections.js";
import { pluralize } from "../../support/text.js";

/** What a view says of some pieces of one file. */
export interface PieceSummary {
  /** Set when all are tests, moved code or changes of layout. */
  label: string | null;
  /** A page shows the label and the tests' names, and the lines on request. */
  isCollapsed: boolean;
  tests: string[];
  /** Each reads as its text and then its place, as in "Lines 4–20 moved from" and "old.ts:31". */
  moves: { text: string; place: CodePlace }[];
}

function labelOf(pieces: readonly Piece[], tests: readonly string[]): string | null {
  const kinds = new Set(pieces.map(({ kind }) => kind));
  if (kinds.size === 0 || kinds.has(undefined)) return null;
  if (kinds.has("tests"))
    return kinds.size > 1 ? null : tests.length > 0 ? pluralize(tests.length, "test") : "Test code";
  return kinds.has("moved") ? "Moved code" : "Layout only";
}

export function summarizePieces(pieces: readonly Piece[], change: Pick<Change, "line_counts">): PieceSummary {
  const tests = unique(pieces.flatMap((piece) => piece.tests ?? []));
  const label = labelOf(pieces, tests);
  const moves = pieces
    .flatMap((piece) => piece.moves ?? [])
    .map(({ side, start, end, other }) => ({
      text: side === "old" ? `Old lines ${start}–${end} moved to` : `Lines ${start}–${end} moved from`,
      place: other,
    }));
  // Where a change has no other code, these lines are what there is to read.
  return { label, isCollapsed: label !== null && change.line_counts.code > 0, tests, moves };
}
