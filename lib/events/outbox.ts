// Events hold file contents, so they leave the spool as soon as they are ingested. Ingest copies the little that a later
// reader needs to the outbox, in batches. The reader deletes each batch that it has handled.
import { join } from "node:path";
import type { AgentEvent } from "../agents/events.js";
import { readCacheFile, writeCacheFile } from "../state/json-file.js";
import { statePath } from "../state/layout.js";
import { listFolder, remove } from "../support/files.js";
import { redact } from "../support/redact.js";

/** A longer prompt is mostly pasted, and only its two ends are kept. */
const END_CHARS = 50_000;

export type OutboxItem = { session: string; timeMs: number } & (
  | { kind: "prompt"; id: string | null; text: string; transcript: string | null; agent?: string }
  | { kind: "entry"; id: string; file: string }
);

/** The prompts among `events` that a person typed, redacted. */
export function promptItems(events: readonly AgentEvent[], timeMs: number): OutboxItem[] {
  return events.flatMap((event) => {
    if (event.kind !== "prompt" || !event.byPerson) return [];
    const { agent, session, promptId: id, transcript, text } = event;
    const ends = text.length > 2 * END_CHARS ? `${text.slice(0, END_CHARS)}\n${text.slice(-END_CHARS)}` : text;
    return { kind: "prompt", agent, session, timeMs: Math.floor(timeMs), id, transcript, text: redact(ends) };
  });
}

export function writeOutbox(stateDir: string, events: readonly OutboxItem[]): void {
  const name = `${Date.now()}-${process.hrtime.bigint()}.json`;
  if (events.length > 0) writeCacheFile(join(statePath(stateDir, "relay/"), name), { events });
}

/** The files of the waiting batches, oldest first. */
export function outboxBatches(stateDir: string): string[] {
  const folder = statePath(stateDir, "relay/");
  const names = listFolder(folder).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => join(folder, name));
}

/** Until `finish` is called, the next read gives the same items again. */
export function readOutbox(stateDir: string, onDamaged: () => void): { events: OutboxItem[]; finish: () => void } {
  const paths = outboxBatches(stateDir);
  const events = paths.flatMap((path) => {
    const batch = readCacheFile(path);
    if (Array.isArray(batch?.events)) return batch.events as OutboxItem[];
    onDamaged();
    return [];
  });
  return { events, finish: () => paths.forEach(remove) };
}
