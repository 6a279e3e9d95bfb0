import { hasPublicReason } from "../../intent/store/entry.js";
import { groupBy, unique } from "../../support/collections.js";
import { oneLine } from "../../support/text.js";
import type { Change, Chapter, Passage, Piece } from "../change.js";
import type { ChangedFile } from "../changed-file.js";
import type { LineKinds } from "../kinds/line-kinds.js";
import type { PieceIndex } from "../piece-index.js";
import { hasReason, hasText, reasonKey, statedBeat, type ShownEntry } from "../shown-entry.js";
import { codeTitles } from "./code-titles.js";
import { concernsOf } from "./concerns.js";
import { ChapterTitles, subjectOf, type TitleSources } from "./titles.js";

const UNEXPLAINED_TITLE = "No recorded reason";

/** A piece and the entries that explain it. */
interface ExplainedPiece {
  piece: Piece;
  ids: readonly string[];
}

function piecesOf(file: ChangedFile, kinds: LineKinds): ExplainedPiece[] {
  if (file.excluded) return [];
  const hunks = file.hunks.map(({ entries }, hunk) => ({ piece: kinds.markedPiece(file, hunk), ids: entries }));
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

/** Returns a function that gives the entries of one chapter the same key. */
function chapterKeys({ entries, goals }: TitleSources): (entry: ShownEntry) => string {
  const plans = new Map(goals.filter(({ source }) => source === "plan").map((goal) => [goal.id, goal]));
  const stated = entries.filter((entry) => !entry.beat && hasPublicReason(entry));
  const turnsWithReason = new Set(stated.map(({ turn }) => turn));
  return (entry) => {
    const { goal, turn } = entry;
    const plan = plans.get(goal ?? "");
    const beat = plan?.title ? statedBeat(entry) : entry.beat;
    if (beat) return `beat ${oneLine(beat).toLowerCase()}`;
    // One request can span turns. A turn that states a reason of its own stays apart from the others.
    return plan || (goal && !turnsWithReason.has(turn)) ? `goal ${goal}` : `turn ${turn}`;
  };
}

/** A chapter for each beat, else for each goal or turn, in the order of the entries; then what nothing explains. */
export function chaptersOf(
  change: TitleSources & Pick<Change, "connections">,
  index: PieceIndex,
  kinds: LineKinds,
): Chapter[] {
  const { files, entries, connections } = change;
  const all = files.flatMap((file) => piecesOf(file, kinds));
  const pairs = all.flatMap(({ piece, ids }) => ids.map((id) => ({ id, piece })));
  const byEntry = groupBy(pairs, ({ id }) => id);
  const position = new Map(all.map(({ piece }, at) => [piece, at]));
  const passageOf = (same: readonly ShownEntry[]): Passage => {
    const pieces = unique(same.flatMap(({ id }) => byEntry.get(id) ?? []).map(({ piece }) => piece));
    // Files come in the order in which they were edited, and a file's hunks from top to bottom.
    const inOrder = [...groupBy(pieces, ({ file }) => file).values()].flatMap((ofFile) =>
      ofFile.sort((a, b) => (position.get(a) ?? 0) - (position.get(b) ?? 0)),
    );
    return { entries: same.map(({ id }) => id), pieces: inOrder };
  };

  const told = entries.filter((entry) => hasText(entry) && byEntry.has(entry.id));
  const chapters = [...groupBy(told, chapterKeys(change)).values()].map((members) => {
    const explained = members.some((entry) => hasReason(entry) || entry.goal);
    const reasonsFirst = members.toSorted((a, b) => Number(hasReason(b)) - Number(hasReason(a)));
    return chapterOf("", explained, [...groupBy(reasonsFirst, reasonKey).values()].map(passageOf));
  });

  const known = new Set(told.map(({ id }) => id));
  const rest = all.filter(({ ids }) => !ids.some((id) => known.has(id)));
  const idsOf = new Map(rest.map(({ piece, ids }) => [piece, ids]));
  const pieces = [...idsOf.keys()];
  const unexplained = (title: string, own: Piece[]): Chapter =>
    chapterOf(title, false, [{ entries: unique(own.flatMap((piece) => idsOf.get(piece) ?? [])), pieces: own }]);
  const titled = (named: readonly Chapter[]): Chapter[] => {
    const titles = new ChapterTitles(change, index).ofAll(named);
    return named.map((chapter, at) => ({ ...chapter, title: titles[at] ?? "" }));
  };
  if (chapters.length > 0)
    return [...titled(chapters), ...(pieces.length > 0 ? [unexplained(UNEXPLAINED_TITLE, pieces)] : [])];

  // Where nothing has a reason, the code makes the chapters.
  const concerns = concernsOf(pieces, index, { connections, subject: subjectOf(change.target) }, "chapters");
  const titles = codeTitles(concerns, index);
  const found = concerns.map((own, at) => unexplained(titles[at] ?? "", own));
  // Where the agent made the whole commit and said nothing, its message still names it.
  return change.target.kind === "commit" && found.length === 1 && found[0]?.entries.length ? titled(found) : found;
}
