// What the agent is told. It pays for every word, each time.
import { splitLines, escapeControls } from "../../support/text.js";
import { placeOf, type Message, type Thread } from "../store/review.js";
import type { News } from "./listen.js";

const HOW_TO_REPLY = [
  "Answer each comment in its thread, briefly, then end your turn. Change no file until the review is submitted.",
  "  ccr live reply THREAD 'Markdown' [--kind question]   (default kind: clarification)",
  `  ccr live ask THREAD '{"header":"…","question":"…","options":[{"label":"…","description":"…","code" or "markdown":"preview"},…]}'   (to offer a choice)`,
];

export const AFTER_START =
  "Give the user this URL and end your turn. Their comments will wake you; do not poll. Edits are denied until they submit.";

export function denial(review: string, url: string): string {
  return (
    `The user is reviewing your changes (live review ${review}, ${url}), so edits are denied until they press Submit or close it. ` +
    "Do not change files any other way. Answer their comments with ccr live reply, or end your turn: you will be woken."
  );
}

const indented = (text: string, lead: string): string[] => splitLines(text).map((line) => lead + escapeControls(line));

/** An ask may have no question, only a header. */
export function wordsOf(message: Message): string {
  return message.kind === "ask" ? [message.header, message.text].filter(Boolean).join(": ") : message.text;
}

function messageLines(message: Message): string[] {
  const [first = "", ...rest] = indented(wordsOf(message), "");
  const label =
    message.kind === "pick"
      ? `user picked "${escapeControls(message.label)}"${first && ", with notes:"}`
      : `${message.by === "user" ? "user" : `you (${message.kind})`}:`;
  const options = message.kind === "ask" ? message.options : [];
  return [
    `  ${label} ${first}`.trimEnd(),
    ...rest.map((line) => `    ${line}`),
    ...options.flatMap((option) =>
      indented(`- ${option.label}${option.description && `: ${option.description}`}`, "    "),
    ),
  ];
}

/** The code is quoted only with a thread's first message. */
export function threadLines(thread: Thread): string[] {
  const { id, branch, quote, messages } = thread;
  return [
    `Thread ${id} on ${escapeControls(placeOf(thread))}${branch === null ? "" : `, branch ${escapeControls(branch)}`}`,
    ...(messages[0]?.id === `${id}.1` ? quote.map((line) => `  | ${escapeControls(line)}`) : []),
    ...messages.flatMap(messageLines),
  ];
}

export function newsLines({ review, status, threads }: News): string[] {
  if (status === "submitted") {
    return [`Live review ${review} was submitted, so edits are allowed. Run: ccr live feedback ${review}`];
  }
  const hasComment = threads.some(({ messages }) => messages.some(({ kind }) => kind === "comment"));
  const onlyPicks =
    "Reply (ccr live reply THREAD '…') only if something is unclear. End your turn; change no file yet.";
  return [`Live review ${review}:`, ...threads.flatMap(threadLines), ...(hasComment ? HOW_TO_REPLY : [onlyPicks])];
}

/** For a session that has lost its context, or never had it. `waiting` are comments that were told and not answered. */
export function reminder(review: string, waiting: readonly Thread[]): string {
  const lead = `Live review ${review} is open: edits are denied until the user submits it.`;
  return [lead, ...waiting.flatMap(threadLines), ...(waiting.length > 0 ? HOW_TO_REPLY : [])].join("\n");
}
