import { readCommitDiffs, type FileDiff } from "../../diff/files.js";
import { Ancestry } from "../../git/ancestry.js";
import { changesOfCommits, type CommitWithChanges } from "../../git/changes.js";
import { latestCreationTime, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { chunks, groupBy, unique } from "../../support/collections.js";
import { clearProgress, showProgress } from "../../support/progress.js";
import { DAY_MS } from "../../support/time.js";
import type { Candidate } from "../match/line-matcher.js";
import { asCandidates, entriesById, match } from "../match/match.js";
import { followMoves } from "../match/moves.js";
import { otherFilesOf } from "../match/other-files.js";
import { entriesAsMatched } from "../match/spans.js";
import { byTime, type Entry } from "../store/entry.js";

// Matches old edits with old commits, as the commit hook would have if it had been there. It goes through the commits
// from the oldest on, and an edit that one commit has used up is no candidate for that commit's descendants. Another
// branch may use it again, since a squash or a rebased copy holds the same lines.

/** How many commits' files are in memory at once. */
const BATCH_SIZE = 4;
const MAX_SEARCHED_FILES = 50;
/** An edit that an earlier commit of its file has passed over may be abandoned. The older it is, the likelier that is. */
const PASSED_OVER = { doubtfulAfterMs: DAY_MS, abandonedAfterMs: 30 * DAY_MS };

const filesOf = ({ changes = [] }: CommitWithChanges): string[] =>
  changes.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : [path]));

const isSmall = ({ changes = [] }: CommitWithChanges): boolean => changes.length <= MAX_SEARCHED_FILES;
const mayHoldMovedFile = (commit: CommitWithChanges): boolean =>
  isSmall(commit) && (commit.changes ?? []).some(({ status }) => status === "added");

class HistoryMatcher {
  /** The commits that may hold an entry's lines, with their changes. */
  readonly commits: CommitWithChanges[];
  private readonly ancestry: Ancestry;
  private readonly entriesByFile: Map<string, Entry[]>;
  /** By file with entries, the commits that change it. */
  private readonly commitsByFile = new Map<string, Commit[]>();
  /** The entries of files that no commit changes. Such a file may have been committed under another name. */
  private readonly neverCommitted: Entry[];
  /** By entry, the commits that left it nothing to explain. */
  private readonly usedUpBy = new Map<Entry, string[]>();

  constructor(
    private readonly project: Project,
    private readonly repo: Repo,
    entries: readonly Entry[],
    history: readonly Commit[],
  ) {
    this.ancestry = new Ancestry(history);
    this.entriesByFile = groupBy(entries, ({ file }) => file);
    const firstEditAt = entries.reduce((first, { at }) => Math.min(first, Date.parse(at)), Infinity);
    const later = history.filter(({ parents, committedAt }) => parents.length < 2 && committedAt + 1000 >= firstEditAt);
    const commits = chunks(later, 500).flatMap((some) => {
      const changes = changesOfCommits(repo, some);
      const withChanges = some.map((commit, index) => ({ ...commit, changes: changes[index] }));
      return withChanges.filter((commit) => this.filesWithEntries(commit).length > 0 || mayHoldMovedFile(commit));
    });
    for (const commit of commits) {
      for (const file of this.filesWithEntries(commit))
        this.commitsByFile.set(file, (this.commitsByFile.get(file) ?? []).concat(commit));
    }
    this.neverCommitted = entries.filter(({ file }) => !this.commitsByFile.has(file));
    this.commits = commits.filter((one) => this.filesWithEntries(one).length + this.maybeMovedInto(one).length > 0);
  }

  /** The files to read. Lines may have moved to any of a commit's, but a large one is not searched for that. */
  filesToRead(commit: CommitWithChanges): string[] {
    return isSmall(commit) ? filesOf(commit) : this.filesWithEntries(commit);
  }

  /** The entries that explain the commit, as its note would have them. */
  match(commit: CommitWithChanges, files: readonly FileDiff[]): Entry[] {
    const madeAt = latestCreationTime(this.repo, commit);
    const moved = this.maybeMovedInto(commit).filter(
      (one) => Date.parse(one.at) <= madeAt && !this.isUsedUp(one, commit),
    );
    const candidates = this.filesWithEntries(commit)
      .flatMap((file) => this.candidatesIn(file, commit, madeAt))
      .concat(asCandidates(moved))
      .sort((a, b) => byTime(a.entry, b.entry));
    const matches = match(candidates, files);
    const others = otherFilesOf(this.project, { base: commit.parents[0] ?? null, head: commit.id });
    followMoves(
      matches,
      candidates.filter(({ certainty }) => certainty !== "doubtful"),
      others,
    );
    const unfinished = new Set(matches.flatMap((result) => [...result.unfinished]));
    const found = new Set(matches.flatMap((result) => [...result.found]));
    for (const { entry } of candidates) {
      if (found.has(entry.id) && !unfinished.has(entry.id))
        this.usedUpBy.set(entry, [...(this.usedUpBy.get(entry) ?? []), commit.id]);
    }
    return entriesAsMatched(matches, entriesById(candidates));
  }

  private filesWithEntries(commit: CommitWithChanges): string[] {
    return filesOf(commit).filter((file) => this.entriesByFile.has(file));
  }

  private maybeMovedInto(commit: CommitWithChanges): Entry[] {
    const authoredAt = Date.parse(commit.date) + 1000;
    const isFromDayBefore = ({ at }: Entry): boolean =>
      Date.parse(at) <= authoredAt && Date.parse(at) > authoredAt - DAY_MS;
    return mayHoldMovedFile(commit) ? this.neverCommitted.filter(isFromDayBefore) : [];
  }

  private isUsedUp(entry: Entry, commit: Commit): boolean {
    return this.usedUpBy.get(entry)?.some((id) => this.ancestry.isAncestor(id, commit.id)) ?? false;
  }

  private candidatesIn(file: string, commit: Commit, madeAt: number): Candidate[] {
    const ofFile = this.commitsByFile.get(file) ?? [];
    // A commit that was amended holds edits from after its author's date. One that was only rebased does not, and
    // those are the edits from before the next commit of that file that was rebased along with it.
    const authoredAt = Date.parse(commit.date) + 1000;
    const rebasedAlong = ofFile.findLast(
      ({ id, date }) =>
        Date.parse(date) >= authoredAt &&
        Date.parse(date) < commit.committedAt &&
        this.ancestry.isAncestor(commit.id, id),
    );
    const othersUntil = rebasedAlong ? Date.parse(rebasedAlong.date) + 1000 : 0;
    const previous = ofFile.findLast(({ id }) => this.ancestry.isAncestor(id, commit.id));
    return (this.entriesByFile.get(file) ?? []).flatMap((entry) => {
      const at = Date.parse(entry.at);
      if (at > madeAt || (at > authoredAt && at <= othersUntil)) return [];
      const age = previous && previous.committedAt > at ? authoredAt - at : 0;
      if (age > PASSED_OVER.abandonedAfterMs || this.isUsedUp(entry, commit)) return [];
      return asCandidates([entry], undefined, age > PASSED_OVER.doubtfulAfterMs);
    });
  }
}

/**
 * Yields each commit that may hold lines of `entries`, with those that explain it.
 * In `history`, parents come before their children. A merge is left out: most of its lines are other people's.
 */
export function* matchHistory(
  project: Project,
  repo: Repo,
  entries: readonly Entry[],
  history: readonly Commit[],
): Generator<{ commit: Commit; entries: Entry[] }> {
  const matcher = new HistoryMatcher(project, repo, entries, history);
  const { commits } = matcher;
  for (const [index, batch] of chunks(commits, BATCH_SIZE).entries()) {
    showProgress("Matching commits", index * BATCH_SIZE, commits.length);
    const diffs = readCommitDiffs(repo, batch, project.rules, unique(batch.flatMap((one) => matcher.filesToRead(one))));
    for (const commit of batch) yield { commit, entries: matcher.match(commit, diffs.next().value ?? []) };
  }
  clearProgress();
}
