import { join } from "node:path";
import { parsePayload, type Origin } from "../agents/claude/payload.js";
import { causeOf, type Warn } from "../support/errors.js";
import { ifPresent, listFolder, remove } from "../support/files.js";
import { redact } from "../support/redact.js";
import { isRecord } from "../support/schema.js";
import { readCacheFile, writeCacheFile } from "../state/cache-file.js";
import { listEvents, readEvent } from "./spool.js";
import { wasCaptureOffAt } from "./switch.js";

/** A longer prompt is mostly pasted, and only its two ends are handed on. */
const END_CHARS = 50_000;

export type Relayed = { session: string; timeMs: number } & (
  | { kind: "prompt"; id: string | null; text: string; transcript: string | null }
  | { kind: "entry"; id: string; file: string }
);

function relayFolder(stateDir: string): string {
  return join(stateDir, "relay");
}

function batchesIn(stateDir: string): string[] {
  const names = listFolder(relayFolder(stateDir)).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => join(relayFolder(stateDir), name));
}

function relayedPrompt({ session, prompt: id, transcript }: Origin, payload: unknown, timeMs: number): Relayed {
  const text = isRecord(payload) && typeof payload.prompt === "string" ? payload.prompt : "";
  const ends = text.length > 2 * END_CHARS ? `${text.slice(0, END_CHARS)}\n${text.slice(-END_CHARS)}` : text;
  return { kind: "prompt", session, timeMs: Math.floor(timeMs), id, transcript, text: redact(ends) };
}

/**
 * The spool's second reader. Events hold file contents, so they cannot wait in the spool for it. The fold hands on the
 * little that it needs instead, and the batches that it has not deleted yet are its cursor.
 */
export class Relay {
  private readonly events: Relayed[] = [];

  constructor(private readonly stateDir: string) {}

  addPrompt(origin: Origin, payload: unknown, timeMs: number): void {
    this.events.push(relayedPrompt(origin, payload, timeMs));
  }

  addEntry({ session, at, id, file }: { session?: string | null; at: string; id: string; file: string }): void {
    if (session) this.events.push({ kind: "entry", session, timeMs: Date.parse(at), id, file });
  }

  /** A fault here must not cost the fold its entries. */
  send(warn: Warn): void {
    if (this.events.length === 0) return;
    try {
      const wasOff = wasCaptureOffAt(this.stateDir);
      const events = this.events.filter(({ timeMs }) => !wasOff(timeMs));
      if (events.length === 0) return;
      const path = join(relayFolder(this.stateDir), `${Date.now()}-${process.hrtime.bigint()}.json`);
      writeCacheFile(path, { events });
    } catch (error) {
      warn(`The latest prompts were not searched for corrections: ${causeOf(error)}`);
    }
  }
}

export function hasRelayed(stateDir: string): boolean {
  return batchesIn(stateDir).length > 0;
}

/** The prompts that the next fold will hand on. It changes nothing, and leaves faults for that fold to report. */
export function spooledPrompts(stateDir: string): Relayed[] {
  return listEvents(stateDir, { tidy: false }).flatMap((event) => {
    const json = ifPresent(() => readEvent(event, () => {}));
    const payload = parsePayload(json);
    return payload?.kind === "prompt" && payload.byPerson ? [relayedPrompt(payload, json, event.timeMs)] : [];
  });
}

/** What waits for the second reader. Until `finish` is called, the next reading gives it again. */
export function readRelayed(stateDir: string, warn: Warn): { events: Relayed[]; finish: () => void } {
  const paths = batchesIn(stateDir);
  const events = paths.flatMap((path) => {
    const batch = readCacheFile(path);
    if (Array.isArray(batch?.events)) return batch.events as Relayed[];
    warn("Some saved prompts were damaged. ccr reflect --scan-history finds their corrections again.");
    return [];
  });
  return { events, finish: () => paths.forEach(remove) };
}
