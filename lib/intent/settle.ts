import { listCommits, type Commit } from "../git/commits.js";
import { isReplaying, treeName } from "../git/locate.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { DAY_MS, parseLocalStamp } from "../support/time.js";
import { matchCommit, scratchEntries } from "./commit.js";
import type { Entry } from "./entry.js";
import { asCandidates, idsIn, match, pathsOf } from "./match/match.js";
import { addToNotes, loadNotes } from "./note.js";
import type { Pending, Store } from "./store.js";
import { uncommittedDiff } from "./uncommitted.js";

const MAX_CATCH_UP = 50;
const ARCHIVE_AFTER_MS = 30 * DAY_MS;

/** A commit that a git hook reports, and the commits whose notes it may inherit from, oldest first. */
export interface MadeCommit {
  commit: Commit;
  sources: readonly string[];
}

/** Commits that no hook has matched, oldest first. A merge is left out: most of its lines are other people's. */
function missedCommits(project: Project, repo: Repo, store: Store, made: readonly MadeCommit[]): Commit[] {
  const { checked } = store.history;
  const since = checked[treeName(project)];
  const head = made.at(-1)?.commit;
  if (store.pendingIn(project).length === 0 || isReplaying(repo)) return [];
  const commits =
    head && head.parents[0] === since
      ? [head]
      : listCommits(repo, [`--max-count=${MAX_CATCH_UP}`, "--ignore-missing", "HEAD", ...(since ? [`^${since}`] : [])]);
  if (commits[0]) checked[treeName(project)] = commits[0].id;
  const known = new Set(made.map(({ commit }) => commit.id));
  return commits.filter(({ id, parents }) => parents.length < 2 && !known.has(id)).reverse();
}

/** Writes the notes of the commits just made, and of any made while no hook ran. Returns those that got one. */
export function noteCommits(project: Project, repo: Repo, store: Store, made: readonly MadeCommit[]): Commit[] {
  const notes = loadNotes(
    repo,
    made.flatMap(({ sources }) => sources),
    project.warn,
  );
  const missed = missedCommits(project, repo, store, made).map((commit) => ({ commit, sources: null }));
  const written = new Map<Commit, Entry[]>();
  const usedUp = new Set<string>();
  for (const { commit, sources } of [...missed, ...made]) {
    // A commit's time is rounded down to the second.
    const existed = ({ at }: Entry): boolean => sources !== null || Date.parse(at) < commit.committedAt + 1000;
    const pending = store.entriesIn(project).filter((entry) => !usedUp.has(entry.id) && existed(entry));
    const inherited = (sources ?? []).flatMap((source) => asCandidates(notes.get(source)?.entries ?? [], source));
    const result = matchCommit(project, repo, commit, pending, inherited);
    if (result.entries.length > 0) written.set(commit, result.entries);
    for (const id of result.usedUp) usedUp.add(id);
  }

  // An entry leaves only once its note is safe.
  addToNotes(repo, new Map([...written].map(([{ id }, entries]) => [id, entries])));
  for (const [commit, entries] of written) for (const { id } of entries) store.noteCommits(id, [commit.id]);
  const isNoted = (id: string): boolean => store.commitsOf(id).length > 0;
  store.archive([...usedUp].flatMap((id) => (isNoted(id) ? [] : (store.find(id)?.entry ?? []))));
  for (const id of usedUp) store.remove(id);
  if (made.length > 0) store.archive(scratchEntries(project, store.entriesIn(project)));
  return [...written.keys()];
}

/** Moves the entries that have matched nothing for 30 days to the archive. */
export async function archiveStale(project: Project, store: Store): Promise<void> {
  const pending = store.pendingIn(project);
  const lastUse = ({ entry, matchedAt }: Pending): number =>
    matchedAt ? Date.parse(matchedAt) : (parseLocalStamp(entry.ts)?.getTime() ?? Date.parse(entry.at));
  const old = pending.filter((one) => Date.now() - lastUse(one) > ARCHIVE_AFTER_MS);
  if (old.length === 0) return;
  const entries = pending.map(({ entry }) => entry);
  const matches = match(asCandidates(entries), await uncommittedDiff(project, store, pathsOf(entries)));
  const live = new Set(matches.map(idsIn).flatMap(({ explaining, earlier }) => [...explaining, ...earlier]));
  for (const one of old) if (live.has(one.entry.id)) one.matchedAt = new Date().toISOString();
  store.archive(old.map(({ entry }) => entry).filter(({ id }) => !live.has(id)));
}
