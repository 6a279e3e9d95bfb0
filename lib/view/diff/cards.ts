// Deals a change's hunks out to cards, for the page and the terminal alike. A file has at most one card in a chapter,
// or in a subchapter of one. An added, deleted or generated file has one in all. Where a card has several reasons, they stand in its margin.
import type { Change, Passage, Piece } from "../../change/change.js";
import type { ChangedFile, Hunk } from "../../change/changed-file.js";
import { hasText, reasonKey, type ShownEntry } from "../../change/shown-entry.js";
import { groupBy, unique } from "../../support/collections.js";
import type { ChangeIndex } from "../change-index.js";
import { passagesBySubchapter, type SubchapterPassage } from "../outline/subchapters.js";
import { TestOrder } from "./test-order.js";

/** Hunks of one file under one caption. */
export interface Card {
  file: ChangedFile;
  /** Its own hunks, from top to bottom. */
  hunks: Hunk[];
  /** A position in the Change's `chapters`. Null for a card that is in none. */
  chapter: number | null;
  /** Its chapter as a reader knows it: "chapter 2", or in a subchapter "chapter 2.1". */
  place: string;
  /** All cards of its file, in reading order. */
  parts: Card[];
}

/** One of the reasons in a card's margin. */
export interface MarginNote {
  number: number;
  /** They all read the same. There are none for lines with no reason. */
  entries: ShownEntry[];
  chapter: number | undefined;
  hunks: Hunk[];
}

export interface PlacedPassage {
  passage: SubchapterPassage;
  /** As in `Card`. */
  place: string;
  /** The cards that stand under it. */
  cards: Card[];
  /** Its hunks that are in a card which stands elsewhere. */
  elsewhere: { card: Card; hunks: Hunk[] }[];
}

const isShownOnce = ({ status, generated }: ChangedFile): boolean =>
  status === "added" || status === "deleted" || generated;

export class CardLayout {
  /** The passages of each chapter. */
  readonly chapters: PlacedPassage[][];
  private readonly cards = new Map<ChangedFile, Card[]>();
  private readonly owners = new Map<Hunk, Card>();
  private readonly pieces = new Map<Hunk, Piece>();
  private readonly chapterOfEntry: Map<string, number>;
  private readonly notes = new Map<Card, MarginNote[]>();

  constructor(
    { chapters, files, connections }: Pick<Change, "chapters" | "files" | "connections">,
    private readonly lookup: ChangeIndex,
  ) {
    this.chapterOfEntry = new Map(chapters.flatMap(({ entries }, index) => entries.map((id) => [id, index])));
    const placed = chapters.map((chapter, index) => {
      let place = `chapter ${index + 1}`;
      return passagesBySubchapter(chapter).map((passage) => {
        if (passage.subchapter) place = `chapter ${index + 1}.${passage.subchapter.number}`;
        return { passage, place, cards: this.deal(passage, { chapter: index, place }) };
      });
    });
    for (const file of files) {
      const last = this.partsOf(file).at(-1) ?? this.newCard(file, { chapter: null, place: "" });
      for (const hunk of file.hunks) {
        if (!this.owners.has(hunk)) this.owners.set(hunk, last);
        this.owners.get(hunk)?.hunks.push(hunk);
      }
    }
    const order = new TestOrder({ connections });
    const isTest = ({ hunks }: Card): boolean =>
      hunks.length > 0 && hunks.every((hunk) => this.pieces.get(hunk)?.kind === "tests");
    this.chapters = placed.map((passages) =>
      passages.map(({ passage, place, cards }) => {
        return { passage, place, cards: order.sort(cards, isTest), elsewhere: this.elsewhere(passage, cards) };
      }),
    );
  }

  partsOf(file: ChangedFile): Card[] {
    return this.cards.get(file) ?? [];
  }

  ownerOf(hunk: Hunk): Card | undefined {
    return this.owners.get(hunk);
  }

  /** It says whether the hunk is tests, moved code or a change of layout. */
  pieceOf(hunk: Hunk): Piece | undefined {
    return this.pieces.get(hunk);
  }

  piecesOf(hunks: readonly Hunk[]): Piece[] {
    return hunks.flatMap((hunk) => this.pieceOf(hunk) ?? []);
  }

  /** Empty for a card with one reason, which is told above it. */
  notesOf(card: Card): MarginNote[] {
    const notes = this.notes.get(card) ?? this.findNotes(card);
    this.notes.set(card, notes);
    return notes;
  }

  /** Whether the margins in a passage's own chapter tell its reason for all of its lines. */
  isToldInMargins({ cards, elsewhere }: PlacedPassage, chapter: number, isOpen: (card: Card) => boolean): boolean {
    const tells = (card: Card): boolean => card.chapter === chapter && this.notesOf(card).length > 0 && isOpen(card);
    if (cards.length + elsewhere.length === 0) return false;
    return cards.every(tells) && elsewhere.every(({ card, hunks }) => hunks.length > 0 && tells(card));
  }

  private findNotes({ hunks }: Card): MarginNote[] {
    const pairs = hunks.flatMap((hunk): { hunk: Hunk; entry?: ShownEntry }[] => {
      const entries = this.lookup.entries(hunk.entries).filter(hasText);
      return entries.length > 0 ? entries.map((entry) => ({ hunk, entry })) : [{ hunk }];
    });
    const chapterOf = (entry?: ShownEntry): number | undefined => this.chapterOfEntry.get(entry?.id ?? "");
    const groups = groupBy(pairs, ({ entry }) => entry && `${chapterOf(entry)} ${reasonKey(entry)}`);
    if (groups.size < 2) return [];
    return [...groups.values()].map((same, index) => ({
      number: index + 1,
      entries: unique(same.flatMap(({ entry }) => entry ?? [])),
      chapter: chapterOf(same[0].entry),
      hunks: unique(same.map(({ hunk }) => hunk)),
    }));
  }

  private filesOf({ pieces }: Passage): { file: ChangedFile; hunks: Hunk[] }[] {
    return [...groupBy(pieces, ({ file }) => file)].flatMap(([path, own]) => {
      const file = this.lookup.file(path);
      return file && !file.excluded ? { file, hunks: own.flatMap(({ hunk }) => file.hunks[hunk ?? -1] ?? []) } : [];
    });
  }

  private newCard(file: ChangedFile, where: Pick<Card, "chapter" | "place">): Card {
    const card: Card = { file, hunks: [], ...where, parts: this.partsOf(file) };
    card.parts.push(card);
    this.cards.set(file, card.parts);
    return card;
  }

  /** Gives each of a passage's hunks that has no card yet to one. Returns the cards that are new. */
  private deal(passage: Passage, where: Pick<Card, "chapter" | "place">): Card[] {
    for (const piece of passage.pieces) {
      const hunk = this.lookup.file(piece.file)?.hunks[piece.hunk ?? -1];
      if (hunk) this.pieces.set(hunk, piece);
    }
    return this.filesOf(passage).flatMap(({ file, hunks }) => {
      const free = hunks.filter((hunk) => !this.owners.has(hunk));
      const last = this.partsOf(file).at(-1);
      if (file.hunks.length > 0 ? free.length === 0 : last) return [];
      const card = last && (last.place === where.place || isShownOnce(file)) ? last : this.newCard(file, where);
      for (const hunk of free) this.owners.set(hunk, card);
      return card === last ? [] : [card];
    });
  }

  private elsewhere(passage: Passage, here: readonly Card[]): PlacedPassage["elsewhere"] {
    return this.filesOf(passage)
      .flatMap(({ file, hunks }) => {
        // A reason for a move, or for a file with no lines, points at the file's first card.
        const byCard = hunks.length > 0 ? [...groupBy(hunks, (hunk) => this.owners.get(hunk))] : [];
        const places = byCard.length > 0 ? byCard : [[this.partsOf(file)[0], hunks] as const];
        return places.flatMap(([card, own]) => (card ? { card, hunks: own } : []));
      })
      .filter(({ card }) => !here.includes(card));
  }
}
