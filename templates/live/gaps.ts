// A gap is the bar that stands for hidden, unchanged lines. Its line numbers are those of the new side.
import type { ContextGap, ThreadLocation } from "../../lib/live/page/protocol.js";
import { all, one } from "../dom.js";
import { element, messageOf, parseHtml, pluralize } from "./page.js";
import { get } from "./server.js";

export type Side = NonNullable<ThreadLocation["lines"]>["side"];

/** Picks the lines to show from those that are still hidden: some at the top, some at the bottom, or all. */
type PickLines = (hidden: ContextGap) => ContextGap;

interface GapState {
  card: number;
  onRowsAdded: () => void;
  /** The gap's latest request. The next one waits for it. */
  queue: Promise<void>;
}

const PAGE_LINES = 20;

const allLines: PickLines = (hidden) => hidden;
const firstLines: PickLines = (hidden) => ({ ...hidden, to: Math.min(hidden.to, hidden.from + PAGE_LINES - 1) });
const lastLines: PickLines = (hidden) => ({ ...hidden, from: Math.max(hidden.from, hidden.to - PAGE_LINES + 1) });

const states = new WeakMap<HTMLElement, GapState>();

function rangeOf({ dataset }: HTMLElement): ContextGap {
  return { from: Number(dataset.from), to: Number(dataset.to), shift: Number(dataset.shift) };
}

async function showLines(gap: HTMLElement, state: GapState, pick: PickLines): Promise<void> {
  if (!gap.isConnected) return;
  const hidden = rangeOf(gap);
  const { from, to, shift } = pick(hidden);
  if (from > to) return;
  const received = await get("context", Object.entries({ card: state.card, from, to, shift }));
  const table = one("table", parseHtml(received.html));
  table.classList.add("expanded");
  const hadFocus = gap.contains(document.activeElement);
  if (from === hidden.from) {
    gap.before(table);
    gap.dataset.from = String(received.to + 1);
  } else {
    gap.after(table);
    gap.dataset.to = String(from - 1);
  }
  renderButtons(gap);
  state.onRowsAdded();
  if (hadFocus) (gap.isConnected ? one("button", gap) : one("tr:not(.twin)", table)).focus();
  if (received.to < to) await showLines(gap, state, pick);
}

async function expand(gap: HTMLElement, pick: PickLines): Promise<void> {
  const state = states.get(gap);
  if (!state) return;
  state.queue = state.queue
    .then(() => showLines(gap, state, pick))
    .catch((error) => gap.replaceChildren(messageOf(error)));
  await state.queue;
}

function renderButtons(gap: HTMLElement): void {
  const { from, to } = rangeOf(gap);
  if (from > to) return gap.remove();
  const addButton = (label: string, pick: PickLines): void =>
    gap.append(element("button", { type: "button", onclick: () => expand(gap, pick) }, label));
  const size = to - from + 1;
  const isLong = size > 2 * PAGE_LINES;
  gap.replaceChildren();
  if (isLong && from > 1) addButton(`↓ Next ${PAGE_LINES}`, firstLines);
  if (isLong && gap.nextElementSibling) addButton(`↑ Previous ${PAGE_LINES}`, lastLines);
  addButton(`Show ${pluralize(size, "unchanged line")}`, allLines);
}

export function addGapButtons(gap: HTMLElement, card: number, onRowsAdded: () => void): void {
  states.set(gap, { card, onRowsAdded, queue: Promise.resolve() });
  renderButtons(gap);
}

export async function expandAll(card: HTMLElement): Promise<void> {
  await Promise.all(all(".gap", card).map((gap) => expand(gap, allLines)));
}

/** Expands the gap that hides a line, if the card has one. */
export async function expandTo(card: HTMLElement, side: Side, line: number): Promise<void> {
  const hidesLine = (gap: HTMLElement): boolean => {
    const { from, to, shift } = rangeOf(gap);
    const onNewSide = side === "old" ? line - shift : line;
    return from <= onNewSide && onNewSide <= to;
  };
  const gap = all(".gap", card).find(hidesLine);
  if (gap) await expand(gap, allLines);
}
