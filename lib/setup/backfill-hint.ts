import type { PastSession } from "../agents/events.js";
import { agentNamed } from "../agents/index.js";
import { latestCreationTime, listCommits } from "../git/commits.js";
import type { Project } from "../git/project.js";
import { commitsWithNote } from "../intent/backfill.js";
import { ProjectSessions } from "../intent/record/project-sessions.js";
import type { SyncedRecord } from "../intent/sync.js";
import { statePath } from "../state/layout.js";
import { describeFileError } from "../support/errors.js";
import { modifiedAt } from "../support/files.js";
import { MIB } from "../support/limits.js";

/** `ccr init` waits for this, so it reads at most this much of the transcripts. */
const MAX_READ_BYTES = 16 * MIB;
const ROW_LIMITS = { lineBytes: 4 * MIB, stringBytes: 4096 };
const MAX_COMMITS = 200;

/** When the first of these sessions, oldest first, edited one of the project's files. If they are too long, a guess. */
function firstEditTime(sessions: readonly PastSession[], known: ProjectSessions): number | null {
  let bytesLeft = MAX_READ_BYTES;
  for (const { agent, files } of sessions) {
    for (const file of files) {
      let read = 0;
      for (const { items, end } of agentNamed(agent).readTranscript(file, ROW_LIMITS)) {
        read = end;
        const edit = items.find((item) => item.kind === "edit" && !item.failed && known.fileOf(item.path));
        const found = edit ?? (read > bytesLeft ? items[0] : undefined);
        if (found) return found.timeMs;
      }
      bytesLeft -= read;
    }
  }
  return null;
}

/** Whether a commit with no note came after an edit that only a transcript has. It matches nothing, so it may err. */
export function mayHaveBackfill(project: Project, { sessions: recorded }: SyncedRecord): boolean {
  const { repo, stateDir } = project;
  if (!repo) return false;
  try {
    const known = new ProjectSessions(project);
    const backfilledAt = modifiedAt(statePath(stateDir, "backfilled")) ?? 0;
    const isUnseen = ({ id, modifiedMs }: PastSession): boolean =>
      modifiedMs > backfilledAt && !recorded.some((session) => session.id === id && session.whole);
    const editedAt = firstEditTime(known.list(isUnseen).reverse(), known);
    if (editedAt === null) return false;
    const recent = listCommits(repo, [
      `--max-count=${MAX_COMMITS}`,
      "--no-merges",
      "--ignore-missing",
      "--branches",
      "HEAD",
    ]);
    const later = recent.filter((commit) => latestCreationTime(repo, commit) >= editedAt);
    return commitsWithNote(repo, later).size < later.length;
  } catch (error) {
    project.warn(`The agent's transcripts could not be read: ${describeFileError(error)}`);
    return false;
  }
}
