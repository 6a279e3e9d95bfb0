import type { DiffLine } from "../../change/changed-file.js";
import { changedLines, diffLines } from "../../diff/blocks.js";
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

interface StyledLine extends DiffLine {
  marks: ColumnRange[] | undefined;
  isSpaceOnly: boolean;
}

/** How many characters of one page are compared word by word. */
const COMPARED_CHARS = 600_000;
/** How long the snippets of one page may take to colour. */
const COLOURING_MS = 3000;

/** Each run of removed lines that added lines follow, with those. */
function replacements(lines: readonly StyledLine[]): { removed: StyledLine[]; added: StyledLine[] }[] {
  const kinds = lines.map(({ kind }) => kind[0]).join("");
  return Array.from(kinds.matchAll(/(r+)a*/g), ({ 0: all, 1: removed = "", index }) => ({
    removed: lines.slice(index, index + removed.length),
    added: lines.slice(index + removed.length, index + all.length),
  })).filter(({ added }) => added.length > 0);
}

function textsOf(styledLines: readonly StyledLine[]): string[] {
  return styledLines.map(({ text }) => text);
}

/** Marks the lines that `git diff -w` would call unchanged. Both sides have equally many, which pair up in order. */
function markSpaceOnly(removed: readonly StyledLine[], added: readonly StyledLine[]): void {
  const withoutSpace = (side: readonly StyledLine[]): string[] =>
    side.map((line, index) =>
      // Two lines that were cut short may differ in what is not shown.
      line.text.endsWith("…") ? `${line.kind} ${index}` : line.text.replace(/\s+/g, ""),
    );
  const blocks = diffLines(withoutSpace(removed), withoutSpace(added));
  for (const [side, styledLines] of [["old", removed] as const, ["new", added] as const]) {
    const changed = new Set(changedLines(blocks, side));
    for (const [index, styled] of styledLines.entries()) styled.isSpaceOnly = !changed.has(index);
  }
}

function rowOf(line: StyledLine, tokens?: Token[]): DiffRow {
  const html = lineHtml(line.text, line.marks, tokens);
  return { kind: line.kind, old: line.old, new: line.new, html, isSpaceOnly: line.isSpaceOnly };
}

/** Turns the lines of one page into rows. Once its budgets are spent, the rest are plain text. */
export class RowRenderer {
  private charsLeft = COMPARED_CHARS;
  private deadline: number | undefined;

  /** The rows of a snippet, in colour. */
  rows(path: string, lines: readonly DiffLine[]): DiffRow[] {
    const [styled, grammar] = [this.styled(lines, true), grammarOf(path)];
    this.deadline ??= performance.now() + COLOURING_MS;
    const tokens = grammar ? tokensByLine(prismWith(grammar), styled, grammar, this.deadline) : undefined;
    return styled.map((line) => rowOf(line, tokens?.get(line)));
  }

  /** The rows of a card. The page's script colours them, as they near the viewport. */
  cardRows(lines: readonly DiffLine[], marksWords: boolean): DiffRow[] {
    return this.styled(lines, marksWords).map((line) => rowOf(line));
  }

  private styled(lines: readonly DiffLine[], marksWords: boolean): StyledLine[] {
    const styled = lines.map((line): StyledLine => {
      const text = escapeControls(line.text);
      return { kind: line.kind, old: line.old, new: line.new, text, marks: undefined, isSpaceOnly: false };
    });
    for (const { removed, added } of replacements(styled)) {
      markSpaceOnly(removed, added);
      if (marksWords) this.markWords(removed, added);
    }
    return styled;
  }

  private markWords(removed: readonly StyledLine[], added: readonly StyledLine[]): void {
    const both = [...removed, ...added];
    const cost = sum(both, ({ text }) => text.length);
    if (cost > this.charsLeft) return;
    this.charsLeft -= cost;
    const marks = changedWords(textsOf(removed), textsOf(added));
    for (const [index, line] of both.entries()) line.marks = marks[index];
  }
}
