import { changedLines, oldLineOf, type Block } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { range } from "../../support/collections.js";
import { normalizeLine } from "./fingerprint.js";
import { linesAbove, meaningChanged } from "./layout.js";
import { RUN_WEIGHT } from "./runs.js";
import { importSection } from "./shared-text.js";

/** By text, the position that has it, or null if several do. */
function onlyPositions(positions: readonly number[], textAt: (position: number) => string): Map<string, number | null> {
  const found = new Map<string, number | null>();
  for (const position of positions) {
    const text = textAt(position);
    if (text !== "") found.set(text, found.has(text) ? null : position);
  }
  return found;
}

/** For each added line of a block, the old line where its text began, if the block only lays that out anew. */
function linesBeforeFormatting({ oldLines, newLines }: FileDiff, block: Block): (number | null)[] {
  const removed = oldLines.slice(block.oldStart, block.oldEnd).map(normalizeLine);
  const added = removed.length > 0 ? newLines.slice(block.newStart, block.newEnd).map(normalizeLine) : [];
  if (removed.join("") !== added.join("")) {
    const only = onlyPositions(range(block.oldStart, block.oldEnd), (at) => removed[at - block.oldStart] ?? "");
    return added.map((text) => only.get(text) ?? null);
  }
  let [start, index, removedEnd] = [0, 0, removed[0]?.length ?? 0];
  return added.map(({ length }) => {
    // A line with only a bracket on it goes with the text before it.
    const offset = length === 0 ? Math.max(start - 1, 0) : start;
    while (removedEnd <= offset && index < removed.length) removedEnd += removed[++index]?.length ?? 0;
    start += length;
    return block.oldStart + (index < removed.length ? index : 0);
  });
}

/** What is worked out once for a diff, since callers ask about each of its lines. */
interface DiffIndex {
  formatted: Map<Block, (number | null)[]>;
  removedOnce?: Map<string, number | null>;
  imports?: Set<number>;
}

const indexes = new WeakMap<FileDiff, DiffIndex>();

function lineBeforeFormatting(file: FileDiff, { formatted }: DiffIndex, position: number): number | null {
  const block = file.blocks.find(({ newEnd }) => position < newEnd);
  if (!block) return null;
  const lines = formatted.get(block) ?? linesBeforeFormatting(file, block);
  formatted.set(block, lines);
  return lines[position - block.newStart] ?? null;
}

/** The one line that the diff removes and that has the text of the added line at `position`. */
function lineBeforeMoving({ blocks, oldLines, newLines }: FileDiff, index: DiffIndex, position: number): number | null {
  index.removedOnce ??= onlyPositions(changedLines(blocks, "old"), (line) => oldLines[line]?.trim() ?? "");
  return index.removedOnce.get(newLines[position]?.trim() ?? "") ?? null;
}

/** One line that goes with the code around it, and comes back amid other new code, may have been written afresh. */
function isMove({ blocks, oldLines, newLines }: FileDiff, from: number, to: number): boolean {
  const takesNeighbour = [-1, 1].some((step) => oldLines[from + step]?.trim() === newLines[to + step]?.trim());
  const isAlone = ({ oldStart, oldEnd, newStart, newEnd }: Block): boolean =>
    (oldStart === from && oldEnd === from + 1) || (newStart === to && newEnd === to + 1);
  return takesNeighbour || blocks.some(isAlone);
}

/** What a diff did to an old line to make a new one. `edited` and `repeated` make it another line. */
export interface OlderLine {
  position: number;
  how: "kept" | "formatted" | "sorted" | "moved" | "edited" | "repeated";
}

/** The line of the old side that has the text of the new side's line at `position`, if there is one. */
export function olderLine(file: FileDiff, position: number): OlderLine | null {
  const { path, blocks, oldLines, newLines } = file;
  const kept = oldLineOf(blocks, position);
  if (kept !== null) return { position: kept, how: "kept" };
  const key = normalizeLine(newLines[position] ?? "");
  const index: DiffIndex = indexes.get(file) ?? { formatted: new Map() };
  indexes.set(file, index);
  const formatted = lineBeforeFormatting(file, index, position);
  if (formatted !== null) {
    const isEdited =
      normalizeLine(oldLines[formatted] ?? "") === key &&
      meaningChanged(path, linesAbove(oldLines, formatted), newLines, position);
    return { position: formatted, how: isEdited ? "edited" : "formatted" };
  }
  const moved = lineBeforeMoving(file, index, position);
  if (moved === null) return null;
  if ((index.imports ??= importSection(newLines)).has(position)) return { position: moved, how: "sorted" };
  return key.length >= RUN_WEIGHT
    ? { position: moved, how: isMove(file, moved, position) ? "moved" : "repeated" }
    : null;
}
