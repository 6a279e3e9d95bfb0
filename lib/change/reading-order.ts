import { isProse, isTest } from "../diff/file-kinds.js";
import { groupBy, unique } from "../support/collections.js";
import type { Chapter, Passage, Piece } from "./change.js";
import { pieceKey, type HunkLink } from "./hunk-links.js";

/** Something to put in order, with its links to those that have no place yet. */
interface Step<T> {
  item: T;
  tier: number;
  causes: Set<Step<T>>;
  effects: Set<Step<T>>;
  /** The causes for which only a shared name speaks. */
  hints: Set<Step<T>>;
}

function reachable<T>(from: Step<T>, way: "causes" | "effects"): Set<Step<T>> {
  const reached = new Set([from]);
  for (const step of reached) for (const next of step[way]) reached.add(next);
  return reached;
}

/** Where the causes of `step` begin: one that has none, or a cycle that waits for nothing outside itself. */
function originOf<T>(step: Step<T>): Set<Step<T>> {
  const [causes, effects] = [reachable(step, "causes"), reachable(step, "effects")];
  const earlier = [...causes].findLast((cause) => !effects.has(cause));
  return earlier ? originOf(earlier) : causes;
}

function nextOf<T>(first: Step<T>, waiting: readonly Step<T>[]): Step<T> {
  const free = waiting.filter(({ tier, causes }) => tier === first.tier && causes.size === 0);
  if (free[0]) return free.find(({ hints }) => hints.size === 0) ?? free[0];
  const origin = originOf(first);
  return waiting.find((step) => origin.has(step)) ?? first;
}

/** `items` with each cause before its effects. Where that leaves a choice: by tier, by weak links, and as they came. */
function causesFirst<T>(
  items: readonly T[],
  piecesOf: (item: T) => readonly Piece[],
  links: readonly HunkLink[],
  tierOf: (item: T) => number = () => 0,
): T[] {
  if (items.length < 2) return [...items];
  const waiting = items
    .map((item): Step<T> => ({ item, tier: tierOf(item), causes: new Set(), effects: new Set(), hints: new Set() }))
    .sort((a, b) => a.tier - b.tier);
  const owner = new Map(waiting.flatMap((step) => piecesOf(step.item).map((piece) => [pieceKey(piece), step])));
  for (const link of links) {
    const [cause, effect] = [owner.get(pieceKey(link.cause)), owner.get(pieceKey(link.effect))];
    if (!cause || !effect || cause === effect) continue;
    effect[link.weak ? "hints" : "causes"].add(cause);
    if (!link.weak) cause.effects.add(effect);
  }
  const ordered: T[] = [];
  while (waiting[0]) {
    const next = nextOf(waiting[0], waiting);
    ordered.push(next.item);
    waiting.splice(waiting.indexOf(next), 1);
    for (const { causes, effects, hints } of waiting) for (const steps of [causes, effects, hints]) steps.delete(next);
  }
  return ordered;
}

/** Code is read first, then its tests, then its documentation. */
function tierOfFile([{ file }]: readonly [Piece, ...Piece[]]): number {
  return isProse(file) ? 2 : Number(isTest(file));
}

const piecesIn = ({ passages }: Chapter): Piece[] => passages.flatMap(({ pieces }) => pieces);

/** Orders chapters, the passages in each, and the files in each passage. Changes with no reason stay last. */
export function inReadingOrder(chapters: readonly Chapter[], links: readonly HunkLink[]): Chapter[] {
  const orderPassage = (passage: Passage): Passage => {
    const byFile = [...groupBy(passage.pieces, ({ file }) => file).values()];
    return { ...passage, pieces: causesFirst(byFile, (pieces) => pieces, links, tierOfFile).flat() };
  };
  const explained = causesFirst(
    chapters.filter((chapter) => chapter.explained),
    piecesIn,
    links,
  );
  return [...explained, ...chapters.filter((chapter) => !chapter.explained)].map((chapter) => {
    const passages = causesFirst(chapter.passages, ({ pieces }) => pieces, links).map(orderPassage);
    const ordered = { ...chapter, passages };
    return { ...ordered, files: unique(piecesIn(ordered).map(({ file }) => file)) };
  });
}
