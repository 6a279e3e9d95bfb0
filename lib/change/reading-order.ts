import { groupBy } from "../support/collections.js";
import type { Chapter, Passage, Piece } from "./change.js";
import { pieceKey, type HunkLink } from "./hunk-links.js";

/** `items` with each cause before its effects, and otherwise as they came. */
function causesFirst<T>(items: readonly T[], piecesOf: (item: T) => readonly Piece[], links: readonly HunkLink[]): T[] {
  if (items.length < 2) return [...items];
  const owner = new Map(items.flatMap((item) => piecesOf(item).map((piece) => [pieceKey(piece), item] as const)));
  const waitsFor = new Map(items.map((item) => [item, new Set<T>()]));
  for (const link of links) {
    const [cause, effect] = [owner.get(pieceKey(link.cause)), owner.get(pieceKey(link.effect))];
    if (cause !== undefined && effect !== undefined && cause !== effect) waitsFor.get(effect)?.add(cause);
  }
  const ordered: T[] = [];
  while (waitsFor.size > 0) {
    const waiting = [...waitsFor];
    const next = waiting.find(([, causes]) => causes.size === 0)?.[0] ?? inCycle(waitsFor);
    ordered.push(next);
    waitsFor.delete(next);
    for (const [, causes] of waiting) causes.delete(next);
  }
  return ordered;
}

/** Every item waits for another, so following causes must come round. The earliest item on that round goes next. */
function inCycle<T>(waitsFor: ReadonlyMap<T, ReadonlySet<T>>): T {
  const path = new Set<T>();
  let [item] = [...waitsFor.keys()] as [T];
  for (; !path.has(item); [item] = [...(waitsFor.get(item) ?? [])] as [T]) path.add(item);
  const cycle = new Set([...path].slice([...path].indexOf(item)));
  return [...waitsFor.keys()].find((candidate) => cycle.has(candidate)) ?? item;
}

const piecesIn = ({ passages }: Chapter): Piece[] => passages.flatMap(({ pieces }) => pieces);

/** Orders chapters, the passages in each, and the files in each passage. Changes with no reason stay last. */
export function inReadingOrder(chapters: readonly Chapter[], allLinks: readonly HunkLink[]): Chapter[] {
  const links = allLinks.filter(({ weak }) => !weak);
  const orderPassage = (passage: Passage): Passage => {
    const byFile = [...groupBy(passage.pieces, ({ file }) => file).values()];
    return { ...passage, pieces: causesFirst(byFile, (pieces) => pieces, links).flat() };
  };
  const explained = causesFirst(
    chapters.filter((chapter) => chapter.explained),
    piecesIn,
    links,
  );
  return [...explained, ...chapters.filter((chapter) => !chapter.explained)].map((chapter) => {
    const passages = causesFirst(chapter.passages, ({ pieces }) => pieces, links).map(orderPassage);
    const ordered = { ...chapter, passages };
    return { ...ordered, files: [...new Set(piecesIn(ordered).map(({ file }) => file))] };
  });
}
