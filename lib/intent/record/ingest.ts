import { join } from "node:path";
import * as z from "zod/mini";
import { parsePayload } from "../../agents/claude/payload.js";
import { currentSession } from "../../agents/current.js";
import { Relay } from "../../events/relay.js";
import { readSnapshot } from "../../events/snapshot.js";
import { listEvents, readEvent, removeEvent, type SpooledEvent } from "../../events/spool.js";
import type { Project } from "../../git/project.js";
import { messageOf, type Warn } from "../../support/errors.js";
import { isRecord } from "../../support/schema.js";
import { StateFile } from "../../state/json-file.js";
import { declarationOf, Statement } from "./declaration.js";
import type { RecordedBatch } from "./batch.js";
import { KnownFiles, type KnownState } from "./known-files.js";
import { Owners } from "./owners.js";
import { Recorder } from "./recorder.js";
import type { Session } from "./session.js";

const REMEMBERED_SESSIONS = 30;

/** The events that ccr spools itself: from hooks/snapshot.sh, and from `ccr intent` under an agent. */
const OwnEvent = z.union([
  z.object({ ccr: z.literal("baseline") }),
  z.object({ ccr: z.literal("intent"), session: z.string(), statement: Statement }),
]);

interface FoldState {
  sessions: Session[];
  known: KnownState;
  /** The last fold's events, in case it was killed before it had deleted them. */
  folded: string[];
  latestMs: number;
}

export interface IngestResult {
  harvests: ReadonlyMap<Project, RecordedBatch>;
  /** The most recently active last. */
  sessions: Session[];
  /** Call once the harvests are stored. Until then, a crash only makes the next fold do the same again. */
  finish: () => void;
  /** For changes to `sessions` after that. */
  saveSessions: () => void;
}

export function sessionsFile(stateDir: string): string {
  return join(stateDir, "sessions.json");
}

function openState(stateDir: string, warn: Warn): StateFile<FoldState> {
  const empty: FoldState = { sessions: [], known: { files: {}, complete: [], heads: {} }, folded: [], latestMs: 0 };
  return new StateFile(sessionsFile(stateDir), empty, warn);
}

export function readSessions({ stateDir, warn }: Project): Session[] {
  return openState(stateDir, warn).data.sessions;
}

/** Reads a spool into entries. Hold the lock of `stateDir`, which is the project's unless it had no repository before. */
export function ingestEvents(project: Project, stateDir: string): IngestResult {
  const file = openState(stateDir, project.warn);
  const state = file.data;
  const owners = new Owners(project);
  const known = new KnownFiles(state.known, owners);
  const recorder = new Recorder(state.sessions, known, owners);
  const relay = new Relay(project.stateDir);

  const take = (event: SpooledEvent): void => {
    const json = readEvent(event, project.warn);
    const own = isRecord(json) && "ccr" in json ? OwnEvent.safeParse(json).data : undefined;
    const payload = own ? null : parsePayload(json);
    if (payload?.kind === "prompt" && payload.byPerson) relay.addPrompt(payload, json, event.timeMs);
    if (payload) recorder.take(payload, event.timeMs, () => readSnapshot(event));
    else if (own?.ccr === "intent") recorder.takeStatement(own.session, declarationOf(own.statement), event.timeMs);
    // A baseline is taken in the background. One that later edits have overtaken is out of date.
    else if (own && event.timeMs >= state.latestMs) known.startFrom(readSnapshot(event));
    else if (!own && json !== undefined)
      project.warn("Claude Code sent an event that ccr does not understand. Upgrade ccr.");
    if (payload?.kind === "edit" || payload?.kind === "shell-end") state.latestMs = event.timeMs;
  };

  const events = listEvents(stateDir);
  const folded = new Set(state.folded);
  for (const event of events.filter(({ id }) => !folded.has(id))) {
    try {
      take(event);
    } catch (error) {
      project.warn(`An edit may have no reason, since its event could not be read: ${messageOf(error)}`);
    }
  }
  const running = currentSession();
  if (running) recorder.takeRunningCalls(running);
  recorder.finish();
  for (const entry of recorder.harvester.batches.get(project)?.entries ?? []) relay.addEntry(entry);

  state.sessions = state.sessions.sort((a, b) => a.seenMs - b.seenMs).slice(-REMEMBERED_SESSIONS);
  const finish = (): void => {
    relay.send(project.warn);
    Object.assign(state, { known: known.toState(), folded: events.map(({ id }) => id) });
    file.save();
    events.forEach(removeEvent);
  };
  return { harvests: recorder.harvester.batches, sessions: state.sessions, finish, saveSessions: () => file.save() };
}
