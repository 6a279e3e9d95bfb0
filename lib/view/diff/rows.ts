import type { DiffLine } from "../../change/changed-file.js";
import { diffLines } from "../../diff/blocks.js";
import { sum } from "../../support/collections.js";
import { escapeControls } from "../../support/text.js";
import { changedWords } from "./changed-words.js";
import { grammarOf } from "./languages.js";
import { prismWith } from "./prism-script.js";
import { lineHtml, type ColumnRange } from "./row-html.js";
import { tokensByLine, type Token } from "./tokens.js";

/** A line with its text as HTML. */
export interface DiffRow extends Omit<DiffLine, "text"> {
  html: string;
  /** It was removed or added only because its white space changed. */
  isSpaceOnly: boolean;
}

/** What comparing a line with the other side of its replacement has found. */
interface Comparison {
  marks: ColumnRange[] | undefined;
  isSpaceOnly: boolean;
}

/** How many characters of one page are compared word by word. */
const COMPARED_CHARS = 600_000;
/** How long the snippets of one page may take to colour. */
const COLOURING_MS = 3000;

const shownText = ({ text }: DiffLine): string => escapeControls(text);

/** For each removed line and then each added one, whether `git diff -w` would call it unchanged. */
function spaceOnly(removed: readonly DiffLine[], added: readonly DiffLine[]): boolean[] {
  // Two lines that were cut short may differ in what is not shown.
  const withoutSpace = ({ kind, text }: DiffLine, index: number): string =>
    text.endsWith("…") ? `${kind} ${index}` : text.replace(/\s+/g, "");
  const found = Array<boolean>(removed.length + added.length).fill(true);
  for (const block of diffLines(removed.map(withoutSpace), added.map(withoutSpace))) {
    found.fill(false, block.oldStart, block.oldEnd);
    found.fill(false, removed.length + block.newStart, removed.length + block.newEnd);
  }
  return found;
}

/** Turns the lines of one page into rows. Once its budgets are spent, the rest are plain text. */
export class RowRenderer {
  private charsLeft = COMPARED_CHARS;
  private deadline: number | undefined;
  /** By the first line of a replacement. A file with several cards shows its lines again in the card for the whole. */
  private readonly compared = new Map<DiffLine | undefined, Comparison[]>();

  /** The rows of a snippet, in colour. */
  rows(path: string, lines: readonly DiffLine[]): DiffRow[] {
    const grammar = grammarOf(path);
    const shown = lines.map((line) => ({ kind: line.kind, text: shownText(line) }));
    this.deadline ??= performance.now() + COLOURING_MS;
    const tokens = grammar ? tokensByLine(prismWith(grammar), shown, grammar, this.deadline) : undefined;
    return this.cardRows(
      lines,
      true,
      shown.map((line) => tokens?.get(line)),
    );
  }

  /** The rows of a card. Without `tokens` they have no colours, which the page's script then adds. */
  cardRows(lines: readonly DiffLine[], marksWords: boolean, tokens: (Token[] | undefined)[] = []): DiffRow[] {
    const comparisons = Array<Comparison | undefined>(lines.length);
    const kinds = lines.map(({ kind }) => kind[0]).join("");
    for (const { 0: both, 1: removed = "", index } of kinds.matchAll(/(r+)a*/g)) {
      const middle = index + removed.length;
      const own = this.compare(lines.slice(index, middle), lines.slice(middle, index + both.length), marksWords);
      own.forEach((comparison, at) => (comparisons[index + at] = comparison));
    }
    return lines.map((line, at) => ({
      kind: line.kind,
      old: line.old,
      new: line.new,
      html: lineHtml(shownText(line), comparisons[at]?.marks, tokens[at]),
      isSpaceOnly: comparisons[at]?.isSpaceOnly ?? false,
    }));
  }

  private compare(removed: readonly DiffLine[], added: readonly DiffLine[], marksWords: boolean): Comparison[] {
    if (added.length === 0) return [];
    const known = this.compared.get(removed[0]);
    if (known?.length === removed.length + added.length) return known;
    const cost = sum([...removed, ...added], ({ text }) => text.length);
    const hasRoom = marksWords && cost <= this.charsLeft;
    if (hasRoom) this.charsLeft -= cost;
    const marks = hasRoom ? changedWords(removed.map(shownText), added.map(shownText)) : [];
    const found = spaceOnly(removed, added).map((isSpaceOnly, at) => ({ marks: marks[at], isSpaceOnly }));
    this.compared.set(removed[0], found);
    return found;
  }
}
