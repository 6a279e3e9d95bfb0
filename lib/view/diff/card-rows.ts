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

function replacedRow({ words, intent, origin }: Required<CardRow>["replaced"][number]): string {
  const source = `<span class="source">${textHtml(origin)}</span>`;
  return wideRow("aside replaced", `<strong>${textHtml(words)}</strong> ${inlineHtml(intent)} ${source}`);
}

/** Rows of a card's table, each with what stands above and below it. */
export function cardRowsHtml(rows: readonly CardRow[]): string {
  const withAsides = (row: CardRow): string =>
    (row.move ? wideRow("aside move", moveHtml(row.move)) : "") +
    rowHtml(row) +
    (row.replaced?.map(replacedRow).join("") ?? "") +
    (row.inserted ? wideRow("between", row.inserted) : "");
  return rows.map(withAsides).join("");
}
