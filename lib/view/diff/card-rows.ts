// A large page has thousands of rows, and a loop in a template is slow.
import { escapeControls } from "../../support/text.js";
import { escapeHtml } from "../escape-html.js";
import { inlineHtml } from "../markup.js";
import type { CardRow } from "./card-body.js";
import type { MoveView } from "./card-view.js";
import { rowHtml } from "./row-html.js";

const textHtml = (text: string): string => escapeHtml(escapeControls(text));

const wideRow = (classes: string, html: string): string => `<tr class="${classes}"><td colspan="4">${html}</td></tr>\n`;

export function moveHtml({ text, id, where }: MoveView): string {
  return `${textHtml(text)} <a class="path" href="#${id ?? ""}">${textHtml(where)}</a>`;
}

/** Rows of a card's table, each with what stands above and below it. */
export function cardRowsHtml(rows: readonly CardRow[]): string {
  let html = "";
  for (const row of rows) {
    if (row.move) html += wideRow("aside move", moveHtml(row.move));
    html += rowHtml(row);
    for (const { words, intent, origin } of row.replaced ?? []) {
      const source = `<span class="source">${textHtml(origin)}</span>`;
      html += wideRow("aside replaced", `<strong>${textHtml(words)}</strong> ${inlineHtml(intent)} ${source}`);
    }
    if (row.inserted) html += wideRow("between", row.inserted);
  }
  return html;
}
