import type { DiffLine } from "../../change/change.js";
import { sum } from "../../support/collections.js";
import { escapeControls } from "../../support/text.js";
import { escapeHtml } from "../markup.js";
import { highlight, type Token } from "./highlight.js";
import { grammarOf } from "./languages.js";
import { changedWords, type Span } from "./words.js";

/** A line as templates/diff.njk takes it. */
export interface Row extends Omit<DiffLine, "text"> {
  html: string;
  id: string | undefined;
}

interface Draft {
  line: DiffLine;
  text: string;
  tokens?: Token[];
  marks?: Span[];
}

/** How many characters of one page are coloured. */
const BUDGET_CHARS = 600_000;
/** On odd text some grammars take quadratic time. So they get it in batches, and the clock is checked between. */
const BUDGET_MS = 3000;
const BATCH_CHARS = 16_000;
const MAX_LINE_CHARS = 500;

/** Each run of removed lines, with the added lines that follow it. */
function replacements(drafts: readonly Draft[]): { removed: Draft[]; added: Draft[] }[] {
  const kinds = drafts.map(({ line }) => line.kind[0]).join("");
  return Array.from(kinds.matchAll(/(r+)a*/g), ({ 0: all, 1: removed = "", index }) => ({
    removed: drafts.slice(index, index + removed.length),
    added: drafts.slice(index + removed.length, index + all.length),
  }));
}

function htmlOf({ text, tokens = [{ text, style: null }], marks = [] }: Draft): string {
  const between = (from: number, to: number): string => {
    let [html, at] = ["", 0];
    for (const token of tokens) {
      const part = escapeHtml(token.text.slice(Math.max(from - at, 0), Math.max(to - at, 0)));
      html += part && token.style ? `<span class="${token.style}">${part}</span>` : part;
      at += token.text.length;
    }
    return html;
  };
  const marked = marks.map(
    ([start, end], index) => `${between(marks[index - 1]?.[1] ?? 0, start)}<mark>${between(start, end)}</mark>`,
  );
  return marked.join("") + between(marks.at(-1)?.[1] ?? 0, text.length);
}

function textsOf(drafts: readonly Draft[]): string[] {
  return drafts.map(({ text }) => text);
}

/** A batch ends at a blank line if one comes soon, since little syntax reaches across those. */
function batchesOf(drafts: readonly Draft[]): Draft[][] {
  const batches: Draft[][] = [[]];
  let size = 0;
  for (const draft of drafts.filter(({ text }) => text.length <= MAX_LINE_CHARS)) {
    if (size > (draft.text === "" ? BATCH_CHARS / 2 : BATCH_CHARS)) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(draft);
    size += draft.text.length + 1;
  }
  return batches;
}

/** Turns the hunks of one page into rows. Once its budget is spent, the rest are plain text. */
export class RowPainter {
  private budget = BUDGET_CHARS;
  private readonly deadline = performance.now() + BUDGET_MS;

  constructor(private readonly idOf: (line: DiffLine) => string | undefined = () => undefined) {}

  rows(path: string, lines: readonly DiffLine[], plain = false): Row[] {
    const drafts = lines.map((line): Draft => ({ line, text: escapeControls(line.text) }));
    const cost = sum(drafts, ({ text }) => text.length);
    if (!plain && cost <= this.budget) {
      this.budget -= cost;
      this.paint(drafts, grammarOf(path));
    }
    return drafts.map((draft) => {
      const { line } = draft;
      return { kind: line.kind, old: line.old, new: line.new, html: htmlOf(draft), id: this.idOf(line) };
    });
  }

  private paint(drafts: readonly Draft[], grammar: string | undefined): void {
    const after = drafts.filter(({ line }) => line.kind !== "removed");
    this.colour(after, grammar);
    for (const { removed, added } of replacements(drafts)) {
      this.colour(removed, grammar);
      const marks = added.length > 0 ? changedWords(textsOf(removed), textsOf(added)) : [];
      for (const [index, draft] of [...removed, ...added].entries()) draft.marks = marks[index];
    }
  }

  private colour(drafts: readonly Draft[], grammar: string | undefined): void {
    for (const batch of batchesOf(drafts)) {
      if (!grammar || performance.now() > this.deadline) return;
      const tokens = highlight(textsOf(batch), grammar);
      for (const [index, draft] of batch.entries()) draft.tokens = tokens[index];
    }
  }
}
