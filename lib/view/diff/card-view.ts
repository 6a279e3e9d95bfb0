import type { Change } from "../../change/change.js";
import type { Hunk } from "../../change/changed-file.js";
import { unique } from "../../support/collections.js";
import { hashId } from "../../support/hash.js";
import { escapeControls, pluralize, printableJson } from "../../support/text.js";
import type { ChangeIndex, FileLink } from "../change-index.js";
import { placeText } from "../outline/outline.js";
import { sizeOfHunks, UNTOUCHED, type StoryAnnotation } from "../wording.js";
import type { Card, CardLayout } from "./cards.js";
import { linesOf } from "./listing.js";
import { summarizePieces, type PieceSummary } from "./piece-summary.js";

/** What a page shows of a card before its lines are there. */
export interface CardView {
  card: Card;
  id: string;
  link: FileLink;
  section: number;
  /** Its path as JSON, where `link.path` would not survive in an attribute. */
  exactPath: string | null;
  additions: number;
  deletions: number;
  /** About how many rows it has, so that room can be kept for them. */
  rows: number;
  /** The functions and classes that its hunks are in. */
  scopes: string[];
  /** Set where its file has other cards. */
  part: { number: number; total: number; previous?: PartLink; next?: PartLink } | null;
  /** What is shown in place of the lines. Null for a card that starts open. */
  collapsedLabel: string | null;
  /** These are listed while it is collapsed. */
  tests: { name: string; id: string | null }[];
  moves: MoveView[];
  annotations: StoryAnnotation[];
  /** It counts as viewed once all of these keys are marked. */
  marks: string[];
}

interface PartLink {
  id: string;
  place: string;
}

/** It reads as its text and then a link, as in "Lines 4–20 moved from old.ts:31". */
export interface MoveView {
  text: string;
  id: string | null;
  where: string;
}

/** What the cards of one change share. */
export interface CardContext {
  change: Change;
  lookup: ChangeIndex;
  layout: CardLayout;
  section: number;
  annotations: readonly StoryAnnotation[];
  marksOf: (card: Card) => string[];
}

const MAX_OPEN_LINES = 1000;

export function cardId(card: Card, lookup: ChangeIndex): string {
  const index = card.parts.indexOf(card);
  return `${lookup.fileLink(card.file.path).id}${index > 0 ? `-part-${index + 1}` : ""}`;
}

/** A part's key changes with its lines or their place, so a mark never covers code that was not seen. */
export function partMarks(card: Card, project: string): string[] {
  const { path, status, notice, remarks = [], source } = card.file;
  return (card.parts.includes(card) ? [card] : card.parts).map(({ hunks }) => {
    const lines = hunks.flatMap((hunk) => hunk.lines.map((line) => `${line.old} ${line.new} ${line.text}`));
    return hashId(project, path, status, notice ?? "", remarks.join(), source?.digest ?? "", lines.join("\n"));
  });
}

function mentions({ scope, lines }: Hunk, name: string): boolean {
  const word = name.replace(/\(.*/, "").split(/[.:#]/).at(-1) ?? name;
  return Boolean(scope?.includes(word)) || lines.some(({ kind, text }) => kind !== "context" && text.includes(word));
}

/** An annotation stands in the first part that it fits. */
function annotationsIn(card: Card, all: readonly StoryAnnotation[]): StoryAnnotation[] {
  return all.filter(({ file, name }) => {
    if (file !== card.file.path) return false;
    const fitting = card.parts.find(({ hunks }) => name !== undefined && hunks.some((hunk) => mentions(hunk, name)));
    return !card.parts.includes(card) || (fitting ?? card.parts[0]) === card;
  });
}

function testsIn({ file }: Card, names: readonly string[], { change, lookup }: CardContext): CardView["tests"] {
  const symbols = names.length > 0 ? change.symbols.filter((symbol) => symbol.test && symbol.file === file.path) : [];
  return names.map((name) => {
    const symbol = symbols.find((one) => one.name === name) ?? symbols.find((one) => one.name.endsWith(name));
    const side = symbol?.change === "removed" ? "old" : "new";
    return { name, id: symbol ? lookup.lineLink({ file: file.path, line: symbol.line, side }).id : null };
  });
}

export function movesIn({ moves }: PieceSummary, lookup: ChangeIndex): MoveView[] {
  return moves.map(({ text, place }) => ({ text, id: lookup.idOf(place), where: placeText(place) }));
}

function collapsedLabelOf({ file }: Card, changedLines: number, summary: PieceSummary): string | null {
  if (changedLines === 0) return null;
  const size = pluralize(changedLines, "line");
  if (file.status === "deleted") return file.notice ?? size;
  if (file.generated) return `Generated file · ${size}`;
  if (file.untouched) return `${UNTOUCHED} · ${size}`;
  if (summary.isCollapsed) return `${summary.label} · ${size}`;
  return changedLines > MAX_OPEN_LINES ? `Long change · ${size}` : null;
}

export function cardViewOf(card: Card, context: CardContext): CardView {
  const { file, hunks, parts } = card;
  const { lookup, section } = context;
  const index = parts.indexOf(card);
  const partLink = (part: Card | undefined): PartLink | undefined =>
    part && { id: cardId(part, lookup), place: part.place };
  const neighbours = { previous: partLink(parts[index - 1]), next: partLink(parts[index + 1]) };
  const { additions, deletions } = sizeOfHunks(hunks);
  const summary = summarizePieces(context.layout.piecesOf(hunks), context.change);
  const isListed = summary.isCollapsed && file.status !== "deleted";
  return {
    ...{ card, section, additions, deletions },
    tests: isListed ? testsIn(card, summary.tests, context) : [],
    moves: movesIn(summary, lookup),
    id: cardId(card, lookup),
    link: lookup.fileLink(file.path),
    exactPath: escapeControls(file.path) === file.path ? null : printableJson(file.path),
    rows: hunks.reduce((total, hunk) => total + linesOf(hunk).length + 1, 0),
    scopes: file.status === "deleted" ? [] : unique(hunks.flatMap(({ scope }) => scope ?? [])),
    part: index >= 0 && parts.length > 1 ? { number: index + 1, total: parts.length, ...neighbours } : null,
    collapsedLabel: collapsedLabelOf(card, additions + deletions, summary),
    annotations: annotationsIn(card, context.annotations),
    marks: context.marksOf(card),
  };
}
