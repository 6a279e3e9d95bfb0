import type { TranscriptItem } from "../../agents/events.js";
import { agentNamed } from "../../agents/index.js";
import type { WordsBefore } from "./narration.js";

const MAX_EARLIER_MESSAGES = 20;
const MAX_EARLIER_ITEMS = 200;

/** What is kept of an item. A prompt marks where a turn begins. */
type KeptItem =
  | { kind: "prompt" }
  | { kind: "text"; message: string | null; text: string }
  | { kind: "call"; message: string | null; call: string };

/** The words before a call, and the id of its message. */
export interface CallContext extends WordsBefore {
  message: string | null;
}

/** Reads one transcript from its end, only as far back as it is asked, and no part of it twice. */
export class TurnText {
  /** The newest first. */
  private readonly items: KeptItem[] = [];
  private readonly positions = new Map<string, number>();

  /** `source` gives a transcript's items, the newest first. */
  constructor(private readonly source: Iterator<TranscriptItem>) {}

  /**
   * Null if the call has not been written yet. `editCalls` are the calls that edited a file, and `olderCall` is one
   * that is known to come before this one, where the search can stop.
   */
  before(call: string, editCalls: ReadonlySet<string>, olderCall: string | null): CallContext | null {
    while (!this.positions.has(call) && !this.positions.has(olderCall ?? "") && this.readOne());
    const position = this.positions.get(call);
    const own = this.items[position ?? -1];
    if (position === undefined || own?.kind !== "call") return null;

    const context: CallContext = { message: own.message, beside: "", earlier: [], editsInTurn: null };
    const editMessages = new Set<string>();
    for (let at = position + 1; at <= position + MAX_EARLIER_ITEMS; at++) {
      while (at >= this.items.length && this.readOne());
      const item = this.items[at];
      if (!item || item.kind === "prompt") return { ...context, editsInTurn: editMessages.size };
      const isOwnMessage = item.message !== null && item.message === own.message;
      if (item.kind === "call") {
        if (!isOwnMessage && editCalls.has(item.call)) editMessages.add(item.message ?? item.call);
      } else if (isOwnMessage && context.beside === "") context.beside = item.text;
      else if (context.earlier.length < MAX_EARLIER_MESSAGES)
        context.earlier.push({ text: item.text, editsSince: editMessages.size });
    }
    return context;
  }

  /** Returns false at the start of the transcript. */
  private readOne(): boolean {
    const next = this.source.next();
    if (next.done) return false;
    const item = next.value;
    if (item.kind === "prompt" && item.byPerson) this.items.push({ kind: "prompt" });
    else if (item.kind === "text" && item.text.trim() !== "")
      this.items.push({ kind: "text", message: item.message, text: item.text });
    else if ("call" in item && "message" in item)
      this.positions.set(item.call, this.items.push({ kind: "call", message: item.message, call: item.call }) - 1);
    return true;
  }
}

/** Gives the text of one agent's transcript. `agent` is the `name` of an Agent. */
export type TurnTextSource = (agent: string | undefined, transcript: string) => TurnText;

/** Reads the transcripts' files. They must not grow while the result is in use. */
export function turnTextFromFiles(): TurnTextSource {
  const open = new Map<string, TurnText>();
  return (agent, transcript) => {
    const text = open.get(transcript) ?? new TurnText(agentNamed(agent).readBackwards(transcript));
    open.set(transcript, text);
    return text;
  };
}
