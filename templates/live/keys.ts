// Keyboard shortcuts. forms.njk lists them for the user.
import { closest, one } from "../dom.js";
import { isCollapsed, load, setCollapsed } from "./cards.js";
import { expandAll } from "./gaps.js";
import { clearFilter, filter, moveCard, moveThread, nextView, toggleSideBySide } from "./navigation.js";
import { chooseSide, clearSelection, commentHere, currentCard, moveLine } from "./selection.js";
import { askToSubmit } from "./status.js";
import { goToUnread } from "./unread.js";

type Shortcut = (event: KeyboardEvent) => unknown;

const keyHelp = one<HTMLDialogElement>("#keys");

/** The card itself gets the focus first, since collapsing it would hide a focused row. */
function onCard(action: (card: HTMLElement) => unknown): Shortcut {
  return () => {
    const card = currentCard();
    card?.focus({ preventScroll: true });
    if (card) action(card);
  };
}

const ANYWHERE: Record<string, Shortcut> = {
  j: () => moveLine(1, false),
  k: () => moveLine(-1, false),
  J: () => moveLine(1, true),
  K: () => moveLine(-1, true),
  c: commentHere,
  n: () => moveCard(1),
  p: () => moveCard(-1),
  t: () => moveThread(1),
  T: () => moveThread(-1),
  a: goToUnread,
  r: () => closest(document.activeElement, ".thread")?.querySelector<HTMLElement>(".reply textarea")?.focus(),
  x: onCard((card) => card.querySelector<HTMLElement>(".mark input")?.click()),
  o: onCard((card) => setCollapsed(card, !isCollapsed(card))),
  e: onCard((card) => load([card]).then(() => expandAll(card))),
  v: nextView,
  s: toggleSideBySide,
  S: askToSubmit,
  "/": () => filter.focus(),
  "?": () => keyHelp.showModal(),
  Escape: clearSelection,
};

const ON_A_LINE: Record<string, Shortcut> = {
  ArrowDown: ({ shiftKey }) => moveLine(1, shiftKey),
  ArrowUp: ({ shiftKey }) => moveLine(-1, shiftKey),
  ArrowLeft: () => chooseSide("old"),
  ArrowRight: () => chooseSide("new"),
  Enter: commentHere,
};

function onKeyInField(field: HTMLElement, key: string): void {
  if (field === filter && key === "Escape") clearFilter();
  if (key !== "Escape" && !(field === filter && key === "Enter")) return;
  field.blur();
  closest(field, ".thread, .excerpt")?.focus({ preventScroll: true });
}

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const field = closest(event.target, "textarea, select, #filter");
  if (field) return onKeyInField(field, event.key);
  const action = (event.target instanceof HTMLTableRowElement && ON_A_LINE[event.key]) || ANYWHERE[event.key];
  if (!action) return;
  event.preventDefault();
  action(event);
}

export function startKeys(): void {
  addEventListener("keydown", onKey);
  one("#help").addEventListener("click", () => keyHelp.showModal());
  keyHelp.addEventListener("click", () => keyHelp.close());
}
