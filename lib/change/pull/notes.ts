import { siblingUrl } from "../../forge/address.js";
import type { PullRequest } from "../../forge/types.js";
import { buildNotes, NOTES_REF, notesTips, readNotes, remoteNotesRef } from "../../git/notes.js";
import { endpointOf, fetchNotes, fetchRefs, listRemoteRefs, remoteUrl } from "../../git/remotes.js";
import { git, tryGit, type Repo } from "../../git/run.js";
import { parseNote, withRecords } from "../../intent/notes/note.js";
import { messageOf, type Warn } from "../../support/errors.js";
import { isRunning } from "../../state/lock.js";
import type { Hosting } from "./find.js";

const FORK_DEADLINE_MS = 30_000;

/** A notes commit with only the fork's reasons and stories for `commits`: none of its retractions or dismissals. */
function forkNotes({ repo, remote }: Hosting, fork: string, commits: readonly string[], warn: Warn): string | null {
  const address = siblingUrl(remoteUrl(repo, remote), fork);
  const endpoint = { ...endpointOf(repo, remote, "pull", FORK_DEADLINE_MS), address };
  const tip = listRemoteRefs(repo, endpoint, [NOTES_REF]).get(NOTES_REF);
  if (!tip) return null;
  fetchRefs(repo, endpoint, [NOTES_REF]);
  const notes = readNotes(repo, [tip], commits, warn);
  return buildNotes(repo, null, [...notes.keys()], (_, commit) => {
    const { entries, stories } = parseNote(notes.get(commit) ?? "", commit, warn);
    return withRecords("", { entries, stories });
  });
}

/** Without its notes a pull request can still be read, so a fault costs only a warning. */
function tolerate<T>(source: string, warn: Warn, fetch: () => T): T | null {
  try {
    return fetch();
  } catch (error) {
    warn(`The notes of ${source} could not be fetched, so reasons may be missing: ${messageOf(error)}`);
    return null;
  }
}

const forkRef = (pid: number): string => remoteNotesRef(`ccr-fork-${pid}`);

/** A run that was killed could not remove its own. */
function dropAbandonedForkNotes(repo: Repo): void {
  for (const ref of Object.keys(notesTips(repo))) {
    const pid = Number(/\d+/.exec(ref)?.[0]);
    if (ref === forkRef(pid) && !isRunning(pid)) tryGit(repo, ["update-ref", "-d", ref]);
  }
}

/**
 * Runs `read` with the pull request's notes in place. A fork's are a stranger's, so they are there only meanwhile:
 * later they could pass for the reasons of other commits.
 */
export async function withPullNotes<T>(
  hosting: Hosting,
  { head, fromFork }: PullRequest,
  commits: readonly string[],
  warn: Warn,
  read: () => Promise<T>,
): Promise<T> {
  const { repo, remote } = hosting;
  dropAbandonedForkNotes(repo);
  tolerate(remote, warn, () => fetchNotes(repo, endpointOf(repo, remote, "pull")));
  const fork = fromFork ? head.repo : null;
  const tip = fork && tolerate(fork, warn, () => forkNotes(hosting, fork, commits, warn));
  if (!tip) return read();
  const ref = forkRef(process.pid);
  git(repo, ["update-ref", ref, tip]);
  try {
    return await read();
  } finally {
    git(repo, ["update-ref", "-d", ref]);
  }
}
