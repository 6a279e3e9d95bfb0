// The filter, the side-by-side switch, and jumps to files, lines and threads.
import { all, closest, keepInPlace, one } from "../dom.js";
import { isSideBySide, setSideBySide } from "../side-by-side.js";
import { cardOf, cards, cardsOf, isPending, load, pathOf, rowAt, setCollapsed } from "./cards.js";
import { storage } from "./page.js";
import { currentCard } from "./selection.js";
import { threads } from "./threads.js";

export const filter = one<HTMLInputElement>("#filter");

function applyFilter(): void {
  const wanted = filter.value.trim().toLowerCase();
  for (const card of cards) card.hidden = !pathOf(card).toLowerCase().includes(wanted);
  for (const item of all("[data-for]")) item.hidden = cards[Number(item.dataset.for)]?.hidden ?? false;
  for (const group of all(".part, .chapter, .passage, .folder")) {
    group.hidden = !group.querySelector(":is(.excerpt, [data-for]):not([hidden])");
  }
  const countFiles = (some: HTMLElement[]): number => new Set(some.map(pathOf)).size;
  const shown = cards.filter((card) => !card.hidden);
  one("#matches").textContent = wanted ? `${countFiles(shown)} of ${countFiles(cards)} files` : "";
}

export function clearFilter(): void {
  filter.value = "";
  applyFilter();
}

export function toggleSideBySide(): void {
  keepInPlace(currentCard(), () => setSideBySide(!isSideBySide()));
  storage.set("split", isSideBySide() || null);
}

export function nextView(): void {
  const links = all(".views a");
  links[(links.findIndex((link) => link.ariaCurrent) + 1) % links.length]?.click();
}

/** Scrolls to `target` and focuses it, even if it is collapsed or filtered out. */
export function goTo(target: HTMLElement | null | undefined): void {
  if (!target?.isConnected) return;
  const card = cardOf(target);
  if (card?.hidden) clearFilter();
  if (card && card !== target) setCollapsed(card, false);
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target.matches("tr, .thread") ? "center" : "start" });
}

/** The card above is fetched too, or it would grow later and push this one out of view. */
async function goToCard(card: HTMLElement | undefined): Promise<void> {
  if (!card) return;
  goTo(card);
  const index = cards.indexOf(card);
  await load(cards.slice(Math.max(index - 1, 0), index + 1).filter(isPending));
  if (document.activeElement === card) goTo(card);
}

export function moveCard(by: 1 | -1): void {
  const shown = cards.filter((card) => card.checkVisibility());
  const current = currentCard();
  const hasStarted = current?.contains(document.activeElement) || scrollY > 0;
  void goToCard(hasStarted ? shown[shown.findIndex((card) => card === current) + by] : current);
}

export function moveThread(by: 1 | -1): void {
  const nodes = all(".thread");
  const direction = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const from = closest(document.activeElement, ".thread") ?? document.activeElement ?? document.body;
  const ahead = nodes.filter((node) => from.compareDocumentPosition(node) & direction);
  goTo((ahead.length > 0 ? ahead : nodes).at(by > 0 ? 0 : -1));
}

/** A connection's link is `#file-3`, `#file-3-line-12` or `#file-3-old-12`, within its section. */
async function followConnection(link: HTMLAnchorElement): Promise<void> {
  const [, file, kind, line] = /^#(file-\d+)(?:-(line|old)-(\d+))?$/.exec(link.hash) ?? [];
  const fileCards = all(`[data-file="${file}"]`, link.closest(".part") ?? document);
  goTo((kind && (await rowAt(fileCards, kind === "old" ? "old" : "new", Number(line)))) || fileCards[0]);
}

/** Other pages of the review link here as `#thread-ID` or `#file=SECTION:PATH`. */
export async function followHash(): Promise<void> {
  const hash = decodeURIComponent(location.hash);
  const [, section, path] = /^#file=(\d+):(.+)/s.exec(hash) ?? [];
  const card = path ? cardsOf(Number(section), path)[0] : undefined;
  if (card) setCollapsed(card, false);
  void goToCard(card);
  const thread = threads.get(hash.replace("#thread-", ""));
  await thread?.inserted;
  goTo(thread?.node);
}

/** Marks the current file in the file list, and scrolls the list, but not the page, to it. */
function highlightCurrentFile(): void {
  const list = one(".contents");
  const link = list.querySelector(`[data-for="${currentCard()?.dataset.card}"] a`);
  if (!link || link.ariaCurrent) return;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link.ariaCurrent = "location";
  const [inner, outer] = [link.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
}

export function startNavigation(): void {
  addEventListener("scroll", highlightCurrentFile, { passive: true });
  one("main").addEventListener("focusin", highlightCurrentFile);
  filter.addEventListener("input", applyFilter);
  one("#split").addEventListener("click", toggleSideBySide);
  if (storage.get("split")) setSideBySide(true);
  addEventListener("hashchange", () => void followHash());
  addEventListener("click", (event) => {
    const link = closest<HTMLAnchorElement>(event.target, "a[href^='#file-'], a[href^='#card-']");
    if (!link) return;
    event.preventDefault();
    void (link.hash.startsWith("#card-") ? goToCard(one<HTMLElement>(link.hash)) : followConnection(link));
  });
}
