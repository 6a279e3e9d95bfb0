import { groupBy, unique } from "../support/collections.js";
import { oneLine, truncate } from "../support/text.js";
import { reasonKey, type ChangedFile, type Chapter, type Passage, type Piece, type ShownEntry } from "./change.js";
import { clustersOf } from "./connected-pieces.js";
import type { HunkLink } from "./hunk-links.js";

const UNEXPLAINED_TITLE = "No recorded reason";

const TITLE_CHARS = 72;

/** A piece and the entries that explain it. */
interface ExplainedPiece {
  piece: Piece;
  ids: readonly string[];
}

function piecesOf(file: ChangedFile): ExplainedPiece[] {
  if (file.excluded) return [];
  const hunks = file.hunks.map(({ entries }, hunk) => ({ piece: { file: file.path, hunk }, ids: entries }));
  // A move can have a reason of its own, beside those for the lines that changed.
  const inHunks = new Set(hunks.flatMap(({ ids }) => ids));
  const rest = file.entries.filter((id) => !inHunks.has(id));
  return hunks.length === 0 || rest.length > 0
    ? [{ piece: { file: file.path, hunk: null }, ids: rest }, ...hunks]
    : hunks;
}

function chapterOf(title: string, explained: boolean, passages: Passage[]): Chapter {
  const files = unique(passages.flatMap(({ pieces }) => pieces.map(({ file }) => file)));
  return { title, entries: passages.flatMap(({ entries }) => entries), explained, files, passages };
}

/** With no beat to name it, a chapter goes by the start of its first reason. */
function titleOf({ beat, intent }: ShownEntry): string {
  if (beat) return oneLine(beat);
  const sentence = oneLine(intent ?? "").replace(/(?<=\w{2})[.!?](\s.*)?$/, "");
  return sentence.length <= TITLE_CHARS ? sentence : truncate(sentence, TITLE_CHARS).replace(/[\s,;:]+\S*…$/, "…");
}

/** A chapter for each beat, or for each turn that has none, in the order of `entries`; then what has no reason. */
export function chaptersOf(
  files: readonly ChangedFile[],
  entries: readonly ShownEntry[],
  links: readonly HunkLink[],
): Chapter[] {
  const all = files.flatMap(piecesOf);
  const pairs = all.flatMap(({ piece, ids }) => ids.map((id) => ({ id, piece })));
  const byEntry = groupBy(pairs, ({ id }) => id);
  const position = new Map(all.map(({ piece }, index) => [piece, index]));
  const passageOf = (same: readonly ShownEntry[]): Passage => {
    const pieces = unique(same.flatMap(({ id }) => byEntry.get(id) ?? []).map(({ piece }) => piece));
    // Files come in the order in which they were edited, and a file's hunks from top to bottom.
    const inOrder = [...groupBy(pieces, ({ file }) => file).values()].flatMap((ofFile) =>
      ofFile.sort((a, b) => (position.get(a) ?? 0) - (position.get(b) ?? 0)),
    );
    return { entries: same.map(({ id }) => id), pieces: inOrder };
  };

  const reasoned = entries.filter(({ id, intent }) => intent !== null && byEntry.has(id));
  const keyOf = ({ beat, turn }: ShownEntry): string => (beat ? `beat ${oneLine(beat).toLowerCase()}` : `turn ${turn}`);
  const chapters = [...groupBy(reasoned, keyOf).values()].map((members) =>
    chapterOf(titleOf(members[0]), true, [...groupBy(members, reasonKey).values()].map(passageOf)),
  );

  const known = new Set(reasoned.map(({ id }) => id));
  const rest = all.filter(({ ids }) => !ids.some((id) => known.has(id)));
  const idsOf = new Map(rest.map(({ piece, ids }) => [piece, ids]));
  const pieces = [...idsOf.keys()];
  // Where nothing has a reason, the connections make the chapters.
  const clusters =
    chapters.length === 0 ? clustersOf(pieces, files, links) : pieces.length > 0 ? [{ title: null, pieces }] : [];
  const unexplained = clusters.map(({ title, pieces: own }) => {
    const passage = { entries: unique(own.flatMap((piece) => idsOf.get(piece) ?? [])), pieces: own };
    return chapterOf(title ?? (clusters.length > 1 ? "Other changes" : UNEXPLAINED_TITLE), false, [passage]);
  });
  return [...chapters, ...unexplained];
}
