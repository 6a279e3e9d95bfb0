// Reviewed marks, the progress bar, and the thread counts in the file list.
import { all, one } from "../dom.js";
import { cardOf, cards, pathOf, sectionOf, setCollapsed } from "./cards.js";
import { isWritable, pluralize, settings } from "./page.js";
import { post } from "./server.js";
import { threads } from "./threads.js";

/** The fingerprints of the files that are marked as reviewed. */
let marks = new Set<string | undefined>();

const markableCards = cards.filter(({ dataset }) => dataset.fingerprint);
const checkboxOf = (card: HTMLElement): HTMLInputElement => one(".mark input", card);

function countThreads(): (card: HTMLElement) => number {
  const counts = new Map<string, number>();
  for (const { data } of threads.values()) {
    const key = `${data.section}:${data.file}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return (card) => counts.get(`${sectionOf(card)}:${pathOf(card)}`) ?? 0;
}

function updateFileList(threadCount: (card: HTMLElement) => number): void {
  for (const item of all(".contents [data-for]")) {
    const card = cards[Number(item.dataset.for)];
    if (!card) continue;
    const amount = threadCount(card);
    const isMarked = marks.has(card.dataset.fingerprint);
    const tally = one(".tally", item);
    const title = [amount && pluralize(amount, "thread"), isMarked && "reviewed"].filter(Boolean).join(", ");
    if (tally.title === title) continue;
    item.classList.toggle("reviewed", isMarked);
    Object.assign(tally, { title, textContent: amount || "" });
  }
}

/** A file collapses when it is marked, unless it has a thread or an open comment form. */
export function showMarks(fingerprints: Iterable<string | undefined>): void {
  const [before, threadCount] = [marks, countThreads()];
  marks = new Set(fingerprints);
  for (const card of markableCards) {
    const isMarked = marks.has(card.dataset.fingerprint);
    Object.assign(checkboxOf(card), { checked: isMarked, disabled: !isWritable() });
    if (isMarked === before.has(card.dataset.fingerprint)) continue;
    const hasComments = threadCount(card) > 0 || card.querySelector(".composer") !== null;
    setCollapsed(card, isMarked && !hasComments);
  }
  const total = settings.fingerprints.length;
  const done = settings.fingerprints.filter((fingerprint) => marks.has(fingerprint)).length;
  Object.assign(one("#progress"), { max: total, value: done });
  one("#reviewed").textContent = `${done} of ${total} reviewed`;
  updateFileList(threadCount);
}

async function sendMark(card: HTMLElement): Promise<void> {
  await post("mark", { print: card.dataset.fingerprint, on: checkboxOf(card).checked }).catch(() => showMarks(marks));
  // By the time that the server has answered, the reader may have gone on to another file.
  if ((cardOf(document.activeElement) ?? card) === card) card.scrollIntoView({ block: "nearest" });
}

export function startMarks(): void {
  for (const card of markableCards) checkboxOf(card).addEventListener("change", () => void sendMark(card));
}
