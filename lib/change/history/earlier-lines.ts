// Finds the removed line that an added line was made from. It tries, in this order:
//
// 1. the same text, moved with enough code around it, or in a line that is distinctive by itself;
// 2. a similar line in the same place, which may be a place that its neighbours were moved from;
// 3. a nearly equal, distinctive line anywhere in the change.
//
// Where two lines fit equally well, it finds none.
import { changedLines, oldLineOf } from "../../diff/blocks.js";
import { diffOfLines, type FileDiff } from "../../diff/files.js";
import { normalizeLine } from "../../intent/match/fingerprint.js";
import { RUN_WEIGHT } from "../../intent/match/runs.js";
import { importLines } from "../../intent/match/shared-text.js";
import { groupBy, range, unique } from "../../support/collections.js";
import { SAME_LINE, similarity, wordsOf, type LineWords } from "./line-similarity.js";

/** Code that turns up in another file must be this long to count as moved. */
const MOVED_WEIGHT = 2 * RUN_WEIGHT;
/** A shorter line can still be recognised, if no other line of either file has its text. */
const UNIQUE_WEIGHT = 12;
const NEIGHBOURS = 6;
/** A text or a word that more removed lines have says nothing of where a line came from. */
const MAX_CANDIDATES = 30;
/** In a larger block, a line is compared only with this many on each side of its place. */
const WINDOW = 100;
const MAX_LINES_APART = 2;
const NEARLY_EQUAL = 0.8;
const DISTINCTIVE_WORDS = 4;

/** A line on one side of a changed file. `position` counts from 0. */
interface Line {
  file: FileDiff;
  position: number;
  /** Normalised. */
  text: string;
  words?: LineWords;
}

export interface EarlierLine {
  path: string;
  position: number;
  text: string;
  /** The change surely only moved it, so it is the very same line. */
  isMoved: boolean;
}

/** The lines that one file's diff removes and adds, by position. */
type ChangedLines = Record<"old" | "new", Map<number, Line>>;

function changedLinesOf(file: FileDiff): ChangedLines {
  const on = (side: "old" | "new"): Map<number, Line> =>
    new Map(
      changedLines(file.blocks, side).map((position) => [
        position,
        { file, position, text: normalizeLine(file[`${side}Lines`][position] ?? "") },
      ]),
    );
  return { old: on("old"), new: on("new") };
}

/** The items with the highest score, if that reaches `least`. */
function bestOf<T>(items: readonly T[], scoreOf: (item: T) => number, least: number): T[] {
  const scores = items.map(scoreOf);
  const best = scores.reduce((most, score) => Math.max(most, score), least);
  return items.filter((_, index) => scores[index] === best);
}

const only = <T>(items: readonly T[]): T | undefined => (items.length === 1 ? items[0] : undefined);
const oldWords = (line: Line): LineWords => (line.words ??= wordsOf(line.file.oldLines[line.position] ?? ""));
const newWords = (line: Line): LineWords => (line.words ??= wordsOf(line.file.newLines[line.position] ?? ""));

function occursOnce(lines: readonly string[], position: number): boolean {
  const text = lines[position]?.trim();
  return lines.every((line, at) => at === position || line.trim() !== text);
}

export class EarlierLines {
  private readonly changed: Map<FileDiff, ChangedLines>;
  private readonly removedByText: Map<string, Line[]>;
  private readonly addedTexts: Set<string>;
  private readonly moves = new Map<Line, Line | undefined>();
  private readonly imports = new Map<FileDiff, Set<number>>();
  private removedByWord?: Map<string, { line: Line }[]>;

  constructor(files: readonly FileDiff[]) {
    this.changed = new Map(files.map((file) => [file, changedLinesOf(file)]));
    this.removedByText = groupBy(this.all("old"), ({ text }) => text);
    this.addedTexts = new Set(this.all("new").map(({ text }) => text));
  }

  /** For the added line at `position`. `least` is how similar a line in the same place must be. */
  of(file: FileDiff, position: number, least = SAME_LINE): EarlierLine | null {
    const line = this.changed.get(file)?.new.get(position);
    if (!line || this.removedByText.size === 0) return null;
    const beside = this.besideMovedNeighbours(line);
    const moved = this.movedFrom(line) ?? beside.find(({ from, isRun }) => isRun && from.text === line.text)?.from;
    const places = beside.map(({ from }) => from);
    const found = moved ?? this.rewrittenFrom(line, places, least) ?? this.sameTextAs(line) ?? this.nearlyEqualTo(line);
    if (!found) return null;
    const { path, oldPath, oldLines } = found.file;
    const text = oldLines[found.position] ?? "";
    return { path: oldPath ?? path, position: found.position, text, isMoved: found === moved };
  }

  private all(side: "old" | "new"): Line[] {
    return [...this.changed.values()].flatMap((lines) => [...lines[side].values()]);
  }

  private at({ file, position }: Line, side: "old" | "new", offset: number): Line | undefined {
    return this.changed.get(file)?.[side].get(position + offset);
  }

  /** Many files have the same imports, so they are no sign of a move. */
  private isImport({ file, position }: Line): boolean {
    const imports = this.imports.get(file) ?? importLines(file.newLines);
    this.imports.set(file, imports);
    return imports.has(position);
  }

  /** For two lines with the same text: the length of that, and of their neighbours that are equal too. */
  private weightAround(added: Line, removed: Line): number {
    let weight = this.isImport(added) ? 0 : added.text.length;
    for (const step of [-1, 1]) {
      for (let offset = step; Math.abs(offset) <= NEIGHBOURS; offset += step) {
        const next = this.at(added, "new", offset);
        if (!next) break;
        if (next.text === this.at(removed, "old", offset)?.text && !this.isImport(next)) weight += next.text.length;
      }
    }
    return weight;
  }

  private movedFrom(line: Line): Line | undefined {
    if (this.moves.has(line)) return this.moves.get(line);
    const same = this.removedByText.get(line.text) ?? [];
    const strength = (from: Line): number =>
      this.weightAround(line, from) / (from.file === line.file ? RUN_WEIGHT : MOVED_WEIGHT);
    const from = same.length > MAX_CANDIDATES ? undefined : only(bestOf(same, strength, 1));
    this.moves.set(line, from);
    return from;
  }

  /** Where the line would have been, had it moved with the nearest moved line above or below it. */
  private besideMovedNeighbours(line: Line): { from: Line; isRun: boolean }[] {
    return [-1, 1].flatMap((step) => {
      for (let offset = step; Math.abs(offset) <= NEIGHBOURS; offset += step) {
        const neighbour = this.at(line, "new", offset);
        if (!neighbour) break;
        const moved = this.movedFrom(neighbour);
        const from = moved && this.at(moved, "old", -offset);
        const isEqual = (apart: number): boolean =>
          this.at(line, "new", step * apart)?.text === (from && this.at(from, "old", step * apart))?.text;
        if (moved) return from ? { from, isRun: range(1, Math.abs(offset)).every(isEqual) } : [];
      }
      return [];
    });
  }

  /** The changed lines in an added line's place: its block, and those that only a bracket or two set apart from it. */
  private blockAround({ file, position }: Line): Record<"old" | "new", Line[]> {
    const at = file.blocks.findIndex(({ newEnd }) => position < newEnd);
    const block = file.blocks[at];
    if (!block) return { old: [], new: [] };
    const [above, below] = [file.blocks[at - 1], file.blocks[at + 1]];
    const first = above && block.newStart - above.newEnd <= MAX_LINES_APART ? above : block;
    const last = below && below.newStart - block.newEnd <= MAX_LINES_APART ? below : block;
    const share = (position - block.newStart) / (block.newEnd - block.newStart);
    const near = (side: "old" | "new"): Line[] => {
      const place = Math.round(block[`${side}Start`] + share * (block[`${side}End`] - block[`${side}Start`]));
      const positions = range(
        Math.max(first[`${side}Start`], place - WINDOW),
        Math.min(last[`${side}End`], place + WINDOW),
      );
      return positions.flatMap((one) => this.changed.get(file)?.[side].get(one) ?? []);
    };
    return { old: near("old"), new: near("new") };
  }

  /** Each of the two lines must be the other's best fit. Several that fit alike are paired in order. */
  private rewrittenFrom(line: Line, places: readonly Line[], least: number): Line | undefined {
    const block = this.blockAround(line);
    const removed = unique([...block.old, ...places]).filter((old) => old.text === line.text || !this.survives(old));
    const fits = bestOf(removed, (old) => similarity(oldWords(old), newWords(line)), least);
    const [first] = fits;
    const rivals = first ? bestOf(block.new, (added) => similarity(oldWords(first), newWords(added)), least) : [];
    if (rivals.includes(line) && rivals.length === fits.length) return fits[rivals.indexOf(line)];
    // A long line may have been cut into several, or the first of several joined with the rest.
    const isPiece = ({ text }: Line): boolean => text.length > line.text.length && text.includes(line.text);
    const isStart = ({ text }: Line): boolean => text.length >= UNIQUE_WEIGHT && line.text.startsWith(text);
    return line.text.length >= UNIQUE_WEIGHT
      ? (only(removed.filter(isPiece)) ?? only(removed.filter(isStart)))
      : undefined;
  }

  private survives({ text }: Line): boolean {
    return this.addedTexts.has(text);
  }

  private sameTextAs(line: Line): Line | undefined {
    const from = only(this.removedByText.get(line.text) ?? []);
    if (!from || line.text.length < UNIQUE_WEIGHT || (from.file !== line.file && this.isImport(line))) return undefined;
    return occursOnce(from.file.oldLines, from.position) && occursOnce(line.file.newLines, line.position)
      ? from
      : undefined;
  }

  private nearlyEqualTo(line: Line): Line | undefined {
    const words = newWords(line);
    if (words.weight < DISTINCTIVE_WORDS || this.isImport(line)) return undefined;
    this.removedByWord ??= groupBy(
      this.all("old").flatMap((old) =>
        this.survives(old) ? [] : unique(oldWords(old).words).map((word) => ({ word, line: old })),
      ),
      ({ word }) => word,
    );
    const lists = words.words.map((word) => this.removedByWord?.get(word) ?? []);
    const sharing = unique(lists.flatMap((list) => (list.length > MAX_CANDIDATES ? [] : list.map((one) => one.line))));
    const from = only(bestOf(sharing, (old) => similarity(oldWords(old), words), NEARLY_EQUAL));
    if (!from) return undefined;
    const rivals = [...(this.changed.get(line.file)?.new.values() ?? [])];
    const best = bestOf(rivals, (added) => similarity(oldWords(from), newWords(added)), NEARLY_EQUAL);
    return only(best) === line ? from : undefined;
  }
}

/** Maps a position in `newLines` to that of the same line in `oldLines`, or of the line that it was made from. */
export function earlierPositionFinder(
  oldLines: readonly string[],
  newLines: readonly string[],
): (position: number) => number | undefined {
  const diff = diffOfLines("", oldLines, newLines);
  let earlier: EarlierLines | undefined;
  return (position) =>
    oldLineOf(diff.blocks, position) ?? (earlier ??= new EarlierLines([diff])).of(diff, position)?.position;
}
