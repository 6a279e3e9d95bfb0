// Builds the rows that a page does not hold at first.
import type { HiddenLine } from "../../lib/view/diff/protocol.js";
import { lineHtml, rowHtml } from "../../lib/view/diff/row-html.js";
import { all, one, parseHtml } from "../dom.js";
import { lineNumber, type Side } from "./cards.js";

/** Rows for the lines of a gap, where a changed line is another chapter's and is dimmed. With `isOwn`, it is not. */
export function buildRows(lines: readonly HiddenLine[], isOwn = false): DocumentFragment {
  const rows = lines.map((line) => {
    const classes = isOwn || line.kind === "context" ? line.kind : `other ${line.kind}`;
    return rowHtml({ ...line, classes, html: lineHtml(line.text) });
  });
  return parseHtml(rows.join(""));
}

/** Makes a row of each line that lib/view/page/packed-rows.ts has put into one. */
export function unpackRows(card: HTMLElement): void {
  for (const packed of all("tr.packed", card)) {
    const kind = packed.classList[0] as HiddenLine["kind"];
    const numberOf = (side: Side, index: number): number | null =>
      lineNumber(packed, side) ? lineNumber(packed, side) + index : null;
    const texts = (one(".code", packed).textContent ?? "").split("\n");
    const lines = texts.map((text, index) => ({
      kind,
      old: numberOf("old", index),
      new: numberOf("new", index),
      text,
    }));
    packed.replaceWith(buildRows(lines, true));
  }
}
