// A gap is the bar that stands for hidden lines. It names them by their positions in the file's whole diff.
import { all, element, messageOf, one, pluralize } from "../dom.js";
import { cardOf, focus, lineNumber, ROW, ROWS_EVENT, type Side } from "./cards.js";
import { host } from "./host.js";
import { buildRows } from "./rows.js";
import type { Positions } from "../../lib/view/diff/protocol.js";

/** Picks the lines to show from those that are still hidden: some at the top, some at the bottom, or all. */
type PickLines = (hidden: Positions) => Positions;

const STEP_LINES = 20;

const allLines: PickLines = (hidden) => hidden;
const firstLines: PickLines = ([from, to]) => [from, Math.min(to, from + STEP_LINES)];
const lastLines: PickLines = ([from, to]) => [Math.max(from, to - STEP_LINES), to];

/** What has been expanded in each card, in order, so that a reload can expand it again. */
export const expansions = new WeakMap<HTMLElement, Positions[]>();
/** Each gap's latest request. The next one waits for it. */
const queues = new WeakMap<HTMLElement, Promise<void>>();

const gapsIn = (card: HTMLElement): HTMLElement[] => all("[data-expandable] > .gap", card);
const hiddenBy = ({ dataset }: HTMLElement): Positions => [Number(dataset.from), Number(dataset.to)];

function renderButtons(gap: HTMLElement): void {
  const [from, to] = hiddenBy(gap);
  if (from >= to) return gap.remove();
  const button = (label: string, pick: PickLines): HTMLElement =>
    element("button", { type: "button", onclick: () => expand(gap, pick) }, label);
  const isLong = to - from > 2 * STEP_LINES;
  const hasChanges = "changes" in gap.dataset;
  const lines = pluralize(to - from, hasChanges ? "line" : "unchanged line");
  one(".hidden-lines", gap).replaceChildren(
    ...(isLong && from > 0 ? [button(`↓ Next ${STEP_LINES}`, firstLines)] : []),
    ...(isLong && gap.nextElementSibling ? [button(`↑ Previous ${STEP_LINES}`, lastLines)] : []),
    button(`Show ${lines}${hasChanges ? ", with other chapters" : ""}`, allLines),
  );
}

async function showLines(gap: HTMLElement, pick: PickLines): Promise<void> {
  const [card, hidden] = [cardOf(gap), hiddenBy(gap)];
  const [from, to] = pick(hidden);
  if (!card || from >= to) return;
  const lines = await host.loadLines(card, from, to);
  const hunk = element("tbody", {}, buildRows(lines));
  const hadFocus = gap.contains(document.activeElement);
  if (from === hidden[0]) gap.before(hunk);
  else gap.after(hunk);
  Object.assign(gap.dataset, from === hidden[0] ? { from: to } : { to: from });
  expansions.set(card, [...(expansions.get(card) ?? []), [from, to]]);
  renderButtons(gap);
  card.dispatchEvent(new Event(ROWS_EVENT, { bubbles: true }));
  if (hadFocus) focus(gap.isConnected ? one("button", gap) : one("tr:not(.twin)", hunk));
}

function expand(gap: HTMLElement, pick: PickLines): Promise<void> {
  const queue = (queues.get(gap) ?? Promise.resolve())
    .then(() => showLines(gap, pick))
    .catch((error) => one(".hidden-lines", gap).replaceChildren(messageOf(error)));
  queues.set(gap, queue);
  return queue;
}

export function addGapButtons(card: HTMLElement): void {
  const gaps = gapsIn(card);
  for (const gap of gaps) if (!gap.querySelector("button")) renderButtons(gap);
  one(".expand", card).hidden = gaps.length === 0;
}

export async function expandAll(card: HTMLElement): Promise<void> {
  await Promise.all(gapsIn(card).map((gap) => expand(gap, allLines)));
}

/** Repeats one of `expansions`. */
export async function expandAgain(card: HTMLElement, [from, to]: Positions): Promise<void> {
  const fits = ([start, end]: Positions): boolean => (start === from && to <= end) || (start <= from && to === end);
  const gap = gapsIn(card).find((one) => fits(hiddenBy(one)));
  if (gap) await expand(gap, (hidden) => (fits(hidden) ? [from, to] : [0, 0]));
}

/** Expands the gap that hides a line: the last one above the first row that comes after that line. */
export async function expandTo(card: HTMLElement, side: Side, line: number): Promise<void> {
  let gap: HTMLElement | undefined;
  for (const part of all(`[data-expandable] > .gap, ${ROW}`, card)) {
    if (part.matches(".gap")) gap = part;
    else if (lineNumber(part, side) > line) break;
    else if (lineNumber(part, side) > 0) gap = undefined;
  }
  if (gap) await expand(gap, allLines);
}
