import type { PastSession } from "../../agents/events.js";
import { pastSessions } from "../../agents/index.js";
import { resolveCommit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { isOn } from "../../state/switches.js";
import { describeFileError } from "../../support/errors.js";
import { LIMITS } from "../../support/limits.js";
import { DAY_MS } from "../../support/time.js";
import { asCandidates, match, pathsOf } from "../match/match.js";
import { byTime } from "../store/entry.js";
import { saveBatch } from "../store/save-batch.js";
import type { Store } from "../store/store.js";
import { keepOriginals, uncommittedDiff } from "../store/uncommitted-diff.js";
import { updateRecord, type SyncedRecord } from "../sync.js";
import { Replayer, type ReplayedWork } from "./replay.js";
import type { Session } from "./session.js";

const MAX_SESSIONS = 10;
const MAX_AGE_MS = 30 * DAY_MS;
const GAPS =
  "ccr was not recording all along, and the transcript cannot show everything, such as what a shell command changed.";

/** Replays the part of each transcript that no hook saw. `gaps` says that it may have held more than could be read. */
function replayUnseen(
  project: Project,
  past: readonly PastSession[],
  sessions: readonly Session[],
): { work: ReplayedWork[]; gaps: boolean } {
  const replayer = new Replayer(project);
  const readable = past.filter(({ bytes }) => bytes <= LIMITS.transcriptBytes);
  const replayed = readable.toReversed().map((session) => {
    const recorded = sessions.find(({ id }) => id === session.id);
    return replayer.replay(
      session,
      ({ event, timeMs }) =>
        !!recorded && (timeMs >= recorded.startedMs || ("call" in event && recorded.finished.includes(event.call))),
    );
  });
  return {
    work: replayed.flatMap(({ work }) => work).filter((work) => work.project === project),
    gaps: readable.length < past.length || replayed.some((one) => one.unreadable > 0 || one.ranWritingCommand),
  };
}

/** Most of what old sessions wrote is long committed. Only what is in the uncommitted work becomes pending. */
async function keepUncommitted(project: Project, store: Store, work: readonly ReplayedWork[]): Promise<void> {
  const entries = work.flatMap(({ entries }) => entries).filter(({ id }) => !store.knows(id));
  if (entries.length === 0) return;
  // In a plain folder, the diff below needs the files' first contents.
  for (const { originals } of work) await keepOriginals(project, store, originals);
  const all = [...entries, ...store.entriesIn(project)].sort(byTime);
  const matches = match(asCandidates(all), await uncommittedDiff(project, store, pathsOf(entries)));
  const found = new Set(matches.flatMap((result) => [...result.found]));
  await saveBatch(project, store, {
    entries: entries.filter(({ id }) => found.has(id)),
    revisions: [],
    goals: work.flatMap(({ goals }) => goals),
    runs: work.flatMap(({ runs }) => runs),
    // No commit up to this one can hold these edits, since they are changes to it.
    since: (project.repo && resolveCommit(project.repo, "HEAD")) ?? undefined,
  });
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
export async function syncFromTranscripts(
  project: Project,
  record: SyncedRecord,
  { warnOfGaps = true } = {},
): Promise<SyncedRecord> {
  try {
    const isRecent = ({ modifiedMs }: PastSession): boolean => Date.now() - modifiedMs < MAX_AGE_MS;
    const isUnseen = ({ id }: PastSession): boolean =>
      !record.sessions.some((session) => session.id === id && session.whole);
    const recent = isOn(project.stateDir) ? pastSessions(project.root).filter(isRecent) : [];
    const past = recent.slice(0, MAX_SESSIONS).filter(isUnseen);
    if (past.length === 0 || !(await hasUnexplainedFiles(project, record.store))) return record;
    const head = project.repo && resolveCommit(project.repo, "HEAD");
    const unread = past.filter(({ id, bytes }) => record.store.history.transcripts[id] !== bytes);
    if (unread.length > 0) {
      const { work, gaps } = replayUnseen(project, unread, record.sessions);
      record = await updateRecord(project, async (current) => {
        await keepUncommitted(project, current.store, work);
        current.store.history.transcripts = Object.fromEntries(past.map(({ id, bytes }) => [id, bytes]));
        if (gaps) current.store.history.gapsOn = [head];
        return current;
      });
    }
    if (warnOfGaps && record.store.history.gapsOn.includes(head)) project.warn(GAPS);
  } catch (error) {
    project.warn(`The agent's transcripts could not be read: ${describeFileError(error)}`);
  }
  return record;
}
