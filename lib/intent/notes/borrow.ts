import { changedLines } from "../../diff/blocks.js";
import { readCommitDiffs, type FileDiff } from "../../diff/files.js";
import { readCommitGraph, type CommitGraph } from "../../git/ancestry.js";
import { shortId, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { isShallowBoundary } from "../../git/shallow.js";
import { sum } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import { fingerprintOf, weightOf } from "../match/fingerprint.js";
import type { Entry } from "../store/entry.js";
import type { Goal } from "../store/goal.js";
import type { Run } from "../store/run.js";
import type { StoredStory } from "../store/story.js";
import { beganAt, indexKeyOf, keysOf, type NoteReader } from "./note-reader.js";
import type { Note } from "./note.js";

const MAX_SOURCES = 200;
export const MIN_KEYS = 3;
/** Clocks on two machines differ, and a commit's time is rounded down. */
export const CLOCK_SLACK_MS = 5 * 60_000;
/** The weight from which the very same change is unlikely to have been made twice. */
const UNMISTAKABLE_WEIGHT = 40;

/** Entries from the note of `commit`. */
export interface SourceNote {
  commit: string;
  entries: Entry[];
  goals: Goal[];
  /** Only a note that is borrowed has these two. */
  stories?: StoredStory[];
  runs?: Run[];
  /** The commit has too little of it to be sure, so only lines that are between their recorded neighbours count. */
  doubtful?: boolean;
}

export function keysOfDiff(files: readonly FileDiff[]): Set<string> {
  return new Set(
    files.flatMap(({ blocks, oldLines, newLines, status }) => [
      ...changedLines(blocks, "new").flatMap((line) => indexKeyOf("+", fingerprintOf(newLines[line] ?? ""))),
      // A note has no lines for a deleted file.
      ...(status === "deleted" ? [] : changedLines(blocks, "old")).flatMap((line) =>
        indexKeyOf("-", fingerprintOf(oldLines[line] ?? "")),
      ),
    ]),
  );
}

/** git names the commit that a revert of a revert brings back. Null for any other commit. */
export function reappliedSubject({ subject }: Commit): string | null {
  const [, twice, once] = /^(?:Revert "Revert "(.*)""|Reapply "(.*)")/.exec(subject) ?? [];
  return twice ?? once ?? null;
}

/** A note that a commit has lines of. */
interface LikelySource {
  source: SourceNote;
  /** Those of its keys that the commit has, and their share of all that count. */
  found: string[];
  share: number;
  ended: string;
}

/** Those of `sources` that are no newer than the commit and have lines of it. None, unless it has half of one. */
function likelySources(target: Commit, keys: ReadonlySet<string>, sources: readonly SourceNote[]): LikelySource[] {
  const measured = sources.map((source) => {
    const own = keysOf(source.entries);
    // A squash has what its commits added last, but it removes only what was there before the first.
    const judged = own.some((key) => key.startsWith("+"))
      ? own.filter((key) => key.startsWith("+") || keys.has(key))
      : own;
    const found = judged.filter((key) => keys.has(key));
    return { source, found, share: found.length / (judged.length || 1), ended: source.entries.at(-1)?.at ?? "" };
  });
  const likely = measured.filter(
    ({ source, share }) => share > 0 && beganAt(source.entries) <= target.committedAt + CLOCK_SLACK_MS,
  );
  return likely.some(({ share }) => share >= 0.5) ? likely : [];
}

/** Picks the notes that a commit was evidently made from. The rules are in docs/internals/matching.md. */
function chooseSources(
  { commits: present, isAncestor, areRelated }: CommitGraph,
  target: Commit,
  keys: ReadonlySet<string>,
  likely: readonly LikelySource[],
): SourceNote[] {
  const isReapplied = (id: string): boolean =>
    present.get(id)?.subject === reappliedSubject(target) && isAncestor(id, target.id);
  const outside = likely
    .filter(({ source }) => isReapplied(source.commit) || !areRelated(source.commit, target.id))
    .sort((a, b) => Date.parse(a.ended) - Date.parse(b.ended));

  const withSameSession = (taken: readonly LikelySource[]): SourceNote[] => {
    // An earlier commit of the same session, most of which the later ones rewrote, was squashed along with them.
    const sessions = new Set(taken.flatMap(({ source }) => source.entries.flatMap(({ session }) => session ?? [])));
    const isSameSession = ({ source }: LikelySource): boolean =>
      source.entries.some(({ session }) => sessions.has(session ?? ""));
    return outside.flatMap((one) => {
      if (taken.includes(one) || isSameSession(one)) return [one.source];
      return one.share >= 0.5 ? [{ ...one.source, doubtful: true }] : [];
    });
  };
  const mostlyFound = outside.filter(({ share }) => share >= 0.5);
  const covered = new Set(mostlyFound.flatMap(({ found }) => found));
  if (covered.size >= MIN_KEYS && covered.size >= 0.8 * keys.size) return withSameSession(mostlyFound);
  // A change of a line or two needs more than its lines: a rewrite keeps the author's date, a squash the subject.
  const isSameChange = ({ source, found }: LikelySource): boolean => {
    const original = present.get(source.commit);
    if (isReapplied(source.commit)) return true;
    if (
      original &&
      (original.date === target.date || target.subject.includes(original.subject)) &&
      found.length >= 0.8 * keys.size
    )
      return true;
    return found.length === keys.size && sum(found, (key) => weightOf(key.slice(1))) >= UNMISTAKABLE_WEIGHT;
  };
  return withSameSession(
    outside.filter((one) => one.share >= 0.8 && (one.found.length >= MIN_KEYS || isSameChange(one))),
  );
}

/** A commit that may have been read together with all its changed files, which are then not read again. */
export interface CommitWithFiles extends Commit {
  files?: readonly FileDiff[];
}

/** No commit from before the first note was made from a noted one. */
export function isAfterFirstNote(notes: NoteReader, { committedAt }: Commit): boolean {
  return notes.earliest <= committedAt + CLOCK_SLACK_MS;
}

/** For commits with no note: the notes of the commits, outside their history, that they were evidently made from. */
export function borrowFor(
  { rules }: Project,
  repo: Repo,
  notes: NoteReader,
  unnoted: readonly CommitWithFiles[],
): Map<string, SourceNote[]> {
  const commits = unnoted.filter((commit) => isAfterFirstNote(notes, commit));
  if (commits.length === 0) return new Map();
  const unread = commits.filter(({ files }) => !files);
  const diffs = readCommitDiffs(repo, unread, rules);
  const keySets = commits.map(({ files }) => keysOfDiff(files ?? diffs.next().value ?? []));
  const candidates = notes.commitsWithKeys(keySets).map((ids) => ids.slice(0, MAX_SOURCES));
  const loaded = notes.of(candidates.flat());
  const measured = commits.map((target, index) => {
    const keys = keySets[index] ?? new Set();
    const sources = (candidates[index] ?? []).map((commit) => {
      const { entries = [], goals = [], stories, runs } = loaded.get(commit) ?? {};
      return { commit, entries, goals, stories, runs };
    });
    return { target, keys, sources, likely: likelySources(target, keys, sources) };
  });
  const graph = readCommitGraph(
    repo,
    measured.flatMap(({ target, likely }) => likely.flatMap(({ source }) => [target.id, source.commit])),
  );
  return new Map(
    measured.map(({ target, keys, sources, likely }) => {
      const chosen = chooseSources(graph, target, keys, likely);
      debug(
        "borrow",
        () =>
          `${shortId(target.id)} has no note: ${sources.length} notes share lines with it, and it borrows from ${chosen.map(({ commit }) => shortId(commit)).join(" ") || "none"}`,
      );
      return [target.id, chosen];
    }),
  );
}

/** Whether a note was written when its commit was made. One that was only added to later says nothing of the rest. */
export function isRecordedWithCommit(note: Pick<Note, "entries"> | undefined): boolean {
  return note?.entries.some(({ tool, borrowed }) => tool !== "ccr intent" && !borrowed) ?? false;
}

/** A commit's own note and those that it borrows, in the order in which the matcher must get them. */
function withOwnNote(own: SourceNote, borrowed: readonly SourceNote[]): SourceNote[] {
  if (own.entries.length === 0) return [...borrowed];
  const ids = new Set(own.entries.map(({ id }) => id));
  const isComplete = borrowed.every(({ entries }) => entries.every(({ id }) => ids.has(id)));
  // The matcher undoes the last one first, which would take away the neighbours of the entries that it lacks.
  return isComplete || isRecordedWithCommit(own) ? [...borrowed, own] : [own, ...borrowed];
}

/** Whether a commit is looked into for borrowed reasons: it was made with no note, or it reapplies a commit. */
export function mayBorrow(repo: Repo, commit: Commit, own: Note | undefined): boolean {
  return (
    commit.parents.length < 2 &&
    (!isRecordedWithCommit(own) || reappliedSubject(commit) !== null) &&
    !isShallowBoundary(repo, commit)
  );
}

/** What explains each commit: its own note, and those that it borrows. */
export function sourcesFor(
  project: Project,
  repo: Repo,
  notes: NoteReader,
  commits: readonly CommitWithFiles[],
  own = notes.of(commits.map(({ id }) => id)),
): Map<string, SourceNote[]> {
  const borrowers = commits.filter((commit) => mayBorrow(repo, commit, own.get(commit.id)));
  const borrowed = borrowFor(project, repo, notes, borrowers);
  return new Map(
    commits.map(({ id }) => {
      const { entries = [], goals = [] } = own.get(id) ?? {};
      const note = { commit: id, entries, goals };
      const others = borrowed.get(id)?.filter((source) => source.commit !== id);
      return [id, others ? withOwnNote(note, others) : [note]];
    }),
  );
}
