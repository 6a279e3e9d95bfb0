import { diffArrays } from "diff/lib/diff/array.js";
import { range } from "../support/collections.js";

/** Old lines that new lines replace. Positions count from 0 and ends are exclusive; either range may be empty. */
export interface Block {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** Myers' algorithm is quadratic in the number of edits. Past this many, the whole range counts as replaced. */
const MAX_EDITS = 3000;

/** The changes that turn one list of lines into another. */
export function diffLines(before: readonly string[], after: readonly string[]): Block[] {
  const shortest = Math.min(before.length, after.length);
  let prefix = 0;
  while (prefix < shortest && before[prefix] === after[prefix]) prefix++;
  let suffix = 0;
  while (suffix < shortest - prefix && before[before.length - 1 - suffix] === after[after.length - 1 - suffix])
    suffix++;
  if (prefix === before.length && prefix === after.length) return [];

  const blocks: Block[] = [];
  let [oldStart, newStart] = [prefix, prefix];
  const oldMiddle = before.slice(prefix, before.length - suffix);
  const newMiddle = after.slice(prefix, after.length - suffix);
  const kept = commonLinePairs(oldMiddle, newMiddle);
  kept.push([oldMiddle.length, newMiddle.length]);
  for (const [oldIndex, newIndex] of kept) {
    const [oldEnd, newEnd] = [prefix + oldIndex, prefix + newIndex];
    if (oldEnd > oldStart || newEnd > newStart) blocks.push({ oldStart, oldEnd, newStart, newEnd });
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  }
  return slideBlocks(blocks, before, after);
}

/** The [old, new] positions of unchanged lines. Lines found on only one side are dropped first, for speed. */
function commonLinePairs(before: readonly string[], after: readonly string[]): [number, number][] {
  if (before.length === 0 || after.length === 0) return [];
  const shared = (lines: readonly string[], other: ReadonlySet<string>): number[] =>
    range(0, lines.length).filter((index) => other.has(lines[index] ?? ""));
  const oldShared = shared(before, new Set(after));
  if (oldShared.length === 0) return [];
  const newShared = shared(after, new Set(before));
  const parts = diffArrays(
    oldShared.map((index) => before[index]),
    newShared.map((index) => after[index]),
    { maxEditLength: MAX_EDITS },
  );
  const pairs: [number, number][] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    if (!added && !removed) {
      for (let step = 0; step < count; step++) pairs.push([oldShared[oldAt + step] ?? 0, newShared[newAt + step] ?? 0]);
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return pairs;
}

function shift(block: Block, by: number): void {
  block.oldStart += by;
  block.oldEnd += by;
  block.newStart += by;
  block.newEnd += by;
}

/**
 * Among repeated lines, an insertion or a removal fits in several places. This slides each one to merge with a
 * neighbouring block if it can, and otherwise to where it reads as a whole unit of code.
 */
function slideBlocks(blocks: readonly Block[], before: readonly string[], after: readonly string[]): Block[] {
  const result: Block[] = [];
  for (const [index, block] of blocks.entries()) {
    const previous = result.at(-1);
    const inserts = block.oldStart === block.oldEnd;
    if (inserts || block.newStart === block.newEnd) {
      const roomAbove = block.oldStart - (previous?.oldEnd ?? 0);
      const next = blocks[index + 1];
      const roomBelow = (next?.oldStart ?? before.length) - block.oldEnd;
      const [lines, start, end] = inserts
        ? [after, block.newStart, block.newEnd]
        : [before, block.oldStart, block.oldEnd];
      let [up, down] = [0, 0];
      while (up < roomAbove && lines[start - up - 1] === lines[end - up - 1]) up++;
      while (down < roomBelow && lines[start + down] === lines[end + down]) down++;
      if (previous && up === roomAbove) shift(block, -up);
      else if (next && down === roomBelow) shift(block, down);
      else shift(block, bestShift(lines, start, end, range(Math.max(-up, down - 100), down + 1)));
    }
    if (previous?.oldEnd === block.oldStart) Object.assign(previous, { oldEnd: block.oldEnd, newEnd: block.newEnd });
    else result.push(block);
  }
  return result;
}

/** Prefers block edges that follow a blank line and are least indented. A tie goes to the later position. */
function bestShift(lines: readonly string[], start: number, end: number, shifts: readonly number[]): number {
  const edgeCost = (at: number): number => {
    if (at === 0 || at === lines.length) return 0;
    const nextCodeLine = lines.slice(at, at + 5).find((line) => line.trim() !== "");
    const indentation = nextCodeLine?.search(/\S/) ?? 0;
    return indentation + (lines[at - 1]?.trim() === "" ? 0 : 1);
  };
  const cost = (by: number): number => edgeCost(start + by) + edgeCost(end + by);
  return shifts.reduce((best, by) => (cost(by) <= cost(best) ? by : best));
}

/** The positions of the added lines, or of the removed ones. */
export function changedLines(blocks: readonly Block[], side: "old" | "new"): number[] {
  return blocks.flatMap((block) => range(block[`${side}Start`], block[`${side}End`]));
}

/** Where an unchanged line of the new side is on the old side. Null for an added line. */
export function oldLineOf(blocks: readonly Block[], line: number): number | null {
  const block = blocks.findLast(({ newStart }) => newStart <= line);
  if (!block) return line;
  return line < block.newEnd ? null : line - block.newEnd + block.oldEnd;
}

/** git's diff may place an insertion elsewhere among repeated lines. This maps its added `line` onto `blocks`. */
export function alignAddedLine(blocks: readonly Block[], lines: readonly string[], line: number): number {
  if (oldLineOf(blocks, line) === null) return line;
  const above = blocks.findLast(({ newEnd }) => newEnd <= line);
  const below = blocks.find(({ newStart }) => newStart > line);
  for (const block of [above, below]) {
    const length = block ? block.newEnd - block.newStart : 0;
    if (!block || length === 0) continue;
    const [from, to, step] = block === above ? [block.newEnd, line + 1, -length] : [line, block.newStart, length];
    if (to - from <= length && range(from, to).every((at) => lines[at] === lines[at + step])) return line + step;
  }
  return line;
}
