// The diff component's script. A page can be read without it, unless its cards start pending.
import { closest } from "../dom.js";
import { allCards, cardOf, isCollapsed, isPending, ROWS_EVENT, rowsIn, setCollapsed } from "./cards.js";
import { colourWhenNear, startColours } from "./colours.js";
import { startContents } from "./contents.js";
import { startCopy } from "./copy.js";
import { applyFilter, startFilter } from "./filter.js";
import { addGapButtons } from "./gaps.js";
import { host, type ReaderHost } from "./host.js";
import { showWholeFile, startKeys } from "./keys.js";
import { layOutRows } from "./layout.js";
import { startLinks } from "./links.js";
import { load, startLoading } from "./loading.js";
import { collapseInPlace, refreshMarks, startMarks } from "./marks.js";
import { ARRANGED_EVENT, startOptions } from "./options.js";
import { startPlace } from "./place.js";

function prepare(card: HTMLElement): void {
  card.style.setProperty("--rows", card.dataset.rows ?? "");
  addGapButtons(card);
  if (host.handlesLineNumbers) for (const [index, row] of rowsIn(card).entries()) row.tabIndex = index === 0 ? 0 : -1;
  layOutRows(card);
  colourWhenNear(card);
}

function startCards(): void {
  allCards().forEach(prepare);
  addEventListener(ROWS_EVENT, ({ target }) => prepare(target as HTMLElement), { capture: true });
  addEventListener("click", ({ target }) => {
    const card = cardOf(target);
    if (card && closest(target, ".toggle")) collapseInPlace(card, !isCollapsed(card));
    if (card && closest(target, ".expand")) void showWholeFile(card);
  });
  // The browser also opens a card by itself, for its summary and for what its search finds.
  const onToggle = ({ target }: Event): void => {
    const card = target instanceof Element && target.matches(".excerpt > details") ? cardOf(target) : null;
    if (!card) return;
    setCollapsed(card, isCollapsed(card));
    layOutRows(card);
    // Each card that starts open is reported here too, and is loaded only when it nears the viewport.
    if (isPending(card) && !isCollapsed(card) && card.getBoundingClientRect().top < innerHeight) void load([card]);
  };
  addEventListener("toggle", onToggle, { capture: true });
  document.addEventListener(ARRANGED_EVENT, () => {
    allCards().forEach(prepare);
    applyFilter();
    refreshMarks();
  });
}

export function startReader(page: ReaderHost): void {
  Object.assign(host, page);
  document.documentElement.classList.add("scripted");
  for (const start of [
    startCards,
    startOptions,
    startFilter,
    startMarks,
    startLinks,
    startColours,
    startCopy,
    startKeys,
    startContents,
  ])
    start();
  startLoading();
  startPlace();
}
