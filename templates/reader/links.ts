// Follows links within the page, also to what is collapsed, filtered out, hidden in a gap or not loaded yet.
import { all, closest } from "../dom.js";
import { align } from "./anchor.js";
import { allCards, cardOf, fileIdOf, focus, lineOf, ROW, setCollapsed, viewportTop } from "./cards.js";
import { setFilter } from "./filter.js";
import { host } from "./host.js";
import { layOutRows } from "./layout.js";
import { load, rowAt } from "./loading.js";
import { setArrangement, setOption } from "./options.js";

/** As `ChangeIndex.rowId` writes it. */
const ROW_ID = /^(.*file-\d+)-(line|old)-(\d+)$/;
const BY_CHAPTER_ID = /^(s\d+-)?(chapter-[\d-]+|file-\d+-part-\d+)$/;
/** A line lands this far down the viewport, so that what leads up to it can be seen. diff.css has the same figure. */
const LINE_OFFSET = 0.3;

function reveal(target: HTMLElement): void {
  if (target.closest("[hidden], .filtered :is(.opening, .subchapter)")) setFilter("");
  if (target.matches(".no-space .removed.space")) setOption("no-space", false);
  for (let part: Element | null = target; part; part = part.parentElement)
    if (part instanceof HTMLDetailsElement) part.open = true;
  const card = cardOf(target);
  if (!card) return;
  setCollapsed(card, false);
  layOutRows(card);
}

/** Makes `target` visible, scrolls to it and focuses it. */
export function goTo(target: HTMLElement | null | undefined): void {
  if (!target?.isConnected) return;
  reveal(target);
  focus(target);
  const card = cardOf(target);
  const margin = parseFloat(getComputedStyle(target).scrollMarginTop);
  const isInCard = card !== null && card !== target;
  align(target, isInCard ? Math.min(LINE_OFFSET * innerHeight, (innerHeight - viewportTop()) / 2) : margin);
  if (card) void load([card]);
}

function markLinked(row: HTMLElement | null | undefined): void {
  for (const marked of all(".linked")) marked.classList.remove("linked");
  if (row?.matches(ROW)) row.classList.add("linked");
}

/** The row that an id names. One that was expanded gets the id now. */
async function rowWithId(id: string): Promise<HTMLElement | undefined> {
  const [, file, kind, line] = ROW_ID.exec(id) ?? [];
  const cards = allCards().filter((card) => fileIdOf(card) === file);
  const row = await rowAt(cards, kind === "old" ? "old" : "new", Number(line));
  if (row) row.id ||= id;
  return row ?? cards[0];
}

/** Marks the line that the URL names, without going there. */
export function markHash(): void {
  markLinked(document.getElementById(location.hash.slice(1)));
}

export async function followHash(): Promise<void> {
  const id = location.hash.slice(1);
  const find = (): HTMLElement | null => document.getElementById(id);
  if (BY_CHAPTER_ID.test(id) || find()?.closest(".chapter")) setArrangement("chapters");
  const target = find() ?? (ROW_ID.test(id) ? await rowWithId(id) : undefined);
  markLinked(target);
  goTo(target);
}

/** Puts a line's link in the address bar, and stays where it is. */
export function linkTo(start: EventTarget | null): void {
  const [clicked, card] = [closest(start, ROW), cardOf(start)];
  const row = clicked?.matches(".twin") ? closest(clicked.nextElementSibling, ROW) : clicked;
  if (!card) return;
  const { side, line } = row ? lineOf(row) : {};
  const id = row ? `${fileIdOf(card)}-${side === "old" ? "old" : "line"}-${line}` : card.id;
  if (row && !document.getElementById(id)) row.id = id;
  history.replaceState(history.state, "", `#${id}`);
  markLinked(row);
}

export function startLinks(): void {
  addEventListener("click", ({ target }) => {
    // A link to where the URL is already makes no new entry in the history.
    if (closest(target, "a[href^='#']")?.getAttribute("href") === location.hash) void followHash();
    if (!host.handlesLineNumbers && closest(target, `${ROW} > :is(.old, .new)`)) linkTo(target);
  });
}
