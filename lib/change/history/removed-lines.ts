import type { Block } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { normalizeLine } from "../../intent/match/fingerprint.js";
import { range } from "../../support/collections.js";

type Sides = Pick<FileDiff, "oldLines" | "newLines" | "blocks">;

/** A statement is not expected to be wrapped over more lines than this. */
const MAX_WRAPPED_LINES = 40;

const textsOf = (lines: readonly string[], start: number, end: number): string[] =>
  lines.slice(start, end).map(normalizeLine);

/** Which of a block's removed lines are, alone or joined, the very text of some of its added lines. */
function rewrappedLines({ oldLines, newLines }: Sides, block: Block): Set<number> {
  const removed = textsOf(oldLines, block.oldStart, block.oldEnd);
  const added = textsOf(newLines, block.newStart, block.newEnd);
  const [stream, edges] = [added.join(""), new Set([0])];
  added.reduce((offset, { length }) => (edges.add(offset + length), offset + length), 0);
  const found = new Set<number>();
  for (const [first, text] of removed.entries()) {
    let at = text === "" ? -1 : stream.indexOf(text);
    while (at > 0 && !edges.has(at)) at = stream.indexOf(text, at + 1);
    for (let last = first; at >= 0 && last < first + MAX_WRAPPED_LINES; last++) {
      const next = removed[last];
      if (next === undefined || !stream.startsWith(next, at)) break;
      at += next.length;
      if (edges.has(at)) for (const index of range(first, last + 1)) found.add(block.oldStart + index);
    }
  }
  return found;
}

export function removesLines({ blocks }: Sides): boolean {
  return blocks.some(({ oldStart, oldEnd }) => oldStart < oldEnd);
}

/**
 * For each file, the positions of the lines that a change removes or rewrites. That leaves out lines that it moves,
 * also to another file, lines that it only lays out anew, and lines with no word in them.
 */
export function removedLines(files: readonly Sides[]): number[][] {
  const unclaimed = new Map<string, number>();
  for (const { newLines, blocks } of files)
    for (const text of blocks.flatMap(({ newStart, newEnd }) => textsOf(newLines, newStart, newEnd)))
      unclaimed.set(text, (unclaimed.get(text) ?? 0) + 1);
  const isMoved = (text: string): boolean => {
    const count = unclaimed.get(text) ?? 0;
    unclaimed.set(text, count - 1);
    return count > 0;
  };
  return files.map((file) =>
    file.blocks.flatMap((block) => {
      const gone = range(block.oldStart, block.oldEnd).filter((position) => {
        const text = normalizeLine(file.oldLines[position] ?? "");
        return /[^\0-/:-@[-`{-~]/.test(text) && !isMoved(text);
      });
      const rewrapped = gone.length > 0 ? rewrappedLines(file, block) : null;
      return gone.filter((position) => !rewrapped?.has(position));
    }),
  );
}
