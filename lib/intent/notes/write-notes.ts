import { readCommitDiffs } from "../../diff/files.js";
import { latestCreationTime, listCommits, shortId, type Commit } from "../../git/commits.js";
import { isRebasing, workTreeName } from "../../git/locate.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { debug } from "../../support/debug.js";
import { DAY_MS, parseLocalTimestamp } from "../../support/time.js";
import { asCandidates, idsIn, match, pathsOf } from "../match/match.js";
import { vanishedFiles } from "../match/moves.js";
import { goalsOf } from "../store/goal.js";
import { runsOf } from "../store/run.js";
import type { PendingEntry, Store } from "../store/store.js";
import { joinStories } from "../store/story.js";
import { uncommittedDiff } from "../store/uncommitted-diff.js";
import { borrowFor } from "./borrow.js";
import type { NewCommit } from "./commit-origin.js";
import { addToNotes } from "./edit-notes.js";
import { matchCommit, scratchEntries } from "./match-commit.js";
import { NoteReader } from "./note-reader.js";
import type { Note } from "./note.js";

const MAX_MISSED_COMMITS = 50;
const ARCHIVE_AFTER_MS = 30 * DAY_MS;

/** Commits that no hook has matched, oldest first. A merge is left out: most of its lines are other people's. */
function missedCommits(project: Project, repo: Repo, store: Store, created: readonly NewCommit[]): Commit[] {
  const { checked } = store;
  const since = checked[workTreeName(project)];
  const head = created.at(-1)?.commit;
  const [first] = store.entriesIn(project);
  if (!first || isRebasing(repo)) return [];
  const commits =
    head && head.parents[0] === since
      ? [head]
      : listCommits(repo, [
          `--max-count=${MAX_MISSED_COMMITS}`,
          "--ignore-missing",
          "HEAD",
          ...(since ? [`^${since}`] : []),
        ]);
  if (commits[0]) checked[workTreeName(project)] = commits[0].id;
  const known = new Set(created.map(({ commit }) => commit.id));
  return commits
    .filter(
      (commit) =>
        commit.parents.length < 2 && !known.has(commit.id) && Date.parse(first.at) <= latestCreationTime(repo, commit),
    )
    .reverse();
}

/** For each commit, the notes that it may inherit from, oldest first. */
function inheritedNotes(
  project: Project,
  repo: Repo,
  store: Store,
  created: readonly NewCommit[],
): Map<Commit, [string, Note][]> {
  const undone = store.undoneIn(project);
  if (undone.length === 0 && !created.some(({ sources, unnamedSources }) => sources.length > 0 || unnamedSources))
    return new Map();
  const notes = new NoteReader(repo, project.warn);
  const unnamed = created.filter((one) => one.unnamedSources).map(({ commit }) => commit);
  const borrowed = borrowFor(project, repo, notes, unnamed);
  // The commit's own note, if an earlier hook has written one, comes last.
  const idsOf = ({ commit, sources, how }: NewCommit): string[] => [
    ...new Set([
      ...(how === "rebased" ? [] : undone),
      ...(borrowed.get(commit.id) ?? []).map((source) => source.commit),
      ...sources,
      commit.id,
    ]),
  ];
  const loaded = notes.of(created.flatMap(idsOf));
  const withNote = (id: string): [string, Note][] => {
    const note = loaded.get(id);
    return note ? [[id, note]] : [];
  };
  return new Map(created.map((one) => [one.commit, idsOf(one).flatMap(withNote)]));
}

/** Writes the notes of the commits just made, and of any made while no hook ran. Returns those that got one. */
export function writeNotes(project: Project, repo: Repo, store: Store, created: readonly NewCommit[]): Commit[] {
  const missed = missedCommits(project, repo, store, created);
  const commits = [...missed, ...created.map(({ commit }) => commit)];
  if (commits.length === 0) return [];
  const inherited = inheritedNotes(project, repo, store, created);
  const all = [
    { entries: store.entriesIn(project), stories: store.storiesToCommit() },
    ...[...inherited.values()].flat().map(([, note]) => note),
  ];
  const paths = all.flatMap(({ entries, stories }) => [
    ...pathsOf(entries),
    ...stories.flatMap(({ parts }) => parts.flatMap(({ files }) => files)),
  ]);

  const written = new Map<Commit, Omit<Note, "dismissals" | "retracted">>();
  const usedUp = new Set<string>();
  // A file that has vanished may be in the commit under any name.
  const allEntries = all.flatMap(({ entries }) => entries);
  const readsAllFiles = vanishedFiles(project.root, allEntries).size > 0;
  const diffs = readCommitDiffs(
    repo,
    paths.length > 0 ? commits : [],
    project.rules,
    readsAllFiles ? undefined : paths,
  );
  for (const commit of commits) {
    const before = missed.includes(commit) ? latestCreationTime(repo, commit) : Infinity;
    const pending = store.entriesIn(project).filter((entry) => !usedUp.has(entry.id) && Date.parse(entry.at) <= before);
    const notes = inherited.get(commit) ?? [];
    const stories = joinStories([...notes.flatMap(([, note]) => note.stories), ...store.storiesToCommit()]);
    const candidates = notes.flatMap(([id, { entries }]) => asCandidates(entries, id));
    const result = matchCommit(project, diffs.next().value ?? [], pending, candidates, stories);
    const { entries } = result.note;
    const goals = goalsOf(entries, [...notes.flatMap(([, note]) => note.goals), ...store.goals]);
    const ownRuns = store.runs.filter(({ at }) => Date.parse(at) <= before);
    const runs = runsOf(entries, [...notes.flatMap(([, note]) => note.runs), ...ownRuns]);
    if (entries.length + result.note.stories.length > 0) written.set(commit, { ...result.note, goals, runs });
    for (const id of result.usedUp) usedUp.add(id);
    debug(
      "note",
      () =>
        `${shortId(commit.id)}${missed.includes(commit) ? ", which no hook saw," : ""} gets ${result.note.entries.length} of ` +
        `${pending.length} pending and ${candidates.length} inherited entries`,
    );
  }

  // An entry stops being pending only once its note is written.
  addToNotes(repo, new Map([...written].map(([{ id }, note]) => [id, note])), created[0]?.commit.committer);
  for (const [commit, { entries }] of written) for (const { id } of entries) store.addCommitsOf(id, [commit.id]);
  const isNoted = (id: string): boolean => store.commitsOf(id).length > 0;
  store.archive([...usedUp].flatMap((id) => (isNoted(id) ? [] : (store.find(id)?.entry ?? []))));
  for (const id of usedUp) store.remove(id);
  if (created.some(({ how }) => how === "committed" || how === "amended")) {
    store.archive(scratchEntries(project, store.entriesIn(project)));
    store.storiesCommitted();
  }
  return [...written.keys()];
}

/** Moves the entries that have matched nothing for 30 days to the archive. */
export async function archiveStale(project: Project, store: Store): Promise<void> {
  const pending = store.pendingIn(project);
  const lastUse = ({ entry, matchedAt }: PendingEntry): number =>
    matchedAt ? Date.parse(matchedAt) : (parseLocalTimestamp(entry.ts)?.getTime() ?? Date.parse(entry.at));
  const old = pending.filter((one) => Date.now() - lastUse(one) > ARCHIVE_AFTER_MS);
  if (old.length === 0) return;
  const entries = pending.map(({ entry }) => entry);
  const matches = match(asCandidates(entries), await uncommittedDiff(project, store, pathsOf(entries)));
  const live = new Set(matches.map(idsIn).flatMap(({ explaining, earlier }) => [...explaining, ...earlier]));
  for (const one of old) if (live.has(one.entry.id)) one.matchedAt = new Date().toISOString();
  store.archive(old.map(({ entry }) => entry).filter(({ id }) => !live.has(id)));
}
