import { changedLines, oldLineOf, type Block } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { normalizeLine } from "./fingerprint.js";
import { linesAbove, meaningChanged } from "./layout.js";
import { RUN_WEIGHT } from "./runs.js";
import { importSection } from "./shared-text.js";

/** For a line that a diff only laid out anew, the old line where its text began. */
function lineBeforeFormatting({ blocks, oldLines, newLines }: FileDiff, position: number): number | null {
  const block = blocks.find(({ newStart, newEnd }) => newStart <= position && position < newEnd);
  if (!block) return null;
  const [removed, added] = [
    oldLines.slice(block.oldStart, block.oldEnd).map(normalizeLine),
    newLines.slice(block.newStart, block.newEnd).map(normalizeLine),
  ];
  const key = added[position - block.newStart] ?? "";
  if (removed.length === 0 || removed.join("") !== added.join("")) {
    const isOnlyOne = key !== "" && removed.includes(key) && removed.indexOf(key) === removed.lastIndexOf(key);
    return isOnlyOne ? block.oldStart + removed.indexOf(key) : null;
  }
  // A line with only a bracket on it goes with the text before it.
  let offset = Math.max(added.slice(0, position - block.newStart).join("").length - (key === "" ? 1 : 0), 0);
  const index = removed.findIndex(({ length }) => (offset -= length) < 0);
  return block.oldStart + Math.max(index, 0);
}

/** The one line that the diff removes and that has the text of the added line at `position`. */
function lineBeforeMoving({ blocks, oldLines, newLines }: FileDiff, position: number): number | null {
  const text = newLines[position]?.trim();
  const [only, ...others] = changedLines(blocks, "old").filter((line) => oldLines[line]?.trim() === text);
  return only !== undefined && others.length === 0 && text !== "" ? only : null;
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

const importsByFile = new WeakMap<FileDiff, Set<number>>();

/** The line of the old side that has the text of the new side's line at `position`, if there is one. */
export function olderLine(file: FileDiff, position: number): OlderLine | null {
  const { path, blocks, oldLines, newLines } = file;
  const kept = oldLineOf(blocks, position);
  if (kept !== null) return { position: kept, how: "kept" };
  const key = normalizeLine(newLines[position] ?? "");
  const formatted = lineBeforeFormatting(file, position);
  if (formatted !== null) {
    const isEdited =
      normalizeLine(oldLines[formatted] ?? "") === key &&
      meaningChanged(path, linesAbove(oldLines, formatted), newLines, position);
    return { position: formatted, how: isEdited ? "edited" : "formatted" };
  }
  const moved = lineBeforeMoving(file, position);
  if (moved === null) return null;
  const imports = importsByFile.get(file) ?? importSection(newLines);
  importsByFile.set(file, imports);
  if (imports.has(position)) return { position: moved, how: "sorted" };
  return key.length >= RUN_WEIGHT
    ? { position: moved, how: isMove(file, moved, position) ? "moved" : "repeated" }
    : null;
}
