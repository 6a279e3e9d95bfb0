import type { PastSession } from "../../agents/events.js";
import { readPastSession } from "../../agents/history.js";
import { pastSessions } from "../../agents/index.js";
import { resolveCommit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { isOn, wasOffAt } from "../../state/switches.js";
import { describeFileError } from "../../support/errors.js";
import { LIMITS } from "../../support/limits.js";
import { DAY_MS } from "../../support/time.js";
import { asCandidates, match, pathsOf } from "../match/match.js";
import { byTime } from "../store/entry.js";
import { saveBatch } from "../store/save-batch.js";
import type { Store } from "../store/store.js";
import { keepOriginals, uncommittedDiff } from "../store/uncommitted-diff.js";
import { updateRecord, type SyncedRecord } from "../sync.js";
import type { RecordedBatch } from "./batch.js";
import { FileOwners } from "./file-owners.js";
import { KnownFiles } from "./known-files.js";
import { Recorder } from "./recorder.js";
import type { Session } from "./session.js";
import { shellEffectsOf } from "./shell-effects.js";

const MAX_SESSIONS = 10;
const MAX_AGE_MS = 30 * DAY_MS;
const GAPS =
  "ccr was not recording all along, and the transcript cannot show everything, such as what a shell command changed.";

/** Replays the part of each transcript that no hook saw. `gaps` says that it may have held more than could be read. */
function replay(
  project: Project,
  past: readonly PastSession[],
  sessions: readonly Session[],
): { batch?: RecordedBatch; gaps: boolean } {
  const owners = new FileOwners(project);
  const recorder = new Recorder([], new KnownFiles({ files: {}, complete: [], heads: {} }, owners), owners);
  const wasOff = wasOffAt(project.stateDir);
  let gaps = false;
  for (const session of past.toReversed()) {
    const { events, unreadable } =
      session.bytes > LIMITS.transcriptBytes ? { events: [], unreadable: 1 } : readPastSession(session, project.root);
    const recorded = sessions.find(({ id }) => id === session.id);
    gaps ||= unreadable > 0;
    for (const { event, timeMs } of events) {
      const wasSeen =
        recorded && (timeMs >= recorded.startedMs || ("call" in event && recorded.finished.includes(event.call)));
      if (wasSeen || wasOff(timeMs)) continue;
      recorder.addEvent(event, timeMs, () => ({ root: null, head: null, dirty: null, copies: new Map() }));
      const effects = event.kind === "shell-start" ? shellEffectsOf(event.command, event.cwd) : null;
      gaps ||= effects !== null && (effects.reach === "anything" || effects.targets.length > 0);
    }
  }
  recorder.finish();
  return { batch: recorder.builder.batches.get(project), gaps };
}

/** Most of what old sessions wrote is long committed. Only what is in the uncommitted work becomes pending. */
async function keepUncommitted(project: Project, store: Store, batch: RecordedBatch): Promise<void> {
  const entries = batch.entries.filter(({ id }) => !store.knows(id)).map((entry) => ({ ...entry, rebuilt: true }));
  // In a plain folder, the diff below needs the files' first contents.
  await keepOriginals(project, store, batch.originals);
  const all = [...entries, ...store.entriesIn(project)].sort(byTime);
  const matches = match(asCandidates(all), await uncommittedDiff(project, store, pathsOf(entries)));
  const found = new Set(matches.flatMap((result) => [...result.found]));
  await saveBatch(project, store, { ...batch, entries: entries.filter(({ id }) => found.has(id)) });
}

async function hasUnexplainedFiles(project: Project, store: Store): Promise<boolean> {
  if (!project.repo) return true;
  const files = await uncommittedDiff(project, store, [], { everything: true });
  return match(asCandidates(store.entriesIn(project)), files).some(({ found }) => found.size === 0);
}

/**
 * Where uncommitted files have no entry, rebuilds entries from the transcripts of sessions that ccr did not see from
 * their start. Each transcript is read once, and again if it grows. A fault costs only a warning.
 */
export async function syncFromTranscripts(project: Project, record: SyncedRecord): Promise<SyncedRecord> {
  try {
    const isUnseen = ({ id, modifiedMs }: PastSession): boolean =>
      Date.now() - modifiedMs < MAX_AGE_MS && !record.sessions.some((session) => session.id === id && session.whole);
    const past = isOn(project.stateDir) ? pastSessions(project.root).slice(0, MAX_SESSIONS).filter(isUnseen) : [];
    if (past.length === 0 || !(await hasUnexplainedFiles(project, record.store))) return record;
    const head = project.repo && resolveCommit(project.repo, "HEAD");
    const unread = past.filter(({ id, bytes }) => record.store.history.transcripts[id] !== bytes);
    if (unread.length > 0) {
      const { batch, gaps } = replay(project, unread, record.sessions);
      record = await updateRecord(project, async (current) => {
        if (batch) await keepUncommitted(project, current.store, batch);
        current.store.history.transcripts = Object.fromEntries(past.map(({ id, bytes }) => [id, bytes]));
        if (gaps) current.store.history.gapsOn = [head];
        return current;
      });
    }
    if (record.store.history.gapsOn.includes(head)) project.warn(GAPS);
  } catch (error) {
    project.warn(`The agent's transcripts could not be read: ${describeFileError(error)}`);
  }
  return record;
}
