import { applyChangeLimits } from "../diff/change-limits.js";
import { readCommitDiffs, readDiff, type CommitToDiff, type FileDiff } from "../diff/files.js";
import { changesBetween, changesInWorkTree } from "../git/changes.js";
import { findCommit, resolveCommit, type Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import {
  asCandidates,
  entriesById,
  fromOtherWorkTrees,
  idsIn,
  match,
  pathsOf,
  type Candidate,
  type FileMatch,
} from "../intent/match/match.js";
import { followMoves } from "../intent/match/moves.js";
import { otherFilesOf } from "../intent/match/other-files.js";
import { sourcesFor, type SourceNote } from "../intent/notes/borrow.js";
import { NoteReader } from "../intent/notes/note-reader.js";
import type { Note } from "../intent/notes/note.js";
import { undoneCandidates } from "../intent/notes/resets.js";
import { notesThatWrote } from "../intent/notes/restored-lines.js";
import { byTime, type Entry } from "../intent/store/entry.js";
import { goalsOf, type Goal } from "../intent/store/goal.js";
import { runsOf, type Run } from "../intent/store/run.js";
import type { Store } from "../intent/store/store.js";
import { joinStories, storiesHeldBy, type StoredStory } from "../intent/store/story.js";
import { uncommittedDiff } from "../intent/store/uncommitted-diff.js";
import { streamCommits, type StreamedCommit } from "./commit-stream.js";
import { withoutOlderCode } from "./shallow-diff.js";
import { showEntry, type ShownEntry } from "./shown-entry.js";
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
  /** Set where the Change may leave the machine, so that it gets no private text from other commits either. */
  audience?: Audience;
}

/** `remote` is the receiver, where one is known. */
export interface Audience {
  remote?: string;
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
  /** Finds the notes of other commits that wrote some of its lines. */
  reader: NoteReader | null;
  /** The notes of the commits that a reset has undone, whose entries are among `pending`. */
  undone?: Note[];
  madeAfter?: string;
}

function matchDiff(
  project: Project,
  store: Store,
  { target, base }: Pick<MatchedTarget, "target" | "base">,
  diff: readonly FileDiff[],
  { notes, sources, pending, reader, undone = [], madeAfter }: Recorded,
): MatchedTarget {
  const { repo } = project;
  const asNoted = (some: readonly SourceNote[]): Candidate[] =>
    some.flatMap(({ commit, entries, doubtful }) => asCandidates(entries, commit, doubtful));
  const isRecent = ({ entry }: Candidate): boolean => !madeAfter || entry.at > madeAfter;
  const candidates = [...asNoted(sources), ...pending].filter(isRecent);
  const files = applyChangeLimits(diff, pathsOf(candidates.map(({ entry }) => entry)), project.warn);
  const matches = withoutOlderCode(project, { target, base }, match(candidates, files));
  let restored: SourceNote[] = [];
  const lookUp = (fingerprints: string[]): Candidate[] => {
    if (!repo || !reader || fingerprints.length === 0) return [];
    const head =
      target.head === null
        ? null
        : (target.commits.find(({ id }) => id === target.head) ?? findCommit(repo, target.head));
    restored = notesThatWrote(repo, reader, fingerprints, head, new Set(sources.map(({ commit }) => commit)));
    return asNoted(restored).filter(isRecent);
  };
  if (candidates.length > 0 || reader?.tips.length)
    followMoves(matches, candidates, otherFilesOf(project, { base, head: target.head }), lookUp);
  const noted = asNoted([...restored, ...sources]);
  const own = new Set(
    [...notes.flatMap(({ entries }) => entries), ...pending.map(({ entry }) => entry)].map(({ id }) => id),
  );
  const via = new Map(noted.filter(({ entry }) => !own.has(entry.id)).map(({ entry, layer }) => [entry.id, layer]));
  const recorded = entriesById([...asNoted(restored), ...candidates]);
  const used = matches.flatMap((found) => {
    const { explaining, earlier } = idsIn(found);
    return [...explaining, ...earlier].flatMap((id) => {
      const entry = recorded.get(id);
      return entry ? [{ ...entry, file: found.file.path }] : [];
    });
  });
  // A commit reads the same in every clone, so it has only the story in its note.
  const kept = target.kind === "commit" && target.commits.length === 1 ? [] : store.stories;
  const lent = sources.flatMap(({ stories = [] }) => stories);
  const borrowed = storiesHeldBy(lent, new Set(used.map(({ id }) => id)), matches);
  return {
    target,
    base,
    matches,
    entries: new Map(used.sort(byTime).map((entry) => [entry.id, showEntry(entry, via.get(entry.id))])),
    stories: joinStories([...notes.flatMap((note) => note.stories), ...borrowed, ...kept]),
    goals: goalsOf(used, [
      ...[...restored, ...sources].flatMap(({ goals }) => goals),
      ...store.goals,
      ...undone.flatMap(({ goals }) => goals),
    ]),
    runs: runsOf(used, [
      ...[...notes, ...sources].flatMap(({ runs = [] }) => runs),
      ...(pending.length > 0 ? store.runs : []),
    ]),
    reanalysed: used.some(({ rebuilt }) => rebuilt),
  };
}

function pendingCandidates(project: Project, store: Store, reader: NoteReader | null): Candidate[] {
  const own = new Set(store.entriesIn(project));
  return [
    ...fromOtherWorkTrees(store.allEntries().filter((entry) => !own.has(entry))),
    ...(reader ? undoneCandidates(project, store, reader) : []),
    ...asCandidates([...own]),
  ];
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
  const pending = target.head === null || target.frozen ? pendingCandidates(project, store, reader) : [];
  const files = await diffOf(project, store, target, base, paths);
  const isWholeDiffOf = ({ id, parents }: Commit): boolean =>
    !paths && id === target.head && (parents[0] ?? null) === base;
  const commits = target.commits.map((commit) => (isWholeDiffOf(commit) ? { ...commit, files } : commit));
  const sources = repo && reader ? [...sourcesFor(project, repo, reader, commits, notes).values()].flat() : [];
  return matchDiff(project, store, { target, base }, files, {
    notes: [...(notes?.values() ?? [])],
    sources,
    pending,
    reader,
    undone: pending.length > 0 ? [...(reader?.of(store.undoneIn(project)).values() ?? [])] : [],
    madeAfter,
  });
}

/** Like `matchTarget`, for a commit that is no merge and has been read already. */
export function matchStreamed(
  project: Project,
  store: Store,
  { repo, reader }: { repo: Repo; reader: NoteReader },
  { commit, files, note, sources }: StreamedCommit,
): MatchedTarget {
  const sides = { target: commitTarget(project, repo, commit), base: commit.parents[0] ?? null };
  return matchDiff(project, store, sides, files, { notes: note ? [note] : [], sources, pending: [], reader });
}

/**
 * Explains each of `commits` by itself, with git calls that they all share. `notes` has their own notes. With `paths`,
 * only those files are explained; a commit's own `paths` may ask for the diffs of more, which are yielded last.
 */
export async function* matchEachCommit(
  project: Project,
  store: Store,
  { repo, reader, notes }: { repo: Repo; reader: NoteReader; notes: Map<string, Note> },
  commits: readonly CommitToDiff[],
  paths?: readonly string[],
): AsyncGenerator<[Commit, MatchedTarget, FileDiff[]]> {
  for (const merge of commits.filter(({ parents }) => parents.length > 1)) {
    const matched = await matchTarget(project, store, commitTarget(project, repo, merge), paths);
    const [more] = merge.paths ? readCommitDiffs(repo, [merge], project.rules, merge.paths) : [];
    yield [merge, matched, more ?? matched.matches.map(({ file }) => file)];
  }
  const wanted = paths && new Set(paths);
  const isWanted = ({ path, oldPath }: FileDiff): boolean => !wanted || wanted.has(path) || wanted.has(oldPath ?? path);
  const nonMerges = commits.flatMap((commit) => (commit.parents.length < 2 ? { paths, ...commit } : []));
  for (const one of streamCommits(project, repo, reader, nonMerges, notes))
    yield [
      one.commit,
      matchStreamed(project, store, { repo, reader }, { ...one, files: one.files.filter(isWanted) }),
      one.files,
    ];
}
