import { readCommitDiffs, type FileDiff } from "../../diff/files.js";
import { readCommitGraph, type CommitGraph } from "../../git/ancestry.js";
import { changesOfCommits } from "../../git/changes.js";
import { commitsById, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { commitsOfBranches, type RemoteTips } from "../../git/pushed-commits.js";
import type { Repo } from "../../git/run.js";
import { isShallowBoundary } from "../../git/shallow.js";
import { compareText, groupBy, unique } from "../../support/collections.js";
import { withProgress } from "../../support/progress.js";
import { pathsOf } from "../match/match.js";
import {
  borrowFor,
  CLOCK_SLACK_MS,
  isRecordedWithCommit,
  keysOfDiff,
  MIN_KEYS,
  type SourceNote,
} from "../notes/borrow.js";
import { beganAt, keysOf, type NoteReader } from "../notes/note-reader.js";
import type { Note } from "../notes/note.js";
import { byTime, newerOf, type Entry } from "../store/entry.js";
import { goalsOf } from "../store/goal.js";
import { runsOf } from "../store/run.js";
import { Store } from "../store/store.js";
import { joinStories, storiesWithout, type StoredStory } from "../store/story.js";
import type { DueNotes } from "./ledger.js";
import { findMergedLines } from "./merged-lines.js";
import type { OutgoingNotes } from "./outgoing-notes.js";
import { shareableNote } from "./shareable.js";

// A forge that squashes or rebases a branch makes commits with no note, and may then delete the branch. Its notes must
// not leave as they are, since the remote may have only some of their lines. So a push looks for those lines in the
// remote's commits, and gives each such commit a note of just the entries that it holds, marked as `borrowed`.

/** What the search works with. */
export interface SquashSearch {
  project: Project;
  repo: Repo;
  reader: NoteReader;
  /** This clone's own record of those of `commits` that have one, private text included. */
  ownNotes: (commits: readonly string[]) => Map<string, Note>;
  outgoing: OutgoingNotes;
  tips: RemoteTips;
  /** How many of the remote's newest commits to look at. */
  depth: number;
}

export interface SquashNote {
  commit: string;
  /** Null where readers borrow all that there is from notes that the remote has. */
  note: Partial<Note> | null;
  /** The commits that it was made from. */
  sources: string[];
  withheld: string[];
}

/** A note whose lines are looked for. */
interface WantedNote {
  id: string;
  entries: Entry[];
  keys: string[];
}

/** A commit of the remote's that has lines of wanted notes, and no record of its own. */
interface PossibleSquash extends Pick<CommitGraph, "areRelated"> {
  commit: Commit;
  files: readonly FileDiff[];
  borrowed: readonly SourceNote[];
}

/** The notes to look for, and the remote's commits that no push has searched for them. */
function whatToSearch(
  { repo, ownNotes, tips, depth }: SquashSearch,
  { changed, waiting, searched }: DueNotes,
  recorded: ReadonlySet<string>,
): { wanted: WantedNote[]; ids: string[] } {
  const list = (range: { known?: string[]; sinceMs?: number }): string[] =>
    commitsOfBranches(repo, tips, { ...range, count: depth }).filter((id) => !recorded.has(id));
  const all = unique([...changed, ...waiting]);
  const withEntries = [...ownNotes(searched.length > 0 ? changed : all).values()].filter(({ entries }) => entries[0]);
  const began = withEntries.reduce((first, { entries }) => Math.min(first, beganAt(entries)), Infinity);
  const ids = unique([
    ...(began < Infinity ? list({ sinceMs: began - CLOCK_SLACK_MS }) : []),
    ...(searched.length > 0 && waiting.length > 0 ? list({ known: searched }) : []),
  ]);
  const notes = [...ownNotes(ids.length > 0 ? all : [])];
  return { wanted: notes.map(([id, { entries }]) => ({ id, entries, keys: keysOf(entries) })), ids };
}

/** Those of the commits that have lines of `entries`. */
function commitsWithLinesOf({ project, repo }: SquashSearch, ids: string[], entries: readonly Entry[]): Commit[] {
  if (entries.length === 0) return [];
  const [paths, keys] = [new Set(pathsOf(entries)), keysOf(entries)];
  const commits = [...commitsById(repo, ids).values()].filter((commit) => !isShallowBoundary(repo, commit));
  const changes = changesOfCommits(repo, commits);
  const touching = commits
    .map((commit, index) => ({ ...commit, changes: changes[index] ?? [] }))
    .filter(({ changes }) => changes.some(({ path, oldPath }) => paths.has(path) || paths.has(oldPath ?? "")));
  const diffs = readCommitDiffs(repo, touching, project.rules, [...paths]);
  return touching.filter(() => {
    const found = keysOfDiff(diffs.next().value ?? []);
    return keys.some((key) => found.has(key));
  });
}

/** Of `notes`, those from which `commit` took some lines, though too few for a reader to borrow them. */
function partlyMerged({ commit, files, areRelated }: PossibleSquash, notes: readonly WantedNote[]): string[] {
  const found = keysOfDiff(files);
  return notes
    .filter(({ entries }) => beganAt(entries) <= commit.committedAt + CLOCK_SLACK_MS)
    .filter(({ keys }) => keys.filter((key) => found.has(key)).length >= MIN_KEYS)
    .map(({ id }) => id)
    .filter((id) => !areRelated(id, commit.id));
}

/** Whether `note` has anything that the `known` ones lack. */
function addsTo(known: readonly Note[], note: Pick<Note, "entries" | "goals" | "stories">): boolean {
  const factsOf = ({ entries, goals, stories }: typeof note): string[] => [
    ...entries.map(({ id, revised }) => `${id} ${revised}`),
    ...goals.map(({ id }) => id),
    ...stories.flatMap(({ id, parts }) => parts.map(({ text }) => `${id} ${text}`)),
  ];
  const facts = new Set(known.flatMap(factsOf));
  return factsOf(note).some((fact) => !facts.has(fact));
}

function noteForSquash(
  { project, reader, ownNotes, outgoing }: SquashSearch,
  squash: PossibleSquash,
  wanted: readonly WantedNote[],
  branchStories: readonly StoredStory[],
): SquashNote {
  const { commit, files, borrowed } = squash;
  const likely = new Set(borrowed.filter(({ doubtful }) => !doubtful).map((source) => source.commit));
  const lenders = borrowed.map((source) => source.commit);
  const others = wanted.filter(({ id }) => !lenders.includes(id));
  const ids = [...lenders, ...partlyMerged(squash, others)];
  // A reader also borrows from the notes of other remotes, and those must stay.
  const [own, theirs] = [ownNotes(ids), outgoing.of([...ids, commit.id])];
  const notes = [...theirs.values(), ...own.values()];
  const sources = ids
    .map((id) => {
      const entries = [...(theirs.get(id)?.entries ?? []), ...(own.get(id)?.entries ?? [])];
      const newest = [...groupBy(entries, (entry) => entry.id).values()].map((same) => same.reduce(newerOf));
      const kept = newest.filter((entry) => !reader.retracted.has(entry.id)).sort(byTime);
      return { commit: id, entries: kept, goals: [], doubtful: !likely.has(id) };
    })
    .sort((a, b) => compareText(a.entries.at(-1)?.at ?? "", b.entries.at(-1)?.at ?? ""));
  const published = new Set([...theirs.values()].flatMap(({ entries }) => entries.map(({ id }) => id)));
  const told = joinStories([...notes.flatMap(({ stories }) => stories), ...branchStories]);
  const { entries, explaining, stories } = findMergedLines(files, sources, {
    others: wanted.flatMap((note) => note.entries),
    published,
    stories: storiesWithout(told, (id) => reader.retracted.has(id)),
  });

  const [goals, runs] = [notes.flatMap((note) => note.goals), notes.flatMap((note) => note.runs)];
  const whole = { entries, stories, goals, runs, dismissals: [], retracted: [] };
  const { note: shareable, withheld } = shareableNote(project.config, whole);
  const leaving = shareable.entries.filter(({ id }) => explaining.has(id) || published.has(id));
  const note = {
    entries: leaving.map((entry) => ({ ...entry, borrowed: true })),
    stories: shareable.stories,
    goals: goalsOf(leaving, shareable.goals).filter(({ id }) => !reader.retracted.has(id)),
    runs: runsOf(leaving, shareable.runs),
  };
  const found = new Set(entries.map(({ id }) => id));
  return {
    commit: commit.id,
    note: addsTo([...theirs.values()], note) ? note : null,
    sources: sources.filter((source) => source.entries.some(({ id }) => found.has(id))).map((source) => source.commit),
    withheld: [...withheld].filter((id) => explaining.has(id)),
  };
}

/**
 * Finds the remote's commits that were made from the `absent` ones. `recorded` are commits that are known to have been
 * made here, and so need no search.
 */
export function notesForSquashes(search: SquashSearch, absent: DueNotes, recorded: ReadonlySet<string>): SquashNote[] {
  const { project, repo, reader } = search;
  // No note has the whole story of a branch, even once they are all sent. A squash can hold it.
  const store = new Store(project.stateDir, project.warn);
  const told = store.stories.flatMap(({ parts }) => parts.flatMap(({ entries }) => entries));
  const waiting = unique([...absent.waiting, ...unique(told).flatMap((id) => store.commitsOf(id))]);

  const { wanted, ids } = whatToSearch(search, { ...absent, waiting }, recorded);
  const found = commitsWithLinesOf(
    search,
    ids,
    wanted.flatMap(({ entries }) => entries),
  );
  const noted = reader.of(found.map(({ id }) => id));
  const copies = found.filter(({ id }) => !isRecordedWithCommit(noted.get(id)));
  const borrowed = borrowFor(project, repo, reader, copies);
  // Reading these at once spares each commit a git call.
  const lenders = [...borrowed.values()].flat().map(({ commit }) => commit);
  search.outgoing.load([...lenders, ...copies.map(({ id }) => id)]);
  const diffs = readCommitDiffs(repo, copies, project.rules);
  const everyCommit = [...copies, ...wanted].map(({ id }) => id);
  let graph: CommitGraph | undefined;
  const areRelated = (a: string, b: string): boolean => (graph ??= readCommitGraph(repo, everyCommit)).areRelated(a, b);
  return Array.from(withProgress("Looking for squashed work", copies), (commit) => {
    const squash = { commit, files: diffs.next().value ?? [], borrowed: borrowed.get(commit.id) ?? [], areRelated };
    return noteForSquash(search, squash, wanted, store.stories);
  });
}
