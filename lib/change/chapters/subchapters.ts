import type { Connection } from "../../connections/types.js";
import type { Chapter, Subchapter } from "../change.js";
import { piecesIn, type PieceIndex } from "../piece-index.js";
import { codeTitles } from "./code-titles.js";
import { concernsOf } from "./concerns.js";

/** A chapter is large if it has both the files and the lines of one of these. */
const LARGE = [
  { files: 8, lines: 80 },
  { files: 4, lines: 500 },
];

/** The subchapters of a large chapter that has several concerns. Their pieces keep the chapter's reading order. */
export function subchaptersOf(
  chapter: Chapter,
  index: PieceIndex,
  connections: readonly Connection[],
): Subchapter[] | undefined {
  const pieces = piecesIn(chapter);
  const size = index.size(pieces);
  if (!LARGE.some(({ files, lines }) => chapter.files.length >= files && size >= lines)) return undefined;
  const concerns = concernsOf(pieces, index, { connections }, "subchapters");
  if (concerns.length < 2) return undefined;
  const titles = codeTitles(concerns, index);
  return concerns.map((own, at) => ({
    title: titles[at] ?? "",
    pieces: own.map(({ file, hunk }) => ({ file, hunk })),
  }));
}
