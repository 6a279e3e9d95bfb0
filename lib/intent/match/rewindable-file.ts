import { changedLines, type Block } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { EDGE, normalizeLine, fingerprintOf, fingerprintOfNormalized, weightOf } from "./fingerprint.js";

/** Who explains a line. */
export interface Attribution {
  /** One entry; or several file-level ones, which cannot be told apart. */
  ids: string[];
  /** Entries whose line this one replaced, the latest first. */
  earlier: string[];
}

/** A line that an entry removed, put back so that older entries find the file as they left it. */
export interface Restored {
  /** Shared by all the lines of one span. */
  removal: Removal;
  /** The lines of the new file that stand in its place. */
  heirs: readonly number[];
  /** The heirs are the same text, laid out differently. */
  formats: boolean;
}

export interface Removal {
  claim: Attribution;
  /** Where it happened in the new file, and how far off the diff may show it. */
  from: number;
  to: number;
  reach: number;
}

export interface Cell {
  print: string;
  /** Its position in the new file or, for a restored line, the position that it sits at. */
  at: number;
  /** Null for a restored line, of which only the fingerprint is known. */
  key: string | null;
  blank: boolean;
  /** The diff shows it as added. */
  changed: boolean;
  /** An entry has been found here. */
  taken: boolean;
  restored: Restored | null;
}

/** A neighbour lighter than this must match as a whole line. */
const REWRAPPED_NEIGHBOUR_WEIGHT = 8;

/** The new side of a file. The matcher undoes entries on it, newest first, so it goes back in time. */
export class RewindableFile {
  cells: Cell[];
  /** The cells before anything was undone. */
  readonly original: readonly Cell[];
  private readonly removedByBlock = new Map<Block, Set<string>>();

  constructor(readonly file: FileDiff) {
    const changed = new Set(changedLines(file.blocks, "new"));
    this.original = this.cells = file.newLines.map((text, at) => {
      const key = normalizeLine(text);
      const blank = key === "" && text.trim() === "";
      return {
        print: fingerprintOfNormalized(key),
        at,
        key,
        blank,
        changed: changed.has(at),
        taken: false,
        restored: null,
      };
    });
  }

  /** Where each of `prints` occurs. */
  find(prints: Iterable<string>): Map<string, number[]> {
    const places = new Map<string, number[]>();
    for (const print of prints) places.set(print, []);
    this.cells.forEach((cell, index) => places.get(cell.print)?.push(index));
    return places;
  }

  /** The position in the new file of the cell at `index`, which may be one past the end. */
  lineAt(index: number): number {
    return this.cells[index]?.at ?? this.original.length;
  }

  /** Whether the line `print` is at `index`; or, wrapped anew, ends there (-1) or starts there (1). */
  hasNeighbour(index: number, print: string, direction: -1 | 1): boolean {
    if (print === EDGE) return index === (direction < 0 ? -1 : this.cells.length);
    if (this.cells[index]?.print === print) return true;
    const weight = weightOf(print);
    if (weight < REWRAPPED_NEIGHBOUR_WEIGHT) return false;
    let stream = "";
    for (let at = index; stream.length < weight; at += direction) {
      const cell = this.cells[at];
      if (!cell || cell.key === null || cell.blank) return false;
      stream = direction < 0 ? cell.key + stream : stream + cell.key;
    }
    return fingerprintOfNormalized(direction < 0 ? stream.slice(-weight) : stream.slice(0, weight)) === print;
  }

  /** The diff's blocks that overlap or touch the lines from `from` up to `to`. */
  blocksNear(from: number, to: number): Block[] {
    const { blocks } = this.file;
    let [low, high] = [0, blocks.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((blocks[middle]?.newEnd ?? 0) < from) low = middle + 1;
      else high = middle;
    }
    while ((blocks[high]?.newStart ?? Infinity) <= to) high++;
    return blocks.slice(low, high);
  }

  /** The block at the cell `index`, if it removes all of `prints`. */
  blockRemoving(index: number, prints: readonly string[]): Block | undefined {
    if (prints.length === 0) return undefined;
    return this.blocksNear(this.lineAt(index), this.lineAt(index)).find((block) => {
      const removed =
        this.removedByBlock.get(block) ??
        new Set(this.file.oldLines.slice(block.oldStart, block.oldEnd).map(fingerprintOf));
      this.removedByBlock.set(block, removed);
      return prints.every((print) => removed.has(print));
    });
  }

  /** Drops the taken cells, and puts `insertions` in front of the cells at their indexes. */
  undo(insertions: ReadonlyMap<number, readonly Cell[]>): void {
    const cells: Cell[] = [];
    for (let index = 0; index <= this.cells.length; index++) {
      for (const restored of insertions.get(index) ?? []) cells.push(restored);
      const cell = this.cells[index];
      if (cell && !cell.taken) cells.push(cell);
    }
    this.cells = cells;
  }
}
