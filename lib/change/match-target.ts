import { applyChangeLimits } from "../diff/change-limits.js";
import { readCommitDiffs, readDiff, type FileDiff } from "../diff/files.js";
import { changesBetween, changesInWorkTree } from "../git/changes.js";
import { resolveCommit, type Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import {
  asCandidates,
  entriesById,
  idsIn,
  match,
  pathsOf,
  type Candidate,
  type FileMatch,
} from "../intent/match/match.js";
import { followMoves, vanishedFiles } from "../intent/match/moves.js";
import { MAX_BORROWERS, sourcesFor, type SourceNote } from "../intent/notes/borrow.js";
import { NoteReader } from "../intent/notes/note-reader.js";
import type { Note } from "../intent/notes/note.js";
import { undoneCandidates } from "../intent/notes/resets.js";
import { byTime, type Entry } from "../intent/store/entry.js";
import { Goal, goalsOf } from "../intent/store/goal.js";
import { Run, runsOf } from "../intent/store/run.js";
import type { Store } from "../intent/store/store.js";
import { joinStories, type StoredStory } from "../intent/store/story.js";
import { uncommittedDiff } from "../intent/store/uncommitted-diff.js";
import { chunks } from "../support/collections.js";
import { showEntry, type ShownEntry } from "./change.js";
import { withoutOlderCode } from "./shallow-diff.js";
import { commitTarget, type Target } from "./target.js";

/** A target's diff, matched with what was recorded about it. */
export interface MatchedTarget {
  target: Target;
  base: string | null;
  matches: FileMatch[];
  /** The entries that explain something, and those that they replaced, oldest first. */
  entries: Map<string, ShownEntry>;
  /** The stories that may be about it, the newest first. */
  stories: StoredStory[];
  goals: Goal[];
  runs: Run[];
  reanalysed: boolean;
}

/** The files of a session. Commits by others may lie between its own. */
function sessionPaths({ repo }: Project, { commits, session }: Target, pending: readonly Entry[]): string[] {
  if (!repo) return pathsOf(pending.filter((entry) => !entry.session || entry.session === session));
  const committed = commits.flatMap(({ id, parents }) => changesBetween(repo, parents[0] ?? null, id));
  return [...committed, ...changesInWorkTree(repo, resolveCommit(repo, "HEAD"))].map(({ path }) => path);
}

function diffOf(
  project: Project,
  store: Store,
  target: Target,
  base: string | null,
  only?: readonly string[],
): FileDiff[] | Promise<FileDiff[]> {
  const { repo, rules } = project;
  if (repo && target.head !== null) return readDiff(repo, { base, head: target.head }, rules, only);
  const pending = store.entriesIn(project);
  const paths = only ?? (target.kind === "session" ? sessionPaths(project, target, pending) : undefined);
  return uncommittedDiff(project, store, paths ?? pathsOf(pending), { base, everything: !paths });
}

/** What may explain a target. */
interface Recorded {
  /** The notes of its commits, and those that explain them, which may be borrowed. */
  notes: Note[];
  sources: SourceNote[];
  pending: Candidate[];
  /** The notes of the commits that a reset has undone, whose entries are among `pending`. */
  undone?: Note[];
  madeAfter?: string;
}

function matchDiff(
  project: Project,
  store: Store,
  { target, base }: Pick<MatchedTarget, "target" | "base">,
  diff: readonly FileDiff[],
  { notes, sources, pending, undone = [], madeAfter }: Recorded,
): MatchedTarget {
  const noted = sources.flatMap(({ commit, entries, doubtful }) => asCandidates(entries, commit, doubtful));
  const own = new Set(notes.flatMap(({ entries }) => entries).map(({ id }) => id));
  const via = new Map(noted.filter(({ entry }) => !own.has(entry.id)).map(({ entry, layer }) => [entry.id, layer]));
  const candidates = [...noted, ...pending].filter(({ entry }) => !madeAfter || entry.at > madeAfter);
  const files = applyChangeLimits(diff, pathsOf(candidates.map(({ entry }) => entry)), project.warn);
  const pendingEntries = pending.map(({ entry }) => entry);
  const vanished = vanishedFiles(project.root, pendingEntries);
  const matches = withoutOlderCode(project, { target, base }, match(followMoves(candidates, files, vanished), files));
  const recorded = entriesById(candidates);
  const used = matches.flatMap((found) => {
    const { explaining, earlier } = idsIn(found);
    return [...explaining, ...earlier].flatMap((id) => {
      const entry = recorded.get(id);
      return entry ? [{ ...entry, file: found.file.path }] : [];
    });
  });
  // A commit reads the same in every clone, so it has only the story in its note.
  const kept = target.kind === "commit" && target.commits.length === 1 ? [] : store.stories;
  return {
    target,
    base,
    matches,
    entries: new Map(used.sort(byTime).map((entry) => [entry.id, showEntry(entry, via.get(entry.id))])),
    stories: joinStories([...notes.flatMap((note) => note.stories), ...kept]),
    goals: goalsOf(used, [
      ...sources.flatMap(({ goals }) => goals),
      ...store.goals,
      ...undone.flatMap(({ goals }) => goals),
    ]),
    runs: runsOf(used, [...notes.flatMap(({ runs }) => runs), ...(pending.length > 0 ? store.runs : [])]),
    reanalysed: used.some(({ rebuilt }) => rebuilt),
  };
}

/**
 * Matches a target's diff with the notes and pending entries. With `paths`, it reads only those files. With `madeAfter`,
 * older entries do not count: the target's base was frozen at that time, and holds their edits.
 */
export async function matchTarget(
  project: Project,
  store: Store,
  target: Target,
  paths?: readonly string[],
  madeAfter?: string,
): Promise<MatchedTarget> {
  const { repo, warn } = project;
  const base = target.base !== undefined ? target.base : repo && resolveCommit(repo, "HEAD");
  const reader = repo && new NoteReader(repo, warn, target.forkNotes);
  const notes = reader?.of(target.commits.map(({ id }) => id));
  const sources = repo && reader ? [...sourcesFor(project, repo, reader, target.commits, notes).values()].flat() : [];
  const pending =
    target.head === null || target.frozen
      ? [...(reader ? undoneCandidates(project, store, reader) : []), ...asCandidates(store.entriesIn(project))]
      : [];
  const files = await diffOf(project, store, target, base, paths);
  return matchDiff(project, store, { target, base }, files, {
    notes: [...(notes?.values() ?? [])],
    sources,
    pending,
    undone: pending.length > 0 ? [...(reader?.of(store.undoneIn(project)).values() ?? [])] : [],
    madeAfter,
  });
}

/** Explains each of `commits` by itself, with git calls that they all share. `notes` has their own notes. */
export async function* matchEachCommit(
  project: Project,
  store: Store,
  { repo, reader, notes }: { repo: Repo; reader: NoteReader; notes: Map<string, Note> },
  commits: readonly Commit[],
  paths?: readonly string[],
): AsyncGenerator<[Commit, MatchedTarget]> {
  for (const merge of commits.filter(({ parents }) => parents.length > 1))
    yield [merge, await matchTarget(project, store, commitTarget(project, repo, merge), paths)];
  const nonMerges = commits.filter(({ parents }) => parents.length < 2);
  for (const some of chunks(nonMerges, MAX_BORROWERS)) {
    const sources = sourcesFor(project, repo, reader, some, notes);
    const diffs = readCommitDiffs(repo, some, project.rules, paths);
    for (const commit of some) {
      const note = notes.get(commit.id);
      const recorded = { notes: note ? [note] : [], sources: sources.get(commit.id) ?? [], pending: [] };
      const sides = { target: commitTarget(project, repo, commit), base: commit.parents[0] ?? null };
      yield [commit, matchDiff(project, store, sides, diffs.next().value ?? [], recorded)];
    }
  }
}
