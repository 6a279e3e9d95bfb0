import { changedLines, type Block } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { EDGE, fingerprintOf, fingerprintOfNormalized, normalizeLine, weightOf } from "./fingerprint.js";
import { boilerplateLines, importSection } from "./shared-text.js";

/** The entries that explain a line. */
export interface Attribution {
  /** One entry; or several file-level ones, which cannot be told apart. */
  ids: string[];
  /** Entries whose line this one replaced, the latest first. */
  earlier: string[];
  /** The line is no longer where it was written. */
  moved?: boolean;
}

/** A line that an entry removed, put back so that older entries find the file as they left it. */
interface RestoredLine {
  /** Shared by all the lines of one span. */
  removal: Removal;
  /** The positions in the new file of the lines that replaced it. */
  replacedBy: readonly number[];
  /** Whether the lines that replaced it are the same text, formatted differently. */
  formats: boolean;
}

export interface Removal {
  attribution: Attribution;
  /** The lines were removed between `from` and `to` in the new file. The diff may show that up to `reach` lines away. */
  from: number;
  to: number;
  reach: number;
}

export interface Line {
  fingerprint: string;
  /** Its position in the new file or, for a restored line, the position that it sits at. */
  at: number;
  /** The text after `normalizeLine`. It is null for a restored line, of which only the fingerprint is known. */
  normalized: string | null;
  blank: boolean;
  /** The diff shows it as added. */
  changed: boolean;
  /** An entry has matched this line, so no other entry can. */
  matched: boolean;
  restored: RestoredLine | null;
}

/** A neighbour lighter than this must match as a whole line. */
const REWRAPPED_NEIGHBOUR_WEIGHT = 8;

/** The new side of a file. The matcher undoes entries on it, newest first, so it goes back in time. */
export class RewindableFile {
  lines: Line[];
  /** The lines before anything was undone. */
  readonly original: readonly Line[];
  private boilerplate: Set<number> | undefined;
  private imports: Set<number> | undefined;
  private oldSide: { fingerprints: string[]; all: Set<string> } | undefined;
  private readonly removedByBlock = new Map<Block, Set<string>>();

  constructor(readonly diff: FileDiff) {
    const changed = new Set(changedLines(diff.blocks, "new"));
    this.original = this.lines = diff.newLines.map((text, at) => {
      const normalized = normalizeLine(text);
      const [fingerprint, blank] = [fingerprintOfNormalized(normalized), normalized === "" && text.trim() === ""];
      return { fingerprint, at, normalized, blank, changed: changed.has(at), matched: false, restored: null };
    });
  }

  isBoilerplate({ at, restored }: Line): boolean {
    return !restored && (this.boilerplate ??= boilerplateLines(this.diff.newLines)).has(at);
  }

  isAmongImports({ at }: Line): boolean {
    return (this.imports ??= importSection(this.diff.newLines)).has(at);
  }

  /** The fingerprints of the file before the diff. */
  get old(): { fingerprints: string[]; all: Set<string> } {
    if (!this.oldSide) {
      const fingerprints = this.diff.oldLines.map(fingerprintOf);
      this.oldSide = { fingerprints, all: new Set(fingerprints) };
    }
    return this.oldSide;
  }

  /** The lines that a run has matched. */
  linesIn(run: { alignments: readonly { start: number; end: number }[] }): Line[] {
    return run.alignments.flatMap(({ start, end }) => this.lines.slice(start, end));
  }

  /** The indexes at which each of `fingerprints` occurs. */
  find(fingerprints: Iterable<string>): Map<string, number[]> {
    const places = new Map<string, number[]>();
    for (const fingerprint of fingerprints) places.set(fingerprint, []);
    this.lines.forEach((line, index) => places.get(line.fingerprint)?.push(index));
    return places;
  }

  /** The position in the new file of the line at `index`, which may be one past the end. */
  lineAt(index: number): number {
    return this.lines[index]?.at ?? this.original.length;
  }

  /** Whether the line with `fingerprint` is at `index`. If it was re-wrapped, it ends (-1) or starts (1) there. */
  hasNeighbour(index: number, fingerprint: string, direction: -1 | 1): boolean {
    if (fingerprint === EDGE) return index === (direction < 0 ? -1 : this.lines.length);
    if (this.lines[index]?.fingerprint === fingerprint) return true;
    const weight = weightOf(fingerprint);
    if (weight < REWRAPPED_NEIGHBOUR_WEIGHT) return false;
    let stream = "";
    for (let at = index; stream.length < weight; at += direction) {
      const line = this.lines[at];
      if (!line || line.normalized === null || line.blank) return false;
      stream = direction < 0 ? line.normalized + stream : stream + line.normalized;
    }
    return fingerprintOfNormalized(direction < 0 ? stream.slice(-weight) : stream.slice(0, weight)) === fingerprint;
  }

  /** The diff's blocks that overlap or touch the lines from `from` up to `to`. */
  blocksNear(from: number, to: number): Block[] {
    const { blocks } = this.diff;
    let [low, high] = [0, blocks.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((blocks[middle]?.newEnd ?? 0) < from) low = middle + 1;
      else high = middle;
    }
    while ((blocks[high]?.newStart ?? Infinity) <= to) high++;
    return blocks.slice(low, high);
  }

  /** The diff's block at `index`, if that block removes all of `fingerprints`. */
  blockRemoving(index: number, fingerprints: readonly string[]): Block | undefined {
    if (fingerprints.length === 0) return undefined;
    return this.blocksNear(this.lineAt(index), this.lineAt(index)).find((block) => {
      const removed =
        this.removedByBlock.get(block) ??
        new Set(this.diff.oldLines.slice(block.oldStart, block.oldEnd).map(fingerprintOf));
      this.removedByBlock.set(block, removed);
      return fingerprints.every((fingerprint) => removed.has(fingerprint));
    });
  }

  /** Drops the matched lines, and puts each of `insertions` in front of the line at its index. */
  undo(insertions: ReadonlyMap<number, readonly Line[]>): void {
    const lines: Line[] = [];
    for (let index = 0; index <= this.lines.length; index++) {
      for (const restored of insertions.get(index) ?? []) lines.push(restored);
      const line = this.lines[index];
      if (line && !line.matched) lines.push(line);
    }
    this.lines = lines;
  }
}
