// Groups pieces by concern. Each starts as a group, and the two groups that are most alike on average merge until none
// are alike enough. A group that is too slight to stand alone then joins the one that is most like it.

import { posix } from "node:path";
import { isProse, isTest } from "../../diff/file-kinds.js";
import { groupBy, sum } from "../../support/collections.js";
import type { Piece } from "../change.js";
import { fileItemsOf, mergeByFolder } from "../outline/items.js";
import { pieceKey, type PieceIndex } from "../piece-index.js";
import { likenessMatrix, type ConcernClues, type Unit } from "./likeness.js";

/** Groups merge if two of their lines are on average this likely to have one concern. */
const THRESHOLDS = { chapters: 0.52, subchapters: 0.65 };
/** Tests and docs go with their code on less evidence. */
const TESTS_THRESHOLD = 0.28;
/** A group of fewer lines stands alone only if it has next to nothing in common with any other. */
const MIN_LINES = 8;
const UNRELATED = 0.2;
const MIN_SHARE = 0.05;
const MAX_GROUPS = 5;
/** The time to compare grows with the square of this. A larger change is compared by file, or by folder. */
const MAX_UNITS = 250;
/** Nobody reads a generated file or a deleted folder, so it counts as at most this many lines. */
const UNREAD_LINES = 100;
/** A deleted or moved folder of this many files has words in common with everything, so it stays apart. */
const MASS_FILES = 30;

interface Group extends Unit {
  /** Its row and column in the matrix of likeness. */
  at: number;
  /** Its lines outside tests and docs. */
  codeLines: number;
  /** It is a deleted or moved folder of many files. */
  isMass: boolean;
}

/** The lists of pieces that stay together, each with the lines that it counts as. */
function unitsOf(pieces: readonly Piece[], index: PieceIndex, byFile: boolean): Group[] {
  const unread = new Map(
    mergeByFolder(fileItemsOf(pieces, index))
      .filter(({ files, change }) => (files.length > 1 ? change !== "added" : files[0]?.generated))
      .flatMap(({ files, name, change }) => files.map(({ path }) => [path, `${change}\0${name}`])),
  );
  const keys: ((piece: Piece) => string | number)[] = [
    ...(byFile ? [] : [pieceKey]),
    ({ file }) => file,
    ({ file }) => posix.dirname(file),
    ({ file }) => (file.includes("/") ? file.slice(0, file.indexOf("/")) : ""),
  ];
  const keyOf = keys.find(
    (key) => new Set(pieces.map((piece) => unread.get(piece.file) ?? key(piece))).size <= MAX_UNITS,
  );
  return [...groupBy(pieces, (piece) => unread.get(piece.file) ?? keyOf?.(piece)).values()].map((own) => {
    const [{ file }] = own;
    const written = sum(own, (piece) => index.changedLines(piece).filter(({ text }) => text.trim() !== "").length);
    const lines = unread.has(file) ? Math.min(written, UNREAD_LINES) : written;
    const isMass = unread.has(file) && new Set(own.map((piece) => piece.file)).size >= MASS_FILES;
    const isCode = !isTest(file) && !isProse(file) && !index.file(file)?.generated;
    return { at: 0, pieces: own, lines, codeLines: isCode ? Math.max(lines, 1) : 0, isMass };
  });
}

/** Groups, with the average likeness between the lines of each two. */
class Groups {
  readonly all: Group[];
  private readonly size: number;
  private readonly likeness: Float64Array;

  constructor(units: readonly Group[], index: PieceIndex, clues: ConcernClues) {
    this.all = units.map((unit, at) => ({ ...unit, at }));
    this.size = units.length;
    this.likeness = likenessMatrix(units, index, clues);
  }

  private between(a: Group, b: Group): number {
    return this.likeness[a.at * this.size + b.at] ?? 0;
  }

  private set(a: Group, b: Group, likeness: number): void {
    this.likeness[a.at * this.size + b.at] = this.likeness[b.at * this.size + a.at] = likeness;
  }

  /** The group that is most like `group`, or else the largest. */
  nearest(group: Group): { other: Group; likeness: number } {
    let best = { other: group, likeness: -1 };
    for (const other of this.all) {
      const likeness = this.between(group, other);
      const isNearer = likeness > best.likeness || (likeness === best.likeness && other.lines > best.other.lines);
      if (other !== group && isNearer) best = { other, likeness };
    }
    return best;
  }

  merge(kept: Group, gone: Group): void {
    this.all.splice(this.all.indexOf(gone), 1);
    const share = (kept.lines + 1) / (kept.lines + gone.lines + 2);
    for (const other of this.all)
      this.set(kept, other, share * this.between(kept, other) + (1 - share) * this.between(gone, other));
    kept.pieces = kept.pieces.concat(gone.pieces);
    kept.lines += gone.lines;
    kept.codeLines += gone.codeLines;
  }
}

/** A group whose code is all new, and which only one other group's code leads to, with that group. */
function findContinuation(groups: readonly Group[], index: PieceIndex): [user: Group, used: Group] | undefined {
  const codeOf = new Map(
    groups.map((group) => [group, group.pieces.flatMap((piece) => index.symbolsIn(piece)).filter(({ test }) => !test)]),
  );
  for (const [group, own] of codeOf) {
    if (!own.every(({ change }) => change === "added")) continue;
    const symbols = new Set(own);
    const isUser = (other: Group): boolean =>
      other !== group &&
      (codeOf.get(other) ?? []).some((symbol) => index.usesOf(symbol).some((used) => symbols.has(used)));
    const [user, another] = groups.filter(isUser);
    if (user && !another) return [user, group];
  }
  return undefined;
}

function mergeAlike(groups: Groups, threshold: number): void {
  // An average is never above both of its parts, so a merge changes only the nearest of those that were nearest to it.
  let pairs = groups.all.map((group) => ({ group, ...groups.nearest(group) }));
  while (groups.all.length > 1) {
    const { group: kept, other: gone, likeness } = pairs.reduce((a, b) => (b.likeness > a.likeness ? b : a));
    if (likeness < threshold) return;
    groups.merge(kept, gone);
    pairs = pairs.filter(({ group }) => group !== gone);
    for (const pair of pairs)
      if (pair.other === kept || pair.other === gone) Object.assign(pair, groups.nearest(pair.group));
  }
}

function mergeSlight(groups: Groups): void {
  const total = sum(groups.all, ({ lines }) => lines);
  const isSlight = (group: Group): boolean => {
    if (groups.all.length > MAX_GROUPS || group.lines < MIN_SHARE * total) return true;
    const { likeness } = groups.nearest(group);
    return (group.lines < MIN_LINES && likeness > UNRELATED) || (group.codeLines === 0 && likeness > TESTS_THRESHOLD);
  };
  while (groups.all.length > 1) {
    const slight = groups.all.toSorted((a, b) => a.lines - b.lines).find(isSlight);
    if (!slight) return;
    groups.merge(groups.nearest(slight).other, slight);
  }
}

function grouped(units: Group[], index: PieceIndex, clues: ConcernClues, level: keyof typeof THRESHOLDS): Group[] {
  if (units.length < 2) return units;
  const groups = new Groups(units, index, clues);
  mergeAlike(groups, THRESHOLDS[level]);
  mergeSlight(groups);
  // A long chain of new calls has ends that are not alike. Subchapters may cut it, but it is one chapter.
  for (let pair; level === "chapters" && (pair = findContinuation(groups.all, index));) groups.merge(...pair);
  return groups.all;
}

/** The pieces of each concern, the one with the most code first. Subchapters keep the pieces of a file together. */
export function concernsOf(
  pieces: readonly Piece[],
  index: PieceIndex,
  clues: ConcernClues,
  level: keyof typeof THRESHOLDS,
): Piece[][] {
  const units = unitsOf(pieces, index, level === "subchapters");
  const positions = new Map(pieces.map((piece, at) => [piece, at]));
  return [
    ...grouped(
      units.filter(({ isMass }) => !isMass),
      index,
      clues,
      level,
    ),
    ...units.filter(({ isMass }) => isMass),
  ]
    .sort((a, b) => b.codeLines - a.codeLines || b.lines - a.lines)
    .map((group) => group.pieces.toSorted((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0)));
}
