import { readPastSession } from "../../agents/claude/history.js";
import { pastSessions, type PastSession } from "../../agents/claude/past-sessions.js";
import { isOn, wasOffAt } from "../../events/switch.js";
import type { Project } from "../../git/project.js";
import { causeOf } from "../../support/errors.js";
import { LIMITS } from "../../support/limits.js";
import { DAY_MS } from "../../support/time.js";
import { byTime } from "../store/entry.js";
import { asCandidates, match, pathsOf } from "../match/match.js";
import { effectsOf } from "./shell-effects.js";
import type { RecordedBatch } from "./batch.js";
import { KnownFiles } from "./known-files.js";
import { Owners } from "./owners.js";
import { Recorder } from "./recorder.js";
import type { Session } from "./session.js";
import type { Store } from "../store/store.js";
import { saveBatch, withRecord } from "../sync.js";
import { uncommittedDiff } from "../store/uncommitted-diff.js";

const MAX_SESSIONS = 10;
const MAX_AGE_MS = 30 * DAY_MS;
const GAPS =
  "ccr was not recording all along, and the transcript cannot show everything, such as what a shell command changed.";

/** Replays the part of each transcript that no hook saw. `gaps` says that it may have held more than could be read. */
function replay(
  project: Project,
  past: readonly PastSession[],
  sessions: readonly Session[],
): { harvest?: RecordedBatch; gaps: boolean } {
  const owners = new Owners(project);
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
      recorder.take(event, timeMs, () => ({ root: null, head: null, dirty: null, copies: new Map() }));
      const effects = event.kind === "shell-start" ? effectsOf(event.command, event.cwd) : null;
      gaps ||= effects !== null && (effects.reach === "anything" || effects.targets.length > 0);
    }
  }
  recorder.finish();
  return { harvest: recorder.harvester.batches.get(project), gaps };
}

/** Most of what old sessions wrote is long committed. Only what is in the uncommitted work becomes pending. */
async function keepCurrent(project: Project, store: Store, harvest: RecordedBatch): Promise<void> {
  const entries = harvest.entries.filter(({ id }) => !store.knows(id)).map((entry) => ({ ...entry, rebuilt: true }));
  await saveBatch(project, store, { ...harvest, entries: [], revisions: [] });
  const all = [...entries, ...store.entriesIn(project)].sort(byTime);
  const matches = match(asCandidates(all), await uncommittedDiff(project, store, pathsOf(entries)));
  const found = new Set(matches.flatMap((result) => [...result.found]));
  await saveBatch(project, store, { ...harvest, entries: entries.filter(({ id }) => found.has(id)) });
}

/**
 * Rebuilds entries from the transcripts of sessions that ccr did not see from their start. Each is read once, and again
 * if it grows. Returns the new store, or null when there was nothing to read. `base` is the commit being worked on.
 */
export async function reanalyse(
  project: Project,
  known: Store,
  sessions: readonly Session[],
  base: string | null,
): Promise<Store | null> {
  let store: Store | null = null;
  try {
    const isUnseen = ({ id, modifiedMs }: PastSession): boolean =>
      Date.now() - modifiedMs < MAX_AGE_MS && !sessions.some((session) => session.id === id && session.whole);
    const past = isOn(project.stateDir) ? pastSessions(project.root).slice(0, MAX_SESSIONS).filter(isUnseen) : [];
    const unread = past.filter(({ id, bytes }) => known.history.transcripts[id] !== bytes);
    if (unread.length > 0) {
      const { harvest, gaps } = replay(project, unread, sessions);
      store = await withRecord(project, {}, async ({ store: current }) => {
        if (harvest) await keepCurrent(project, current, harvest);
        current.history.transcripts = Object.fromEntries(past.map(({ id, bytes }) => [id, bytes]));
        if (gaps) current.history.gapsOn = [base];
        return current;
      });
    }
    if ((store ?? known).history.gapsOn.includes(base)) project.warn(GAPS);
  } catch (error) {
    project.warn(`Claude Code's transcripts could not be read: ${causeOf(error)}`);
  }
  return store;
}
