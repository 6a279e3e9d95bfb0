import type { AgentEvent, Origin, PastSession, TranscriptItem } from "./events.js";
import { agentNamed } from "./index.js";
import { readPastItems, type PastItem } from "./past-items.js";

const MAX_RECENT_ITEMS = 5000;

export interface TimedEvent {
  event: AgentEvent;
  timeMs: number;
}

/** Streams a past session as the events that hooks would have sent. */
export class PastEventReader {
  /** Rows that were damaged, and edits whose content the transcript leaves out. */
  unreadable = 0;
  /** By transcript, the items of this turn and of the one before. */
  private readonly recent = new Map<string, TranscriptItem[]>();
  /** By transcript, a text that nothing has followed yet. Older clients do not mark the message that ends a turn. */
  private readonly lastText = new Map<string, TimedEvent>();
  private readonly runningCommands = new Map<string, string>();
  private turnStartMs = 0;

  constructor(
    private readonly session: PastSession,
    private readonly root: string,
    /** What was said or done at such a time is left out. */
    private readonly isHidden: (timeMs: number) => boolean = () => false,
  ) {}

  *events(): Generator<TimedEvent> {
    for (const past of readPastItems(this.session, this.root, () => this.unreadable++)) {
      const { item, origin } = past;
      const isHidden = this.isHidden(item.timeMs);
      if (item.kind === "prompt") {
        yield* this.promptEvents(isHidden ? { ...item, text: "" } : item, origin);
        continue;
      }
      this.lastText.delete(origin.transcript);
      if (isHidden) continue;
      if ("message" in item) this.remember(item, origin.transcript);
      const event = this.eventOf(past);
      if (event) yield { event, timeMs: item.timeMs };
    }
    yield* this.takeStops();
  }

  /** The prompts, texts and calls that have just been streamed from one transcript, oldest first. */
  recentItems(transcript: string): TranscriptItem[] {
    return this.recent.get(transcript) ?? [];
  }

  private takeStops(): TimedEvent[] {
    const stops = [...this.lastText.values()].sort((a, b) => a.timeMs - b.timeMs);
    this.lastText.clear();
    return stops;
  }

  private *promptEvents(item: TranscriptItem & { kind: "prompt" }, origin: PastItem["origin"]): Generator<TimedEvent> {
    if (origin.subagent) return;
    yield* this.takeStops();
    // No hook hears of what the client writes in the person's name, such as a local command's output.
    if (item.byPerson && agentNamed(origin.agent).isGeneratedPrompt(item.text)) return;
    if (item.byPerson) this.beginTurn(item.timeMs);
    this.remember(item, origin.transcript);
    yield { event: { ...origin, kind: "prompt", text: item.text, byPerson: item.byPerson }, timeMs: item.timeMs };
  }

  private beginTurn(timeMs: number): void {
    for (const [transcript, items] of this.recent) {
      const kept = items.filter((item) => item.timeMs >= this.turnStartMs);
      this.recent.set(transcript, kept);
    }
    this.turnStartMs = timeMs;
  }

  private remember(item: TranscriptItem, transcript: string): void {
    const items = this.recentItems(transcript);
    items.push(item);
    this.recent.set(transcript, items.length > 2 * MAX_RECENT_ITEMS ? items.slice(-MAX_RECENT_ITEMS) : items);
  }

  private eventOf({ item, origin }: PastItem): AgentEvent | null {
    if (item.kind === "text") {
      const stop: AgentEvent = { ...origin, kind: "stop", message: item.text };
      if (item.endsTurn) return stop;
      this.lastText.set(origin.transcript, { event: stop, timeMs: item.timeMs });
    } else if (item.kind === "command") {
      this.runningCommands.set(item.call, item.text);
      return { ...origin, kind: "shell-start", call: item.call, command: item.text, description: null };
    } else if (item.kind === "plan") {
      return { ...origin, kind: "plan", call: item.call, text: item.text };
    } else if (item.kind === "result") {
      return this.commandEnd(item, origin);
    } else if (item.kind === "edit" && !item.failed) {
      const edit = item.timeMs > 0 ? item.readEdit() : null;
      if (edit && !("hunks" in edit && edit.hunks.length === 0))
        return { ...origin, kind: "edit", call: item.call, tool: item.tool, edit };
      this.unreadable++;
    }
    return null;
  }

  private commandEnd({ call, failed, output }: TranscriptItem & { kind: "result" }, origin: Origin): AgentEvent | null {
    const command = this.runningCommands.get(call);
    this.runningCommands.delete(call);
    const ending = command === undefined ? null : agentNamed(origin.agent).commandEnding(output, failed);
    if (command === undefined || !ending) return null;
    return {
      ...origin,
      kind: "shell-end",
      call,
      command,
      description: null,
      durationMs: null,
      patched: null,
      ...ending,
    };
  }
}
