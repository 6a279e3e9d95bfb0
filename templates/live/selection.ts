// Selecting lines, by pointer or by key. A selection is on one side of one card.
import { all, closest, one } from "../dom.js";
import {
  cardOf,
  cards,
  isCollapsed,
  isPending,
  lineNumber,
  load,
  pathOf,
  ROW,
  rowsIn,
  sectionOf,
  setCollapsed,
} from "./cards.js";
import type { Side } from "./gaps.js";
import { isWritable, settings } from "./page.js";
import { hasRows, isInRange, openComposer, type SideRange } from "./threads.js";

interface LineSelection {
  card: HTMLElement;
  side: Side;
  /** The line on which the selection began. It may be below `end`. */
  start: number;
  end: number;
}

let selection: LineSelection | null = null;
let isDragging = false;
/** The selection of the last click. A Shift-click extends it, even though its form has opened since. */
let lastClicked: LineSelection | null = null;

/** In the view of changes since the last version, threads can be only about lines of the new side. */
function sideOf(row: HTMLElement, preferred: Side): Side {
  if (!lineNumber(row, "new")) return "old";
  return preferred === "old" && settings.view !== "since" && lineNumber(row, "old") ? "old" : "new";
}

function rangeOf({ side, start, end }: LineSelection): SideRange {
  return { side, from: Math.min(start, end), to: Math.max(start, end) };
}

function highlightSelection(): void {
  for (const row of all("tr.selected")) row.classList.remove("selected", "on-old", "on-new");
  if (!selection) return;
  const range = rangeOf(selection);
  for (const row of all(ROW, selection.card)) {
    if (isInRange(row, range)) row.classList.add("selected", `on-${range.side}`);
  }
}

function select(row: HTMLElement, preferred: Side): void {
  const [card, side] = [cardOf(row), sideOf(row, preferred)];
  const line = lineNumber(row, side);
  selection = card && { card, side, start: line, end: line };
  highlightSelection();
}

/** Returns false for a row that is in another card, or that has no line on the selection's side. */
function extendTo(row: HTMLElement): boolean {
  if (!selection?.card.contains(row) || !lineNumber(row, selection.side)) return false;
  selection.end = lineNumber(row, selection.side);
  highlightSelection();
  return true;
}

export function clearSelection(): void {
  selection = null;
  highlightSelection();
}

/** The focused card if it is in view, else the first card in view. */
export function currentCard(): HTMLElement | undefined {
  // In a narrow viewport the header scrolls away.
  const top = Math.max(one("header").getBoundingClientRect().bottom, 0);
  const isInView = (card: HTMLElement): boolean => card.getBoundingClientRect().bottom > top + 20;
  const focused = cardOf(document.activeElement);
  if (focused && isInView(focused) && focused.getBoundingClientRect().top < innerHeight) return focused;
  return cards.find((card) => card.checkVisibility() && isInView(card));
}

async function startComment(card: HTMLElement, lines: SideRange | null): Promise<void> {
  if (!isWritable() || !card.dataset.fingerprint) return;
  setCollapsed(card, false);
  const form = await openComposer({
    section: sectionOf(card),
    file: pathOf(card),
    lines: hasRows(lines) ? lines : null,
  });
  form?.querySelector("textarea")?.focus({ preventScroll: true });
  form?.scrollIntoView({ block: "nearest" });
  clearSelection();
}

export function commentHere(): void {
  const card = selection?.card ?? currentCard();
  if (card) void startComment(card, selection && rangeOf(selection));
}

/** The first row of the next card that has rows, or the last row of the previous one. */
async function rowInNextCard(start: HTMLElement, by: 1 | -1): Promise<HTMLElement | undefined> {
  const index = cards.indexOf(start);
  for (const card of by > 0 ? cards.slice(index + 1) : cards.slice(0, index).reverse()) {
    if (!card.checkVisibility() || isCollapsed(card)) continue;
    if (isPending(card)) await load([card]);
    const row = rowsIn(card).at(by > 0 ? 0 : -1);
    if (row) return row;
  }
}

export async function moveLine(by: 1 | -1, extend: boolean): Promise<void> {
  const [focused, card] = [document.activeElement, currentCard()];
  if (!card) return;
  if (isPending(card)) await load([card]);
  const rows = isCollapsed(card) ? [] : rowsIn(card);
  const current = rows.find((row) => row === focused);
  if (extend && selection && current) {
    const { side } = selection;
    const onSide = rows.filter((row) => row === current || lineNumber(row, side));
    const next = onSide[onSide.indexOf(current) + by];
    if (next && extendTo(next)) next.focus();
    return;
  }
  const top = one("figcaption", card).getBoundingClientRect().bottom;
  const inCard = current
    ? rows[rows.indexOf(current) + by]
    : rows.find((row) => row.getBoundingClientRect().bottom > top + 2);
  const next = inCard ?? (await rowInNextCard(card, by));
  if (!next) return;
  select(next, "new");
  next.focus();
}

export function chooseSide(side: Side): void {
  const row = closest(document.activeElement, ROW);
  if (row) select(row, side);
}

function onPointerDown(event: PointerEvent): void {
  const cell = event.button === 0 ? closest(event.target, `${ROW} > :is(.old, .new, .sign)`) : null;
  const row = cell?.parentElement;
  if (!row) return selection ? clearSelection() : undefined;
  event.preventDefault();
  if (event.shiftKey) selection ??= lastClicked;
  if (!(event.shiftKey && extendTo(row))) select(row, cell.matches(".old, .twin > *") ? "old" : "new");
  isDragging = true;
}

export function startSelection(): void {
  addEventListener("pointerdown", onPointerDown);
  addEventListener("pointerover", ({ target }) => {
    const row = isDragging && closest(target, ROW);
    if (row) extendTo(row);
  });
  addEventListener("pointercancel", () => (isDragging = false));
  addEventListener("pointerup", () => {
    if (!isDragging) return;
    [isDragging, lastClicked] = [false, selection];
    commentHere();
  });
  addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement && target.matches(ROW)) {
      if (!target.matches(".selected")) select(target, "new");
    } else if (!isDragging) clearSelection();
  });
  for (const card of cards)
    card.querySelector(".on-file")?.addEventListener("click", () => void startComment(card, null));
}
