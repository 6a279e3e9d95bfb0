// Threads, and composers: the forms that start a thread.
import type { PageState, ShownThread, ThreadLocation } from "../../lib/live/page/protocol.js";
import { all, closest, one } from "../dom.js";
import { cardOf, cardsOf, layOutRows, lineNumber, rowAt, rowsIn } from "./cards.js";
import { connectForm, discardDraft, draftNames, readDraft } from "./forms.js";
import { cloneTemplate, element, isWritable, parseHtml, settings } from "./page.js";

export type SideRange = NonNullable<ThreadLocation["lines"]>;

interface MountedThread {
  data: ShownThread;
  node: HTMLElement;
  /** Resolves once the node is in the page. */
  inserted: Promise<void>;
}

/** The threads by id. */
export const threads = new Map<string, MountedThread>();
/** The open composers, by the names of their drafts. */
const composers = new Map<string, { form: HTMLFormElement; location: ThreadLocation }>();

const isEmpty = (form: HTMLFormElement): boolean => one<HTMLTextAreaElement>("textarea", form).value === "";

function describe({ lines }: ThreadLocation): string {
  if (!lines) return "On the whole file";
  const { side, from, to } = lines;
  return `${from === to ? `Line ${from}` : `Lines ${from} to ${to}`}${side === "old" ? ", old side" : ""}`;
}

export function isInRange(row: HTMLElement, { side, from, to }: SideRange): boolean {
  return from <= lineNumber(row, side) && lineNumber(row, side) <= to;
}

/** In the view of changes since the last version, the old side is not the text that threads are about. */
export function hasRows(lines: SideRange | null): lines is SideRange {
  return lines !== null && !(settings.view === "since" && lines.side === "old");
}

/** The rows of a location that are on the page. */
function rowsOf({ section, file, lines }: ThreadLocation): HTMLElement[] {
  if (!hasRows(lines)) return [];
  return cardsOf(section, file)
    .flatMap(rowsIn)
    .filter((row) => isInRange(row, lines));
}

function highlightDiscussedRows(): void {
  for (const row of all("tr.discussed")) row.classList.remove("discussed");
  const locations = [
    ...[...threads.values()].map(({ data }) => data),
    ...[...composers.values()].map(({ location }) => location),
  ];
  for (const row of locations.flatMap(rowsOf)) row.classList.add("discussed");
}

/** Inserts `node` below the location's last line, or else at the top of its file. */
async function insertAt(node: HTMLElement, location: ThreadLocation): Promise<void> {
  const { section, file, lines } = location;
  const fileCards = cardsOf(section, file);
  one(".about", node).textContent = describe(location);
  let row: Element | undefined = hasRows(lines) ? await rowAt(fileCards, lines.side, lines.to) : undefined;
  if (!row) return fileCards[0]?.querySelector(".on-whole")?.append(node);
  while (row.nextElementSibling?.matches(".between")) row = row.nextElementSibling;
  row.after(element("tr", { className: "between" }, element("td", { colSpan: 4 }, node)));
  const card = cardOf(row);
  if (card) layOutRows(card);
  highlightDiscussedRows();
}

function closeComposer(name: string): void {
  const composer = composers.get(name);
  if (!composer) return;
  const { form, location } = composer;
  const [card, hadFocus] = [cardOf(form), form.contains(document.activeElement)];
  (form.closest(".between") ?? form).remove();
  composers.delete(name);
  discardDraft(name);
  if (card) layOutRows(card);
  highlightDiscussedRows();
  if (hadFocus) (rowsOf(location).at(-1) ?? card)?.focus({ preventScroll: true });
}

/** Opens the form for a new thread. Returns undefined if it was closed while its lines were being fetched. */
export async function openComposer(location: ThreadLocation): Promise<HTMLFormElement | undefined> {
  const name = `new:${JSON.stringify(location)}`;
  for (const [other, { form }] of composers) {
    if (other !== name && form.isConnected && isEmpty(form)) closeComposer(other);
  }
  if (!composers.has(name)) {
    const form = cloneTemplate<HTMLFormElement>("#composer");
    composers.set(name, { form, location });
    connectForm(form, { name, action: "thread", body: location, onSent: () => closeComposer(name) });
    one(".cancel", form).addEventListener("click", () => closeComposer(name));
    form.addEventListener("keydown", ({ key }) => key === "Escape" && isEmpty(form) && closeComposer(name));
    await insertAt(form, location);
  }
  return composers.get(name)?.form;
}

export function restoreComposers(): void {
  for (const name of draftNames()) {
    if (name.startsWith("new:")) void openComposer(JSON.parse(name.slice("new:".length)) as ThreadLocation);
  }
}

export function unsentDrafts(): string[] {
  return draftNames().filter((name) => name !== "submit" && readDraft(name)?.text);
}

function mountThread(data: ShownThread): MountedThread {
  const node = Object.assign(cloneTemplate("#thread"), { id: `thread-${data.id}` });
  node.ariaLabel = `Thread: ${describe(data)}`;
  connectForm(one(".reply", node), { name: data.id, action: "comment", body: { thread: data.id } });
  const thread = { data, node, inserted: insertAt(node, data) };
  threads.set(data.id, thread);
  return thread;
}

/** Connects the form of a multiple-choice question from the agent. */
function connectQuestion(form: HTMLFormElement, thread: string, ask: string): void {
  connectForm(form, { name: ask, action: "pick", body: { thread, ask } });
  for (const option of all(".option", form)) {
    const radio = one("input", option);
    radio.addEventListener("click", (event) => isWritable() || event.preventDefault());
    // A preview is outside the label, so that its text can be selected and its links followed.
    option.addEventListener("click", ({ target }) => {
      if (!closest(target, "label, a") && getSelection()?.isCollapsed) radio.click();
    });
  }
}

/** Only new and changed messages are rendered, so that text being typed in the thread is kept. */
export function showThread(data: ShownThread): MountedThread {
  const thread = Object.assign(threads.get(data.id) ?? mountThread(data), { data });
  const list = one("ol", thread.node);
  for (const [index, { id, state, html }] of data.messages.entries()) {
    const old = list.children[index];
    if (old?.getAttribute("data-state") === state) continue;
    const item = one(".message", parseHtml(html));
    item.dataset.state = state;
    if (old?.contains(document.activeElement)) thread.node.focus({ preventScroll: true });
    if (old) old.replaceWith(item);
    else list.append(item);
    const question = item.querySelector<HTMLFormElement>(".ask");
    if (state === "answered") discardDraft(id);
    else if (question) connectQuestion(question, data.id, id);
  }
  return thread;
}

export function showWaiting({ unheard, attached }: PageState): void {
  const waiting = attached ? "Waiting for Claude to pick this up…" : "Kept until a Claude Code window is attached.";
  for (const { data, node } of threads.values()) {
    const isDelivered = !data.messages.some(({ id }) => unheard.includes(id));
    const text = isDelivered ? "Claude has your comment…" : waiting;
    one(".awaiting", node).textContent = data.awaitsReply ? text : "";
  }
}
