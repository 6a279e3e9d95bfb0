// A card's lines are fetched when it nears the viewport, and the rest in the background, so a large review opens fast.
import { all, closest, one } from "../dom.js";
import { isSideBySide, pairSides } from "../side-by-side.js";
import { addGapButtons, expandTo, type Side } from "./gaps.js";
import { messageOf, parseHtml, sleep } from "./page.js";
import { get } from "./server.js";

const PREFETCH_CARDS = 8;
const PREFETCH_PAUSE_MS = 100;
/** Once the page has this many rows, a card is fetched only when it nears the viewport. */
const PREFETCH_MAX_ROWS = 30_000;

export const ROW = "tr:is(.added, .removed, .context)";

export const cards = all(".excerpt");
const requests = new Map<HTMLElement, Promise<void>>();

export const cardOf = (inner: EventTarget | null): HTMLElement | null => closest(inner, ".excerpt");
export const pathOf = (card: HTMLElement): string => JSON.parse(card.dataset.path ?? "") as string;
export const sectionOf = (card: HTMLElement): number => Number(closest(card, ".part")?.dataset.section);
export const rowsIn = (card: HTMLElement): HTMLElement[] => all(`${ROW}:not(.twin)`, card);
export const isCollapsed = (card: HTMLElement): boolean => Boolean(one(".inside", card).hidden);
export const isPending = (card: HTMLElement): boolean => card.querySelector(".pending") !== null;

/** 0 for a row that has no line on that side. */
export const lineNumber = (row: HTMLElement, side: Side): number => Number(one(`.${side}`, row).textContent);

/** In the chapter view, a file can have several cards. */
export function cardsOf(section: number, path: string): HTMLElement[] {
  return cards.filter((card) => card.dataset.path === JSON.stringify(path) && sectionOf(card) === section);
}

export function setCollapsed(card: HTMLElement, collapsed: boolean): void {
  one(".inside", card).hidden = collapsed;
  one(".toggle", card).ariaExpanded = String(!collapsed);
}

/** Updates the tab order and the side-by-side layout. Call it when a card's rows have changed. */
export function layOutRows(card: HTMLElement): void {
  for (const [index, row] of rowsIn(card).entries()) row.tabIndex = index === 0 ? 0 : -1;
  if (isSideBySide()) pairSides(card);
}

function fill(card: HTMLElement, html: string): void {
  const lines = one(".lines", card);
  lines.replaceChildren(parseHtml(html));
  lines.classList.remove("pending");
  for (const gap of all(".gap", lines)) addGapButtons(gap, Number(card.dataset.card), () => layOutRows(card));
  layOutRows(card);
}

function fetchBodies(wanted: readonly HTMLElement[]): Promise<string[]> {
  return get(
    "cards",
    wanted.map((card) => ["card", Number(card.dataset.card)]),
  );
}

export async function load(wanted: readonly HTMLElement[]): Promise<void> {
  const missing = wanted.filter((card) => !requests.has(card));
  if (missing.length > 0) {
    const request = fetchBodies(missing).then(
      (bodies) => missing.forEach((card, index) => fill(card, bodies[index] ?? "")),
      (error) => missing.forEach((card) => (one(".lines", card).textContent = messageOf(error))),
    );
    for (const card of missing) requests.set(card, request);
  }
  await Promise.all(wanted.flatMap((card) => requests.get(card) ?? []));
}

/** A hunk's scope and connections can arrive after its lines. This adds them without touching what is being typed. */
export async function addConnections(): Promise<void> {
  for (const [card, request] of [...requests]) {
    await request;
    const [html = ""] = await fetchBodies([card]);
    const updated = parseHtml(html);
    const slots = all(".lines > .connections", card);
    const hunks = all(".lines > .diff:not(.expanded) > tbody", card);
    all(".connections", updated).forEach((connections, index) => slots[index]?.replaceWith(connections));
    all("tbody", updated).forEach((hunk, index) => {
      const scope = hunk.querySelector(".scope");
      if (scope && !hunks[index]?.querySelector(".scope")) hunks[index]?.prepend(scope);
    });
    layOutRows(card);
  }
}

/** Finds the row of a line in a file's cards, and fetches it if need be. Undefined if the view does not have it. */
export async function rowAt(fileCards: HTMLElement[], side: Side, line: number): Promise<HTMLElement | undefined> {
  const find = (): HTMLElement | undefined => fileCards.flatMap(rowsIn).find((row) => lineNumber(row, side) === line);
  await load(fileCards);
  for (const card of fileCards) if (!find()) await expandTo(card, side, line);
  return find();
}

async function prefetch(): Promise<void> {
  for (;;) {
    await sleep(PREFETCH_PAUSE_MS);
    const next = cards.filter((card) => !requests.has(card) && isPending(card)).slice(0, PREFETCH_CARDS);
    if (next.length === 0 || document.getElementsByTagName("tr").length > PREFETCH_MAX_ROWS) return;
    await load(next);
  }
}

export function startCards(): void {
  const observer = new IntersectionObserver(
    (changes) => void load(changes.flatMap(({ isIntersecting, target }) => (isIntersecting && cardOf(target)) || [])),
    { rootMargin: "800px" },
  );
  for (const lines of all(".pending")) observer.observe(lines);
  for (const card of cards) {
    one(".toggle", card).addEventListener("click", () => setCollapsed(card, !isCollapsed(card)));
    card
      .querySelector(".show-lines")
      ?.addEventListener("click", () => void load([card]).then(() => rowsIn(card)[0]?.focus()));
  }
  void sleep(1000).then(prefetch);
}
