// The actions that the page can POST. Each one validates its request and returns the event to log.
import * as z from "zod/mini";
import { CcrError } from "../../support/errors.js";
import { describeIssue } from "../../support/schema.js";
import { requireOpen, validateText } from "../agent/reply.js";
import { redactComment } from "../comments.js";
import type { ReviewEvent } from "../store/events.js";
import { requireThread } from "../store/find.js";
import type { ReviewLog } from "../store/log.js";
import { pickFor, type LiveReview } from "../store/review.js";
import type { VersionReader } from "../version/reader.js";

type Action = (body: unknown, review: LiveReview, versions: VersionReader) => ReviewEvent;

const position = z.int().check(z.gte(0));
const line = z.int().check(z.gte(1));
const optionalText = z.prefault(z.string(), "");
const RequestKey = z.object({ key: z.optional(z.string().check(z.maxLength(64))) });

const ThreadRequest = z.object({
  version: line,
  section: z.prefault(position, 0),
  file: z.string(),
  lines: z.prefault(z.nullable(z.object({ side: z.enum(["old", "new"]), from: line, to: line })), null),
  text: z.string(),
});
const CommentRequest = z.object({ thread: z.string(), text: z.string() });
const PickRequest = z.object({ thread: z.string(), ask: z.string(), option: position, text: optionalText });
const MarkRequest = z.object({ print: z.string(), on: z.boolean() });
const SubmitRequest = z.object({ version: line, text: optionalText });

function parse<Schema extends z.ZodMiniType>(schema: Schema, body: unknown): z.output<Schema> {
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  throw new CcrError("USAGE", `In the request, ${describeIssue(result.error, "the body")}.`);
}

function requireLatest(review: LiveReview, version: number | undefined): void {
  if (version === review.version) return;
  throw new CcrError("CONFLICT", `The review is now at version ${review.version}. Open that one to go on.`);
}

const validateOptionalText = (text: string, subject: string): string =>
  text.trim() === "" ? "" : validateText(text, subject, redactComment);

const thread: Action = (body, review, versions) => {
  const { version, section, file, lines, text } = parse(ThreadRequest, body);
  requireLatest(review, version);
  const anchor = versions.anchor({ version, section, file }, lines);
  return { type: "thread", thread: review.nextThreadId(), anchor, text: validateText(text, "comment", redactComment) };
};

const comment: Action = (body, review) => {
  const { thread: threadId, text } = parse(CommentRequest, body);
  const { id: thread, version } = requireThread(review, threadId);
  requireLatest(review, version);
  return {
    type: "message",
    thread,
    said: { by: "user", kind: "comment", text: validateText(text, "comment", redactComment) },
  };
};

const pick: Action = (body, review) => {
  const { thread, ask, option, text } = parse(PickRequest, body);
  const found = requireThread(review, thread);
  requireLatest(review, found.version);
  const askMessage = found.messages.find(({ id }) => id === ask);
  const label = askMessage?.kind === "ask" ? askMessage.options[option]?.label : undefined;
  if (label === undefined) throw new CcrError("NOT_FOUND", "The thread has no such option.");
  if (pickFor(found, ask)) throw new CcrError("CONFLICT", "This has been answered. Add a comment to change your mind.");
  const said = { by: "user", kind: "pick", text: validateOptionalText(text, "note"), ask, option, label } as const;
  return { type: "message", thread: found.id, said };
};

const mark: Action = (body, review, versions) => {
  const { print, on } = parse(MarkRequest, body);
  const files = versions.get(review.version).sections.flatMap(({ facts }) => facts);
  if (!files.some((file) => file.print === print))
    throw new CcrError("NOT_FOUND", "The latest version has no such diff.");
  return { type: "mark", print, on };
};

const submit: Action = (body, review) => {
  const { version, text } = parse(SubmitRequest, body);
  requireLatest(review, version);
  return { type: "submit", summary: validateOptionalText(text, "summary") };
};

const close: Action = () => ({ type: "close" });

export const ACTIONS = new Map(Object.entries({ thread, comment, pick, mark, submit, close }));

/** Runs an action and logs its event. A repeated request, with the same key, changes nothing. */
export function performAction(action: Action, body: unknown, log: ReviewLog, versions: VersionReader): Promise<void> {
  const { key } = parse(RequestKey, body);
  return log.update((review) => {
    if (key && review.requestKeys.has(key)) return;
    requireOpen(review);
    log.append({ ...action(body, review, versions), key });
  });
}
