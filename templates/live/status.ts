// The header: whether the agent is listening, the review's status, and the Submit and Close buttons.
import type { PageState } from "../../lib/live/page/protocol.js";
import { all, closest, one } from "../dom.js";
import { connectForm } from "./forms.js";
import { element, isWritable, pluralize, settings } from "./page.js";
import { threads, unsentDrafts } from "./threads.js";

const END_MESSAGES = {
  submitted: "Submitted. Claude has your feedback and may edit again. Keep this tab open for the next version.",
  closed: "This review was closed without submitting.",
  expired: "This review expired after 24 idle hours. /review-live opens it again.",
};
const DOWN = "The server is down, so Claude may edit. Nothing is lost. If it does not return, run /review-live.";
const PAUSED = "ccr is off, so this review is paused and Claude may edit. Nothing is lost: ccr on resumes it.";

const versionMenu = one<HTMLSelectElement>("#version");
const submitDialog = one<HTMLDialogElement>("#submitting");
const closeDialog = one<HTMLDialogElement>("#closing");

let state: PageState | null = null;
let isOnline = false;

const versionUrl = (version: number | string): string => `?version=${version}&view=${settings.view}`;
const code = (text: string): HTMLElement => element("code", {}, text);
const notice = (...content: (Node | string)[]): HTMLElement => element("p", { className: "notice" }, ...content);
const warning = (...content: (Node | string)[]): HTMLElement =>
  element("p", { className: "notice warning" }, ...content);

function driftNotice({ count, paths }: PageState["drift"]): HTMLElement {
  const named = paths.join(", ") + (count > paths.length ? ", …" : "");
  const subject = `${pluralize(count, "file")} ${count === 1 ? "has" : "have"} changed since this version was frozen`;
  return warning(`${subject}: `, code(named), ". For a new version, run /review-live.");
}

function detachedNotice({ session }: PageState): HTMLElement {
  if (!session) return notice("No Claude Code window is attached. For Claude to answer, type /review-live in one.");
  return notice("Its Claude Code window has closed. For Claude to answer, run ", code(`claude --resume ${session}`));
}

function currentNotices(): HTMLElement[] {
  if (!state) return [warning(DOWN)];
  const { latest, status, attached, paused, drift } = state;
  if (latest !== settings.version) {
    const link = element("a", { href: versionUrl(latest) }, `Go to version ${latest}`);
    return [notice(`This is version ${settings.version}. `, link)];
  }
  if (status === "submitted" && !attached) {
    return [notice("Submitted. To hand it over, tell Claude to run ", code(`ccr live feedback ${settings.review}`))];
  }
  if (status !== "open") return [notice(END_MESSAGES[status])];
  if (paused) return [warning(PAUSED)];
  if (!isOnline) return [warning(DOWN)];
  return [...(attached ? [] : [detachedNotice(state)]), ...(drift.count > 0 ? [driftNotice(drift)] : [])];
}

function presence(): [className: string, text: string] {
  if (!isOnline || !isWritable() || !state?.attached) return ["", ""];
  return state.listening ? ["listening", "Claude is listening"] : ["away", "Claude is busy or away"];
}

/** While the server is down, a link to another page of the review would replace this one with the browser's error. */
function disableLinksIfOffline(): void {
  document.body.classList.toggle("offline", !isOnline);
  versionMenu.disabled = !isOnline;
  for (const link of all("a[href^='?']")) link.ariaDisabled = isOnline ? null : "true";
}

function renderHeader(): void {
  const [className, textContent] = presence();
  if (one("#presence").textContent !== textContent) Object.assign(one("#presence"), { className, textContent });
  const notices = currentNotices();
  const text = notices.map((paragraph) => paragraph.textContent).join("");
  if (one("#notices").textContent !== text) one("#notices").replaceChildren(...notices);
  disableLinksIfOffline();
}

export function showStatus(next: PageState): void {
  const hadEnded = state !== null && state.status !== "open" && state.latest === settings.version;
  // The listener exits once it has taken the feedback, which must not read as if Claude never got it.
  const hadListener = next.status === "submitted" && state?.attached === true;
  state = { ...next, attached: next.attached || hadListener };
  isOnline = true;
  const isLatest = state.latest === settings.version;
  if (hadEnded && !isLatest) location.assign(versionUrl(state.latest));
  document.body.classList.toggle("read-only", !isLatest || state.status !== "open");
  if (!isWritable()) for (const dialog of all<HTMLDialogElement>("dialog[open]")) dialog.close();
  renderHeader();
}

export function showDisconnected(): void {
  isOnline = false;
  renderHeader();
}

export function askToSubmit(): void {
  if (!isWritable()) return;
  const [open, drafts] = [state?.openQuestions ?? 0, unsentDrafts().length];
  one("#handover").textContent = [
    `Claude gets ${pluralize(threads.size, "thread")} and may edit again.`,
    open > 0 && `It will ask ${pluralize(open, "open question")} in the terminal first.`,
    drafts > 0 && `${pluralize(drafts, "unsent draft")} will be left out.`,
  ]
    .filter(Boolean)
    .join(" ");
  submitDialog.showModal();
}

export function startStatus(): void {
  for (const [action, dialog] of Object.entries({ submit: submitDialog, close: closeDialog })) {
    connectForm(one("form", dialog), { name: action, action, onSent: () => dialog.close() });
    one(".cancel", dialog).addEventListener("click", () => dialog.close());
  }
  addEventListener("click", (event) => closest(event.target, "a[aria-disabled]") && event.preventDefault());
  one("#submit").addEventListener("click", askToSubmit);
  one("#close").addEventListener("click", () => closeDialog.showModal());
  versionMenu.addEventListener("change", () => location.assign(versionUrl(versionMenu.value)));
  // Sticky captions and jumps stop below the header, whose height changes with its notices.
  const header = one("header");
  const measure = (): void => document.documentElement.style.setProperty("--header", `${header.offsetHeight}px`);
  new ResizeObserver(measure).observe(header);
}
