import * as z from "zod/mini";
import { currentRuntime } from "../../agents/current.js";
import { parsePayload } from "../../agents/index.js";
import { TranscriptFacts } from "../../agents/transcript-facts.js";
import { findMove, movedEvent } from "../../events/moved.js";
import { promptItems, writeOutbox, type OutboxItem } from "../../events/outbox.js";
import { awaitScan, readChangedFiles, readSnapshot } from "../../events/snapshot.js";
import { listEvents, readEvent, removeEvent, type SpooledEvent } from "../../events/spool.js";
import type { Project } from "../../git/project.js";
import { StateFile } from "../../state/json-file.js";
import { statePath } from "../../state/layout.js";
import { wasCaptureOffAt } from "../../state/switches.js";
import { debug } from "../../support/debug.js";
import { describeFileError, messageOf, type Warn } from "../../support/errors.js";
import { isRecord } from "../../support/schema.js";
import type { RecordedBatch } from "./batch.js";
import { declarationOf, IntentArguments } from "./declaration.js";
import { FileOwners } from "./file-owners.js";
import { KnownFiles, type KnownState } from "./known-files.js";
import { Recorder } from "./recorder.js";
import type { Session } from "./session.js";
import { addChangedFiles } from "./shell-calls.js";
import { overtakenStarts } from "./tools/call-order.js";

const REMEMBERED_SESSIONS = 30;

/** The events that ccr spools itself: from hooks/snapshot.sh, hooks/approval.sh and `ccr intent` under an agent. */
const OwnEvent = z.union([
  z.object({ ccr: z.enum(["baseline", "changed"]) }),
  z.object({ ccr: z.literal("intent"), session: z.string(), statement: IntentArguments }),
]);

interface IngestState {
  sessions: Session[];
  known: KnownState;
  /** The last ingest's events, in case it was killed before it had deleted them. */
  folded: string[];
}

export interface IngestResult {
  batches: ReadonlyMap<Project, RecordedBatch>;
  /** The most recently active last. */
  sessions: Session[];
  /** Call once the batches are stored. Until then, a crash only makes the next ingest do the same again. */
  finish: () => void;
  /** For changes to `sessions` after that. */
  saveSessions: () => void;
}

function openState(stateDir: string, warn: Warn): StateFile<IngestState> {
  const empty: IngestState = { sessions: [], known: { files: {}, complete: [], heads: {} }, folded: [] };
  return new StateFile(statePath(stateDir, "sessions.json"), empty, warn);
}

export function readSessions({ stateDir, warn }: Project): Session[] {
  return openState(stateDir, warn).data.sessions;
}

/** Leaves out what was said while capture was off. A fault here must not lose the entries. */
function sendToOutbox({ stateDir, warn }: Project, items: readonly OutboxItem[]): void {
  if (items.length === 0) return;
  try {
    const wasOff = wasCaptureOffAt(stateDir);
    const allowed = items.filter(({ timeMs }) => !wasOff(timeMs));
    writeOutbox(stateDir, allowed);
  } catch (error) {
    warn(`The latest prompts were not searched for corrections: ${describeFileError(error)}`);
  }
}

/** The session in whose shell this process runs. If the shell names none, the agent's only one that runs a command. */
function callingSession(sessions: readonly Session[]): string | null {
  const runtime = currentRuntime();
  const shell = runtime.shell();
  if (!shell || shell.session) return shell?.session ?? null;
  const running = sessions.filter(({ agent, agents }) => agent === runtime.name && agents[""]?.call);
  return running.length === 1 ? (running[0]?.id ?? null) : null;
}

/**
 * Reads a spool into entries. Hold the lock of `stateDir`, which is the project's unless it had no repository before.
 * With no `tidy`, nothing is written before `finish`, so a caller that only looks needs no lock.
 */
export function ingestEvents(project: Project, stateDir: string, { tidy = true } = {}): IngestResult {
  const file = openState(stateDir, project.warn);
  const state = file.data;
  const owners = new FileOwners(project);
  const known = new KnownFiles(state.known, owners);
  const recorder = new Recorder(state.sessions, known, owners);
  const facts = new TranscriptFacts();
  const outbox: OutboxItem[] = [];

  const spool = listEvents(stateDir, { tidy });
  const ingested = new Set(state.folded);
  const waiting = new Set(spool.filter(({ id }) => !ingested.has(id)));

  const ingest = (spooled: SpooledEvent): void => {
    if (!waiting.delete(spooled)) return;
    const { timeMs } = spooled;
    const json = readEvent(spooled, project.warn);
    const own = isRecord(json) && "ccr" in json ? OwnEvent.safeParse(json).data : undefined;
    if (own?.ccr === "intent") return recorder.addDeclaration(own.session, declarationOf(own.statement), timeMs);
    // The project's folder may have been renamed while the event waited.
    const move = findMove(spooled, project);
    if (own?.ccr === "changed") return addChangedFiles(state.sessions, readChangedFiles(spooled, move), timeMs);
    if (own) return known.addSnapshot(readSnapshot(spooled, move));
    awaitScan(spooled);
    const events = parsePayload(json, project.warn).map((event) => facts.complete(movedEvent(event, move), timeMs));
    if (project.config.keep_requests) outbox.push(...promptItems(events, timeMs));
    for (const event of events) {
      overtakenStarts(event, timeMs, waiting, facts).forEach(ingest);
      debug("record", () => `event ${spooled.id}: ${event.kind} in ${event.session} ${event.subagent}`.trim());
      recorder.addEvent(event, timeMs, () => readSnapshot(spooled, move));
    }
  };

  for (const event of waiting) {
    try {
      ingest(event);
    } catch (error) {
      project.warn(`An edit may have no reason, since its event could not be read: ${messageOf(error)}`);
    }
  }
  const running = callingSession(state.sessions);
  if (running) recorder.creditRunningCalls(running);
  recorder.finish();
  for (const { session, at, id, file } of recorder.builder.batches.get(project)?.entries ?? [])
    if (session) outbox.push({ kind: "entry", session, timeMs: Date.parse(at), id, file });

  state.sessions = state.sessions.sort((a, b) => a.seenMs - b.seenMs).slice(-REMEMBERED_SESSIONS);
  const finish = (): void => {
    sendToOutbox(project, outbox);
    Object.assign(state, { known: known.toState(), folded: spool.map(({ id }) => id) });
    file.save();
    spool.forEach(removeEvent);
  };
  return { batches: recorder.builder.batches, sessions: state.sessions, finish, saveSessions: () => file.save() };
}
