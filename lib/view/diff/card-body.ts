import type { Change } from "../../change/change.js";
import type { ChangedFile, DiffLine, Hunk } from "../../change/changed-file.js";
import type { ShownEntry } from "../../change/shown-entry.js";
import type { Scope } from "../../connections/types.js";
import { range } from "../../support/collections.js";
import type { ChangeIndex } from "../change-index.js";
import { shortGoal } from "../goals.js";
import type { ConnectionIndex, FileRelation } from "../page/connection-index.js";
import { commitAndDay, replacedAmong, REPLACES } from "../replaced.js";
import { earlierReasons } from "../wording.js";
import { movesIn, type MoveView } from "./card-view.js";
import type { Card, CardLayout, MarginNote } from "./cards.js";
import type { FileSpans } from "./file-spans.js";
import { grammarOf } from "./languages.js";
import { describeLines } from "./line-ranges.js";
import { summarizePieces } from "./piece-summary.js";
import type { Positions } from "./protocol.js";
import type { TableRow } from "./row-html.js";
import type { RowRenderer } from "./rows.js";
import { gapsBetween, holds } from "./shown-spans.js";

export interface CardRow extends TableRow {
  /** Where the lines that start with it were moved from or to. */
  move?: MoveView;
  /** The reasons of the lines that were removed just above. */
  replaced?: { words: string; intent: string; origin: string }[];
  /** What a page puts below it, as HTML. */
  inserted?: string;
}

interface NoteView {
  number: number;
  colour: number;
  reason: ShownEntry | undefined;
  /** The goal of an entry that has no reason of its own. */
  goal: string | undefined;
  lines: string | undefined;
  /** Set if it is not the chapter that the card stands in. */
  chapter: { id: string; number: number } | undefined;
}

interface Gap {
  from: number;
  to: number;
  /** It hides changed lines of other chapters. */
  hasChanges: boolean;
  /** The function that the next changed line is in, unless its first line is shown. */
  scope: string | null;
}

type CardBlock = { rows: CardRow[] } | { note: NoteView } | { gap: Gap };

/** The inside of a card, as templates/reader/body.njk takes it. */
export interface CardBody {
  file: ChangedFile;
  blocks: CardBlock[];
  hasMargin: boolean;
  /** Whether the script can get the lines that the gaps hide. */
  canExpand: boolean;
  /** The script colours the lines with it. */
  grammar: string | undefined;
  images: { side: "old" | "new"; url: string }[];
  earlier: ShownEntry[];
  relations: FileRelation[];
}

/** What the bodies of one change's cards share. */
export interface BodyContext {
  change: Change;
  lookup: ChangeIndex;
  layout: CardLayout;
  connections: ConnectionIndex;
  rowRenderer: RowRenderer;
}

/** As many as diff.css has. */
const NOTE_COLOURS = 6;
const colourOf = ({ number }: MarginNote): number => ((number - 1) % NOTE_COLOURS) + 1;

/** Few readers open a generated or a deleted file, so its lines are plain text. */
export const isPlain = ({ generated, status }: ChangedFile): boolean => generated || status === "deleted";

export const grammarOfFile = (file: ChangedFile): string | undefined =>
  isPlain(file) ? undefined : grammarOf(file.path);

/** Walks down one card's rows, and tells each note, move and replaced reason once. */
class BlockBuilder {
  readonly blocks: CardBlock[] = [];
  readonly ids = new Set<string>();
  private readonly own: Set<Hunk>;
  private readonly notes = new Map<Hunk, MarginNote[]>();
  private readonly told = new Set<unknown>();
  private lastLabel = "";
  private removed: DiffLine[] = [];

  constructor(
    private readonly card: Card,
    private readonly spans: FileSpans,
    private readonly context: BodyContext,
  ) {
    this.own = new Set(card.hunks);
    for (const note of context.layout.notesOf(card))
      for (const hunk of note.hunks) this.notes.set(hunk, [...(this.notes.get(hunk) ?? []), note]);
    const shown = spans.shownIn(card);
    const gaps = new Map(shown.length > 0 ? gapsBetween(spans.listing, shown).map((gap) => [gap[1], gap]) : []);
    for (const span of shown) {
      this.addGap(gaps.get(span[0]), span);
      this.addRows(span);
    }
    this.addGap(gaps.get(spans.listing.length));
  }

  private addGap(gap: Positions | undefined, [start, end]: Positions = [0, 0]): void {
    if (!gap) return;
    const { listing } = this.spans;
    const [from, to] = gap;
    const isChanged = (at: number): boolean => Boolean(listing.hunkAt(at)) && listing.lineAt(at)?.kind !== "context";
    const hasChanges = this.own.size < listing.file.hunks.length && range(from, to).some(isChanged);
    const next = range(start, end).find(isChanged);
    const scope = next === undefined ? null : (listing.hunkAt(next)?.scope ?? null);
    const opensBelow = ({ name, start: line }: Scope): boolean =>
      name === scope && holds([[start, end]], listing.positionOf("new", line) ?? -1);
    this.blocks.push({
      gap: { from, to, hasChanges, scope: listing.file.scopes?.new.some(opensBelow) ? null : scope },
    });
  }

  private addRows([from, to]: Positions): void {
    const { file } = this.card;
    const lines = range(from, to).flatMap((position) => this.spans.listing.lineAt(position) ?? []);
    const rows = this.context.rowRenderer.cardRows(lines, !isPlain(file));
    lines.forEach((line, index) => {
      const { html = "", isSpaceOnly } = rows[index] ?? {};
      const classes = isSpaceOnly ? `${line.kind} space` : line.kind;
      this.addRow({ kind: line.kind, old: line.old, new: line.new, html, classes }, line, from + index);
      if ((lines[index + 1]?.kind ?? "context") === "context") this.endRun();
    });
  }

  private addRow(row: CardRow, line: DiffLine, position: number): void {
    const id = this.context.lookup.rowId(this.card.file, line);
    // One line of a notebook can have several rows.
    if (this.spans.isHome(this.card, position) && !this.ids.has(id)) this.ids.add((row.id = id));
    const hunk = line.kind === "context" ? undefined : this.spans.listing.hunkAt(position);
    const label = !hunk ? "" : this.own.has(hunk) ? this.markOwn(row, line, hunk) : this.markOther(row, hunk);
    if (label !== this.lastLabel) row.label = label;
    this.lastLabel = label;
    if (hunk && this.own.has(hunk) && line.kind === "removed") this.removed.push(line);
    const last = this.blocks.at(-1);
    if (last && "rows" in last) last.rows.push(row);
    else this.blocks.push({ rows: [row] });
  }

  private markOwn(row: CardRow, line: DiffLine, hunk: Hunk): string {
    const notes = this.notes.get(hunk) ?? [];
    for (const note of notes) if (this.isNew(note)) this.blocks.push({ note: this.noteView(note) });
    if (notes[0]) row.classes += ` note-${colourOf(notes[0])}`;
    const { layout, lookup, change } = this.context;
    const piece = layout.pieceOf(hunk);
    const move = piece?.moves?.find(({ side, start, end }) => start <= (line[side] ?? 0) && (line[side] ?? 0) <= end);
    if (move) row.classes += " moved";
    if (piece && move && this.isNew(move))
      [row.move] = movesIn(summarizePieces([{ ...piece, moves: [move] }], change), lookup);
    return notes.map(({ number }) => number).join(" ") || (piece?.kind === "layout" ? "layout only" : "");
  }

  private markOther(row: CardRow, hunk: Hunk): string {
    row.classes = `other ${row.classes}`;
    return this.context.layout.ownerOf(hunk)?.place ?? "";
  }

  private endRun(): void {
    if (this.removed.length === 0) return;
    const replaced = replacedAmong(this.context.change, this.card.file.path, this.removed.splice(0));
    const last = this.blocks.at(-1);
    const row = last && "rows" in last ? last.rows.at(-1) : undefined;
    const untold = replaced.filter(({ intent }) => this.isNew(intent));
    if (row) row.replaced = untold.map((one) => ({ words: REPLACES, intent: one.intent, origin: commitAndDay(one) }));
  }

  private isNew(told: unknown): boolean {
    return !this.told.has(told) && Boolean(this.told.add(told));
  }

  private noteView(note: MarginNote): NoteView {
    const { number, entries, chapter, hunks } = note;
    const { lookup } = this.context;
    const [reason] = entries;
    const goal = reason && (reason.intent === null || reason.is_step) ? lookup.goal(reason) : undefined;
    const isElsewhere = chapter !== undefined && chapter !== this.card.chapter;
    return {
      number,
      colour: colourOf(note),
      reason,
      goal: goal && (isElsewhere || reason?.intent === null) ? shortGoal(goal).text : undefined,
      lines: describeLines(hunks)?.label,
      chapter: isElsewhere ? { id: lookup.chapterId(chapter), number: chapter + 1 } : undefined,
    };
  }
}

function imagesOf(card: Card): CardBody["images"] {
  const { file, parts } = card;
  return (parts.indexOf(card) > 0 ? [] : (["old", "new"] as const)).flatMap((side) => {
    const image = file.source?.image(side);
    return image ? { side, url: `data:${image.type};base64,${image.bytes.toString("base64")}` } : [];
  });
}

export function bodyOf(card: Card, spans: FileSpans, context: BodyContext): CardBody {
  const { file, hunks } = card;
  const { blocks, ids } = new BlockBuilder(card, spans, context);
  return {
    file,
    blocks,
    hasMargin: context.layout.notesOf(card).length > 0,
    canExpand: spans.listing.isComplete,
    grammar: grammarOfFile(file),
    images: imagesOf(card),
    earlier: earlierReasons(context.lookup.entries(hunks.flatMap((hunk) => hunk.earlier))),
    relations: context.connections.ofRows(file.path, ids),
  };
}
