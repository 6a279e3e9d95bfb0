import { basename } from "node:path";
import { LIMITS, MIB } from "../support/limits.js";
import type { Origin, PastSession, TranscriptItem } from "./events.js";
import { agentNamed } from "./index.js";

/** Enough to learn when and where a transcript begins. */
const FIRST_ROWS = { lineBytes: 4 * MIB, stringBytes: 4096 };

/** One thing that a past session's agent, or one of its subagents, did. */
export interface PastItem {
  item: TranscriptItem;
  origin: Origin & { transcript: string };
}

export function firstItemOf(agent: string, transcript: string): TranscriptItem | null {
  for (const { items } of agentNamed(agent).readTranscript(transcript, FIRST_ROWS)) if (items[0]) return items[0];
  return null;
}

function* itemsIn(first: PastItem["origin"], onFault: () => void): Generator<PastItem, undefined> {
  let [origin, timeMs] = [first, 0];
  const rows = agentNamed(first.agent).readTranscript(first.transcript, { lineBytes: LIMITS.eventBytes });
  for (const { items, fault } of rows) {
    if (fault) onFault();
    for (const item of items) {
      origin = { ...origin, cwd: item.cwd ?? origin.cwd, model: item.model ?? origin.model };
      timeMs = item.timeMs || timeMs;
      yield { item: { ...item, timeMs }, origin };
    }
  }
}

/**
 * Streams all of a session's transcripts, merged by time. A subagent's is opened only once its time has come, so few are
 * open at once. `onFault` is called for each row that cannot be read.
 */
export function* readPastItems(
  { agent, id, files }: PastSession,
  root: string,
  onFault: () => void = () => {},
): Generator<PastItem> {
  const streams = files.map((transcript, index) => {
    const subagent = index === 0 ? "" : basename(transcript, ".jsonl");
    const origin = { agent, session: id, subagent, promptId: null, model: null, cwd: root, transcript };
    const timeMs = index === 0 ? 0 : (firstItemOf(agent, transcript)?.timeMs ?? 0);
    return { items: itemsIn(origin, onFault), timeMs, next: undefined as PastItem | undefined };
  });
  try {
    while (streams.length > 0) {
      const earliest = streams.reduce((best, stream) => (stream.timeMs < best.timeMs ? stream : best));
      if (earliest.next) yield earliest.next;
      earliest.next = earliest.items.next().value;
      if (earliest.next) earliest.timeMs = earliest.next.item.timeMs;
      else streams.splice(streams.indexOf(earliest), 1);
    }
  } finally {
    for (const { items } of streams) items.return(undefined);
  }
}
