import { LIVE_LIMITS } from "../limits.js";
import type { LoggedEvent, MessageBody, ThreadAnchor } from "./events.js";

export type LiveStatus = "open" | "submitted" | "expired" | "closed";
export type ThreadMessage = MessageBody & { id: string; at: string };

export interface Thread extends ThreadAnchor {
  id: string;
  version: number;
  messages: ThreadMessage[];
}

/** A copy of a version's threads, taken at Submit. */
interface Submission {
  version: number;
  at: string;
  summary: string;
  threads: Thread[];
  /** What the user said in the terminal afterwards, by the question's id. */
  answers: Map<string, string>;
}

/** A live review's state, built by applying the events of its log in order. */
export class LiveReview {
  createdAt = 0;
  /** The time of the last comment, reply or start. */
  activeAt = 0;
  version = 0;
  frozen = { tree: "", at: 0 };
  ended: "submitted" | "closed" | null = null;
  readonly threads = new Map<string, Thread>();
  readonly marks = new Set<string>();
  readonly submissions: Submission[] = [];
  /** The session that each version was started from. */
  readonly sessions = new Map<number, string | null>();
  readonly requestKeys = new Set<string>();
  /** The message ids, and the submission, that have not been delivered to the agent yet. */
  undelivered = { messages: new Set<string>(), submit: false };
  /** By message id, the session that each of the user's messages was delivered to. */
  readonly deliveredTo = new Map<string, string | null>();

  constructor(readonly id: string) {}

  status(now = Date.now()): LiveStatus {
    return this.ended ?? (now - this.activeAt >= LIVE_LIMITS.idleMs ? "expired" : "open");
  }

  threadsOf(version: number): Thread[] {
    return [...this.threads.values()].filter((thread) => thread.version === version);
  }

  nextThreadId(): string {
    const last = [...this.threads.keys()].at(-1)?.split("-").at(-1) ?? 0;
    return `${this.id}-${Number(last) + 1}`;
  }

  apply(event: LoggedEvent): void {
    const { at } = event;
    switch (event.type) {
      case "start":
        this.createdAt ||= Date.parse(at);
        this.activeAt = Date.parse(at);
        this.version = event.version;
        this.frozen = { tree: event.tree, at: event.frozenAt };
        this.sessions.set(event.version, event.session);
        this.ended = null;
        this.undelivered.submit = false;
        break;
      case "thread":
        this.threads.set(event.thread, { id: event.thread, version: this.version, ...event.anchor, messages: [] });
        this.addMessage(event.thread, { by: "user", kind: "comment", text: event.text }, at);
        break;
      case "message":
        this.addMessage(event.thread, event.said, at);
        break;
      case "mark":
        if (event.on) this.marks.add(event.print);
        else this.marks.delete(event.print);
        break;
      case "submit":
        this.submit(event.summary, at);
        break;
      case "answer":
        this.submissions.at(-1)?.answers.set(event.question, event.text);
        break;
      case "close":
        this.ended = "closed";
        this.undelivered = { messages: new Set(), submit: false };
        break;
      case "heard":
        for (const id of this.undelivered.messages) this.deliveredTo.set(id, event.session);
        this.undelivered = { messages: new Set(), submit: false };
        break;
    }
    if (event.key) this.requestKeys.add(event.key);
  }

  private addMessage(threadId: string, body: MessageBody, at: string): void {
    const messages = this.threads.get(threadId)?.messages;
    if (!messages) return;
    const id = `${threadId}.${messages.length + 1}`;
    if (body.by === "user") this.undelivered.messages.add(id);
    messages.push({ id, at, ...body });
    this.activeAt = Date.parse(at);
  }

  private submit(summary: string, at: string): void {
    const threads = structuredClone(this.threadsOf(this.version));
    this.submissions.push({ version: this.version, at, summary, threads, answers: new Map() });
    this.ended = "submitted";
    // The feedback includes every comment, so none has to be delivered separately.
    this.undelivered = { messages: new Set(), submit: true };
  }
}

type PickMessage = ThreadMessage & { kind: "pick" };

export function pickFor({ messages }: Thread, ask: string): PickMessage | undefined {
  return messages.find((message): message is PickMessage => message.kind === "pick" && message.ask === ask);
}

/** The agent's questions and asks that the user has not answered with a pick or a later comment. */
export function openQuestions(thread: Thread): ThreadMessage[] {
  const sinceLastComment = thread.messages.slice(thread.messages.findLastIndex(({ kind }) => kind === "comment") + 1);
  return sinceLastComment.filter(({ id, kind }) => kind === "question" || (kind === "ask" && !pickFor(thread, id)));
}

/** A pick needs no reply, but a comment does. */
export function awaitsReply({ messages }: Thread): boolean {
  return messages.findLast(({ kind }) => kind !== "pick")?.by === "user";
}

/** `src/a.ts:3-5`, or `src/a.ts:3 (old side)`. */
export function formatThreadLocation({ file, lines }: Pick<ThreadAnchor, "file" | "lines">): string {
  if (!lines) return file;
  const range = lines.from === lines.to ? lines.from : `${lines.from}-${lines.to}`;
  return `${file}:${range}${lines.side === "old" ? " (old side)" : ""}`;
}
