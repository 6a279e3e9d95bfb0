import { listCommits, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { git, type Repo } from "../../git/run.js";
import { isShallowBoundary } from "../../git/shallow.js";
import { asCandidates, entriesById, match } from "../../intent/match/match.js";
import { followMoves } from "../../intent/match/moves.js";
import { otherFilesOf } from "../../intent/match/other-files.js";
import { NoteReader } from "../../intent/notes/note-reader.js";
import type { Warn } from "../../support/errors.js";
import { LIMITS } from "../../support/limits.js";
import { withProgress } from "../../support/progress.js";
import { splitLines } from "../../support/text.js";
import { streamCommits, type StreamedCommit } from "../commit-stream.js";
import { UNSHALLOW } from "../shallow-diff.js";
import { showEntry } from "../shown-entry.js";
import type { Target } from "../target.js";
import { LineCounter, type CountedDiff, type LineStats } from "./line-counter.js";

/** git rounds a commit's time down to a second. */
const SECOND_MS = 1000;

function nonMerges(repo: Repo, selection: readonly string[]): Commit[] {
  return listCommits(repo, ["--no-merges", "--ignore-missing", ...selection], { bodies: false });
}

/** All the commits of a target, also past the limit of a report. A merge has only lines that others brought. */
export function commitsToCount(repo: Repo, { commits, base, head }: Target): Commit[] {
  if (commits.length < LIMITS.commits || !head) return commits.filter(({ parents }) => parents.length < 2);
  return nonMerges(repo, [head, ...(base ? [`^${base}`] : [])]);
}

/** The branch's commits since the oldest recorded edit or noted commit. None before that could have a reason. */
export function commitsSinceRecording({ warn }: Project, repo: Repo): Commit[] {
  const start = new NoteReader(repo, warn).earliest - SECOND_MS;
  return nonMerges(repo, ["HEAD"]).filter(({ committedAt }) => committedAt >= start);
}

/** A commit in the history has the credit for its note, and lends it to no other. That also spares many git calls. */
class LendingNotes extends NoteReader {
  constructor(
    repo: Repo,
    warn: Warn,
    private readonly history: ReadonlySet<string>,
  ) {
    super(repo, warn);
  }

  override commitsWithKeys(keySets: readonly ReadonlySet<string>[]): string[][] {
    return super.commitsWithKeys(keySets).map((ids) => ids.filter((id) => !this.history.has(id)));
  }
}

/** Unlike a view, it does not look for lines that a person moved or restored: the agent did not write those again. */
function matchCommit(project: Project, { commit, sources, files }: StreamedCommit): CountedDiff {
  const candidates = sources.flatMap(({ commit: id, entries, doubtful }) => asCandidates(entries, id, doubtful));
  const matches = match(candidates, files);
  // A note says where its lines went, but a squashed branch may have moved them again.
  if (sources.some((source) => source.commit !== commit.id))
    followMoves(matches, candidates, otherFilesOf(project, { base: commit.parents[0] ?? null, head: commit.id }));
  return { matches, entries: new Map([...entriesById(candidates)].map(([id, entry]) => [id, showEntry(entry)])) };
}

/** Counts the lines that each commit added. A squashed commit borrows its reasons, as in any view. */
export function statsOfCommits(project: Project, repo: Repo, commits: readonly Commit[]): LineStats {
  const whole = commits.filter((commit) => !isShallowBoundary(repo, commit));
  if (whole.length < commits.length)
    project.warn(`This is a shallow clone, so the lines of its oldest commit are not counted. ${UNSHALLOW}`);
  const history = git(repo, ["rev-list", "--stdin"], { input: commits.map(({ id }) => `${id}\n`).join("") });
  const reader = new LendingNotes(repo, project.warn, new Set(splitLines(history)));
  const counter = new LineCounter();
  for (const streamed of withProgress("Reading commits", streamCommits(project, repo, reader, whole), whole.length))
    counter.add(matchCommit(project, streamed));
  return counter.stats();
}
