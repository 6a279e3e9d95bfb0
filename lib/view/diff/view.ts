// The diff component's view model. The report, the live review and the findings page all render it, with the templates
// and scripts in templates/reader.
import type { Change, Chapter, Story } from "../../change/change.js";
import type { ChangedFile } from "../../change/changed-file.js";
import type { ShownEntry } from "../../change/shown-entry.js";
import type { Goal } from "../../intent/store/goal.js";
import { range } from "../../support/collections.js";
import { escapeControls } from "../../support/text.js";
import { ChangeIndex, type FileLink } from "../change-index.js";
import { layOutGoals, type GoalLayout } from "../goals.js";
import { ConnectionIndex } from "../page/connection-index.js";
import { annotationsOf, readsTheSame, UNEXPLAINED_AGAIN, unexplainedSentence, UNTOUCHED } from "../wording.js";
import { bodyOf, type BodyContext, type CardBody } from "./card-body.js";
import { cardId, cardViewOf, partMarks, type CardContext, type CardView } from "./card-view.js";
import { CardLayout, type Card, type PlacedPassage } from "./cards.js";
import { FileSpans } from "./file-spans.js";
import { describeLines } from "./line-ranges.js";
import type { Arrangement, HiddenLine, Positions } from "./protocol.js";
import { RowRenderer } from "./rows.js";
import { gapsBetween } from "./shown-spans.js";
import { filesIn, treeOf, type FolderNode } from "./tree.js";

export interface DiffViewOptions {
  /** Tells the changes of one page apart. */
  section?: number;
  /** The keys of a file's viewed mark, for a page that keeps its own marks. With none, the file cannot be marked. */
  marksOf?: (file: ChangedFile) => string[];
}

/** Leads to lines that are in a card which stands elsewhere. */
interface Pointer {
  file: ChangedFile;
  id: string | null;
  lines: string | undefined;
  /** The card's chapter, if that is another. */
  place: string | null;
}

interface PassageView {
  /** The heading of the subchapter that it opens. */
  subchapter: { id: string; number: string; title: string } | null;
  reason: ShownEntry | undefined;
  /** The chapter's title says the same and no goal stands between them, so the reason is not shown again. */
  isTitle: boolean;
  /** The reason stands above the chapter's subchapters, or in the margins of the cards, so it is not shown here. */
  isToldElsewhere: boolean;
  cards: CardView[];
  pointers: Pointer[];
}

export interface ChapterView extends Pick<Chapter, "title"> {
  id: string;
  number: number;
  goals: Goal[];
  story: Story["chapters"][number] | undefined;
  /** The sentence for a chapter that has no reason. */
  unexplained: string | null;
  /** Set if the agent had a part in none of its files. */
  collapsedLabel: string | null;
  files: FileLink[];
  passages: PassageView[];
}

/** A passage that a file has lines in. */
interface Appearance extends Pick<PassageView, "reason" | "isTitle"> {
  chapter: ChapterView;
  /** Where those lines are. */
  id: string | null;
}

export interface FileView {
  file: ChangedFile;
  link: FileLink;
  /** The card with all of its hunks. It is the file's only part, unless it has several. */
  whole: CardView;
  appearances: Appearance[];
}

export class DiffView {
  readonly lookup: ChangeIndex;
  readonly goals: GoalLayout;
  readonly chapters: ChapterView[];
  readonly tree: FolderNode<FileView>;
  /** In the order of the tree. */
  readonly files: FileView[];
  /** The files that are in no chapter. */
  readonly unplaced: FileView[];
  private readonly change: Change;
  private readonly layout: CardLayout;
  private readonly cardContext: CardContext;
  private readonly cards = new Map<Card, CardView>();
  private readonly appearances = new Map<ChangedFile, Appearance[]>();
  private readonly spans = new Map<ChangedFile, FileSpans>();
  private cachedConnections?: ConnectionIndex;

  constructor(change: Change, { section = 0, marksOf }: DiffViewOptions = {}) {
    this.change = change;
    const { files, chapters, target } = this.change;
    this.lookup = new ChangeIndex(change, section > 0 ? `s${section}-` : "");
    this.goals = layOutGoals(change);
    this.layout = new CardLayout(change, this.lookup);
    this.cardContext = {
      change: this.change,
      lookup: this.lookup,
      layout: this.layout,
      section,
      annotations: annotationsOf(change),
      marksOf: (card) => marksOf?.(card.file) ?? partMarks(card, target.project),
    };
    this.chapters = chapters.map((chapter, index) => this.chapterView(chapter, index));
    this.tree = treeOf(
      files.map((file) => this.fileView(file)),
      ({ file }) => file.path,
    );
    this.files = filesIn(this.tree);
    this.unplaced = this.files.filter(({ file }) => this.layout.partsOf(file)[0]?.chapter === null);
  }

  /** Its links need the files' sources, which a live review reads only once a card's body is asked for. */
  get connections(): ConnectionIndex {
    return (this.cachedConnections ??= new ConnectionIndex(this.change.connections, this.lookup));
  }

  card(id: string, arrangement: Arrangement): CardView | undefined {
    const cards = arrangement === "files" ? this.files.map(({ whole }) => whole) : [...this.cards.values()];
    return cards.find((view) => view.id === id && (arrangement === "files" || view.card.parts.includes(view.card)));
  }

  /** The bodies of one page share a `rowRenderer`, and so its budget. */
  body({ card }: CardView, rowRenderer = new RowRenderer()): CardBody {
    const { change, lookup, layout, connections } = this;
    const context: BodyContext = { change, lookup, layout, connections, rowRenderer };
    return bodyOf(card, this.spansOf(card), context);
  }

  /** The lines of a card's file from one position up to another. */
  lines({ card }: CardView, from: number, to: number): HiddenLine[] {
    const listing = this.lookup.listing(card.file);
    return range(Math.max(from, 0), Math.min(to, listing.length)).flatMap((position) => {
      const line = listing.lineAt(position);
      return line ? { ...line, text: escapeControls(line.text) } : [];
    });
  }

  /** What each card of a file hides. The spans of two cards may overlap. */
  gapsOf({ whole: { card } }: FileView): Positions[] {
    const spans = this.spansOf(card);
    const shown = card.parts.map((part) => spans.shownIn(part)).filter(({ length }) => length > 0);
    return spans.listing.isComplete ? shown.flatMap((some) => gapsBetween(spans.listing, some)) : [];
  }

  private spansOf(card: Card): FileSpans {
    // The lines of the connections must be linked before it is settled which lines are shown.
    void this.connections;
    const spans = this.spans.get(card.file) ?? new FileSpans(card, this.layout, this.lookup);
    this.spans.set(card.file, spans);
    return spans;
  }

  private cardView(card: Card): CardView {
    const view = this.cards.get(card) ?? cardViewOf(card, this.cardContext);
    this.cards.set(card, view);
    return view;
  }

  private chapterView({ title, explained, files }: Chapter, index: number): ChapterView {
    const { chapters, story, target } = this.change;
    const isFirstUnexplained = (): boolean =>
      chapters.findIndex(({ passages }) => !passages[0] || !this.lookup.reason(passages[0])) === index;
    const isUntouched = files.every((path) => this.lookup.file(path)?.untouched);
    const view: ChapterView = {
      title,
      id: this.lookup.chapterId(index),
      number: index + 1,
      goals: this.goals.byChapter[index] ?? [],
      story: story?.chapters.find(({ chapter }) => chapter === index),
      unexplained: explained ? null : isFirstUnexplained() ? unexplainedSentence(target) : UNEXPLAINED_AGAIN,
      collapsedLabel: isUntouched ? UNTOUCHED : null,
      files: files.map((path) => this.lookup.fileLink(path)),
      passages: [],
    };
    view.passages = (this.layout.chapters[index] ?? []).map((placed) => this.passageView(placed, view));
    return view;
  }

  private passageView(placed: PlacedPassage, chapter: ChapterView): PassageView {
    const index = chapter.number - 1;
    const reason = this.lookup.reason(placed.passage);
    const isTitle = chapter.goals.length === 0 && readsTheSame(chapter.title, reason?.intent ?? "");
    const cards = placed.cards.map((card) => this.cardView(card));
    const pointers = placed.elsewhere.map(({ card, hunks }): Pointer => {
      const { file } = card;
      const lines = describeLines(hunks);
      const id = lines ? this.lookup.lineLink({ file: file.path, ...lines }).id : cardId(card, this.lookup);
      return { file, id, lines: lines?.label, place: card.place === placed.place ? null : card.place };
    });
    for (const { file, id } of [...cards.map(({ card, id }) => ({ file: card.file, id })), ...pointers]) {
      const known = this.appearances.get(file) ?? [];
      if (!known.some((one) => one.chapter === chapter && one.reason === reason))
        this.appearances.set(file, [...known, { chapter, reason, isTitle, id }]);
    }
    const isInMargins = this.layout.isToldInMargins(placed, index, (card) => !this.cardView(card).collapsedLabel);
    const { subchapter, continues } = placed.passage;
    return {
      subchapter: subchapter && {
        ...subchapter,
        id: `${chapter.id}-${subchapter.number}`,
        number: `${index + 1}.${subchapter.number}`,
      },
      ...{ reason, isTitle, cards },
      isToldElsewhere: continues || isInMargins,
      pointers: pointers.filter(({ place }) => place || !isInMargins),
    };
  }

  private fileView(file: ChangedFile): FileView {
    const parts = this.layout.partsOf(file);
    const whole = (parts.length === 1 && parts[0]) || { file, hunks: file.hunks, chapter: null, place: "", parts };
    const link = this.lookup.fileLink(file.path);
    return { file, link, whole: this.cardView(whole), appearances: this.appearances.get(file) ?? [] };
  }
}
