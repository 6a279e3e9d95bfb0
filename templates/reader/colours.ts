// Colours a diff when it nears the viewport. So a report is quick to write, and a large one is quick to open.
import type * as Prism from "prismjs";
import type { HiddenLine } from "../../lib/view/diff/protocol.js";
import { lineHtml, type ColumnRange } from "../../lib/view/diff/row-html.js";
import { tokensByLine } from "../../lib/view/diff/tokens.js";
import { all, one } from "../dom.js";
import { ROW } from "./cards.js";

/** lib/view/diff/prism-script.ts defines it, if the page has a diff with a grammar. */
declare const loadPrism: () => typeof Prism;

const DIFF = ".diff[data-grammar]";
/** How long one diff may take to colour. */
const BUDGET_MS = 1000;

interface RowLine extends Pick<HiddenLine, "kind" | "text"> {
  row: HTMLElement;
}

let prism: typeof Prism | undefined;
const seen = new WeakSet<Element>();

/** The rows that have no colours yet, in stretches of lines that follow each other in the file. */
function newStretches(diff: Element): RowLine[][] {
  const stretches: RowLine[][] = [[]];
  for (const row of all(`.gap, ${ROW}:not(.twin)`, diff)) {
    if (row.matches(".gap") || seen.has(row)) stretches.push([]);
    else {
      const kind = row.matches(".removed") ? "removed" : "context";
      stretches.at(-1)?.push({ row, kind, text: one(".code", row).textContent ?? "" });
      seen.add(row);
    }
  }
  return stretches;
}

function marksIn(cell: Element): ColumnRange[] {
  let column = 0;
  return [...cell.childNodes].flatMap((node): ColumnRange[] => {
    const start = column;
    column += node.textContent?.length ?? 0;
    return node.nodeName === "MARK" ? [[start, column]] : [];
  });
}

function colour(diff: Element): void {
  prism ??= loadPrism();
  const deadline = performance.now() + BUDGET_MS;
  for (const lines of newStretches(diff)) {
    for (const [{ row, text }, tokens] of tokensByLine(
      prism,
      lines,
      diff.getAttribute("data-grammar") ?? "",
      deadline,
    )) {
      if (!tokens?.some(({ style }) => style)) continue;
      const [cell, twin] = [one(".code", row), row.previousElementSibling];
      cell.innerHTML = lineHtml(text, marksIn(cell), tokens);
      if (twin?.matches(".twin")) one(".code", twin).innerHTML = cell.innerHTML;
    }
  }
}

const observer = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
      observer.unobserve(target);
      colour(target);
    }
  },
  { rootMargin: "400px" },
);

/** Call it when a card has got rows. */
export function colourWhenNear(card: HTMLElement): void {
  for (const diff of all(DIFF, card)) observer.observe(diff);
}

export function startColours(): void {
  addEventListener("beforeprint", () => all(`details[open] > .lines > ${DIFF}`).forEach(colour));
}
