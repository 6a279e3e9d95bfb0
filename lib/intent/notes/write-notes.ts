import { readCommitDiffs } from "../../diff/files.js";
import { shortId, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { unique } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import { DAY_MS, parseLocalTimestamp } from "../../support/time.js";
import { asCandidates, idsIn, match, pathsOf } from "../match/match.js";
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
import { withoutRepeatedSpans } from "./repeated-spans.js";

const ARCHIVE_AFTER_MS = 30 * DAY_MS;

/** A commit that has just got a note, and the sessions whose edits it holds. */
export interface NotedCommit extends NewCommit {
  sessions: string[];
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
      ...(how === "rebased" || how === "missed" ? [] : undone),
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

/** Writes the notes of commits, which come oldest first. Returns those that got one. */
export function writeNotes(project: Project, repo: Repo, store: Store, created: readonly NewCommit[]): NotedCommit[] {
  const commits = created.map(({ commit }) => commit);
  if (commits.length === 0) return [];
  const inherited = inheritedNotes(project, repo, store, created);
  const own = store.entriesIn(project);
  const ownIds = new Set(own.map(({ id }) => id));
  // A file may have been copied out of another work tree.
  const elsewhere = store.allEntries().filter(({ id }) => !ownIds.has(id));
  const all = [
    { entries: [...own, ...elsewhere], stories: store.storiesToCommit() },
    ...[...inherited.values()].flat().map(([, note]) => note),
  ];
  const paths = all.flatMap(({ entries, stories }) => [
    ...pathsOf(entries),
    ...stories.flatMap(({ parts }) => parts.flatMap(({ files }) => files)),
  ]);

  const written = new Map<Commit, Omit<Note, "dismissals" | "retracted">>();
  const usedUp = new Set<string>();
  const diffs = readCommitDiffs(repo, paths.length > 0 ? commits : [], project.rules, paths);
  for (const { commit, how, sources, madeAt = Infinity } of created) {
    const isEarlier = ({ at }: { at: string }): boolean => Date.parse(at) <= madeAt;
    const pending = own.filter((entry) => !usedUp.has(entry.id) && isEarlier(entry));
    const notes = inherited.get(commit) ?? [];
    // A squash holds the parts of a branch's story that none of its commits did.
    const kept = notes.length > 1 ? store.stories : store.storiesToCommit();
    const stories = joinStories([...notes.flatMap(([, note]) => note.stories), ...kept]);
    const candidates = notes.flatMap(([id, { entries }]) => asCandidates(entries, id));
    const around = { commit, elsewhere: elsewhere.filter(isEarlier) };
    const [files, source] = [diffs.next().value ?? [], sources.at(-1)];
    const noted = notes.flatMap(([id, { entries }]) => (sources.includes(id) ? entries : []));
    const fresh = source ? withoutRepeatedSpans(repo, pending, { source, noted, files }) : pending;
    const result = matchCommit(project, files, fresh, candidates, stories, around);
    const { entries } = result.note;
    const goals = goalsOf(entries, [...notes.flatMap(([, note]) => note.goals), ...store.goals]);
    const ownRuns = store.runs.filter(isEarlier);
    const runs = runsOf(entries, [...notes.flatMap(([, note]) => note.runs), ...ownRuns]);
    if (entries.length + result.note.stories.length > 0) written.set(commit, { ...result.note, goals, runs });
    for (const id of result.usedUp) usedUp.add(id);
    debug(
      "note",
      () =>
        `${shortId(commit.id)}${how === "missed" ? ", which no hook saw," : ""} gets ${result.note.entries.length} of ` +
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
  return created.flatMap((one) => {
    const note = written.get(one.commit);
    return note ? { ...one, sessions: unique(note.entries.flatMap(({ session }) => session ?? [])) } : [];
  });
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
