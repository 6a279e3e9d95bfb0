// Pages run this too, for the lines that they colour or expand, so it imports nothing of Node.
import { escapeHtml } from "../escape-html.js";
import type { HiddenLine } from "./protocol.js";
import type { Token } from "./tokens.js";

/** Columns count from 0, and the end is exclusive. */
export type ColumnRange = [start: number, end: number];

/** ccr makes the classes, the id and the label from numbers and fixed words, so they need no escaping. */
export interface TableRow extends Omit<HiddenLine, "text"> {
  html: string;
  classes: string;
  /** Only a line's home has its id. */
  id?: string;
  /** Stands at the end of the first row of a run: the numbers of its notes, its kind, or the chapter that it belongs to. */
  label?: string;
}

const SIGNS = { context: "", added: "+", removed: "−" };

/** A line's text as HTML, with its changed words marked, and in colour if it has tokens. */
export function lineHtml(text: string, marks: readonly ColumnRange[] = [], tokens?: readonly Token[]): string {
  if (marks.length === 0 && !tokens) return escapeHtml(text);
  const between = (from: number, to: number): string => {
    if (!tokens) return escapeHtml(text.slice(from, to));
    let [html, at] = ["", 0];
    for (const token of tokens) {
      const part = escapeHtml(token.text.slice(Math.max(from - at, 0), Math.max(to - at, 0)));
      html += part && token.style ? `<span class="${token.style}">${part}</span>` : part;
      at += token.text.length;
    }
    return html;
  };
  let html = "";
  let column = 0;
  for (const [start, end] of marks) {
    html += `${between(column, start)}<mark>${between(start, end)}</mark>`;
    column = end;
  }
  return html + between(column, text.length);
}

export function rowHtml(row: TableRow): string {
  const attributes = `class="${row.classes}"${row.id ? ` id="${row.id}"` : ""}${row.label ? ` data-label="${row.label}"` : ""}`;
  return `<tr ${attributes}><td class="old">${row.old ?? ""}</td><td class="new">${row.new ?? ""}</td><td class="sign">${SIGNS[row.kind]}</td><td class="code">${row.html}</td></tr>\n`;
}
