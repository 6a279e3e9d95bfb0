import type { PastSession, TranscriptItem } from "../../agents/events.js";
import { agentNamed, pastSessions } from "../../agents/index.js";
import type { Project } from "../../git/project.js";
import { wasCaptureOffAt } from "../../state/switches.js";
import { sum, unique } from "../../support/collections.js";
import { codeOf, describeFileError } from "../../support/errors.js";
import { relativePathInside } from "../../support/file-paths.js";
import { clearProgress, showProgress } from "../../support/progress.js";
import { pluralize } from "../../support/text.js";
import { DAY_MS } from "../../support/time.js";
import { REFLECT_LIMITS } from "../limits.js";
import type { QueueItem } from "../queue/item.js";
import { applyQueueLimits } from "../queue/queue.js";
import { projectKey } from "../state.js";
import { advanceTurn, newTurn } from "./turn.js";

/** A transcript item, and the session and transcript that it is from. */
interface PastItem {
  session: string;
  path: string;
  step: TranscriptItem;
}

const MAX_NAMED_LINES = 5;
const MIB = 1024 * 1024;

/** Streams the project's transcripts of the last `days`, the oldest first, without what was said while capture was off. */
export function* pastTranscriptItems(project: Project, days: number): Generator<PastItem> {
  const roots = unique([project.root, projectKey(project)]);
  const sinceMs = Date.now() - days * DAY_MS;
  const wasOff = wasCaptureOffAt(project.stateDir);
  // The client gives app-old a folder whose name fits app/old too.
  const isHere = (cwd: string): boolean => roots.some((root) => root === cwd || relativePathInside(root, cwd) !== null);
  const byFile = new Map(roots.flatMap(pastSessions).map((session) => [session.files[0], session]));
  const sessions = [...byFile.values()].filter(({ modifiedMs }) => modifiedMs >= sinceMs);
  sessions.sort((a, b) => a.modifiedMs - b.modifiedMs);
  const total = sum(sessions, ({ bytes }) => bytes);
  const damaged: string[] = [];
  let [done, damagedLines] = [0, 0];

  function* itemsIn({ id: session, agent }: PastSession, path: string): Generator<PastItem> {
    const before = done;
    let startFolder: string | null = null;
    for (const { items, fault, line, end } of agentNamed(agent).readTranscript(path, REFLECT_LIMITS.transcriptRows)) {
      done = before + end;
      showProgress("Reading transcripts (MiB)", Math.floor(done / MIB), Math.ceil(total / MIB));
      if (fault && ++damagedLines <= MAX_NAMED_LINES) damaged.push(`${path}:${line}`);
      for (const step of items) {
        startFolder ??= step.cwd;
        if (step.timeMs >= sinceMs && !wasOff(step.timeMs) && (!startFolder || isHere(startFolder)))
          yield { session, path, step };
      }
    }
  }

  for (const session of sessions) {
    for (const path of session.files) {
      try {
        yield* itemsIn(session, path);
      } catch (error) {
        if (!codeOf(error)) throw error;
        project.warn(`${path} was not read: ${describeFileError(error)}.`);
      }
    }
  }
  clearProgress();
  if (sessions.length === 0)
    project.warn(`Claude Code has no transcript of this project from the last ${pluralize(days, "day")}.`);
  if (damagedLines > 0) {
    const places = damaged.join(", ") + (damagedLines > damaged.length ? ", …" : "");
    const lines = pluralize(damagedLines, "damaged or oversized transcript line");
    project.warn(`Passed over ${lines}, and changed none: ${places}`);
  }
}

/** The items in past sessions. It holds no more of them than the queue would. */
export function scanHistory(project: Project, days: number): QueueItem[] {
  let items: QueueItem[] = [];
  const latest = new Set<string>();
  let [turn, current] = [newTurn(), ""];
  for (const { session, path, step } of pastTranscriptItems(project, days)) {
    if (path !== current) [turn, current] = [newTurn(), path];
    const item = advanceTurn(project, session, turn, step);
    // A forked session begins with a copy of its parent's rows.
    if (!item || latest.has(item.at + item.text)) continue;
    if (latest.size >= REFLECT_LIMITS.items) latest.clear();
    latest.add(item.at + item.text);
    // Whoever asks for old corrections wants them, however old they are.
    const age = Math.ceil((Date.now() - step.timeMs) / DAY_MS);
    items.push(age < item.decay_days ? item : { ...item, decay_days: age + item.decay_days });
    if (items.length >= 2 * REFLECT_LIMITS.itemsPerProject) items = applyQueueLimits(items);
  }
  return applyQueueLimits(items);
}
