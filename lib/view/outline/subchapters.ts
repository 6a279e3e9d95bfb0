import type { Chapter, Passage, Piece } from "../../change/change.js";
import { pieceKey, piecesIn } from "../../change/piece-index.js";

export interface SubchapterHeading {
  /** From 1, within its chapter. */
  number: number;
  title: string;
}

/** A passage, or the part of it that is in one subchapter. */
export interface SubchapterPassage extends Passage {
  /** The heading that stands above it, where it opens a subchapter. */
  subchapter: SubchapterHeading | null;
  /** Its reason stands above the first subchapter, and is not shown again. */
  continues: boolean;
}

/** The pieces of each subchapter; or of the whole chapter, if it has none. */
export function partsOfChapter(chapter: Chapter): { subchapter: SubchapterHeading | null; pieces: Piece[] }[] {
  return (
    chapter.subchapters?.map(({ title, pieces }, at) => ({ subchapter: { number: at + 1, title }, pieces })) ?? [
      { subchapter: null, pieces: piecesIn(chapter) },
    ]
  );
}

/** A chapter's passages as views show them. Its only reason leads all subchapters, as a passage with no pieces. */
export function passagesBySubchapter(chapter: Chapter): SubchapterPassage[] {
  const { passages, subchapters } = chapter;
  if (!subchapters) return passages.map((passage) => ({ ...passage, subchapter: null, continues: false }));
  const continues = passages.length === 1;
  const lead = continues
    ? passages.map(({ entries }) => ({ entries, pieces: [], subchapter: null, continues: false }))
    : [];
  const divided = partsOfChapter(chapter).flatMap(({ subchapter, pieces: inSubchapter }) => {
    const keys = new Set(inSubchapter.map(pieceKey));
    return passages
      .map(({ entries, pieces }) => ({ entries, pieces: pieces.filter((piece) => keys.has(pieceKey(piece))) }))
      .filter(({ pieces }) => pieces.length > 0)
      .map((passage, at) => ({ ...passage, subchapter: at === 0 ? subchapter : null, continues }));
  });
  return [...lead, ...divided];
}
