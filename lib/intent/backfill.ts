import { existsSync } from "node:fs";
import { join } from "node:path";
import { latestCreationTime, listCommits, type Commit } from "../git/commits.js";
import { requireRepo } from "../git/locate.js";
import { notesTips, readNotes } from "../git/notes.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { listWorkTrees } from "../git/work-tree-list.js";
import { statePath } from "../state/layout.js";
import { chunks, groupBy, unique } from "../support/collections.js";
import { describeFileError } from "../support/errors.js";
import { readText, writeAtomic } from "../support/files.js";
import { withProgress } from "../support/progress.js";
import { pluralize, splitLines } from "../support/text.js";
import { borrowFor } from "./notes/borrow.js";
import { addToNotes } from "./notes/edit-notes.js";
import { matchHistory } from "./notes/match-history.js";
import { NoteReader } from "./notes/note-reader.js";
import type { Note } from "./notes/note.js";
import { Replayer } from "./record/replay.js";
import { goalsOf } from "./store/goal.js";
import { runsOf } from "./store/run.js";
import { updateRecord } from "./sync.js";

// `ccr backfill`: writes notes for the commits that were made before ccr was there, from the agent's transcripts.

/** Notes are saved this many at a time, so an interrupted run keeps its work and a commit never waits long. */
const NOTES_PER_WRITE = 50;

export interface BackfillOptions {
  /** Only these commits get a note. Without it, all of the local branches' do. */
  only?: ReadonlySet<string>;
  /** A commit to look at beside the branches, with its history. */
  head?: string | null;
  dryRun: boolean;
}

export interface BackfilledCommit {
  commit: Commit;
  edits: number;
  /** How many of those have a reason or a goal. */
  withWhy: number;
}

export interface BackfillResult {
  sessions: number;
  /** Oldest first. */
  explained: BackfilledCommit[];
  /** The commits that the transcripts match, and that had a note already. */
  alreadyNoted: Commit[];
}

type PastWork = Pick<Note, "entries" | "goals" | "runs">;

/** The commits that git has a note for, here or from a remote. Private text alone, as a killed run leaves it, is none. */
export function commitsWithNote(repo: Repo, commits: readonly Commit[]): Set<string> {
  const noted = new Set<string>();
  const tips = Object.values(notesTips(repo));
  for (const some of tips.length > 0 ? chunks(commits, 200) : []) {
    const ids = some.map(({ id }) => id);
    const tooLarge = (_message: string, commit: string): void => void noted.add(commit);
    for (const id of readNotes(repo, tips, ids, tooLarge).keys()) noted.add(id);
  }
  return noted;
}

function replayAll(project: Project): PastWork & { sessions: number } {
  const replayer = new Replayer(project);
  const sessions = replayer.sessions.list().reverse();
  const work: PastWork[] = [];
  let unreadable = 0;
  for (const session of withProgress("Reading transcripts", sessions)) {
    try {
      const replayed = replayer.replay(session);
      unreadable += replayed.unreadable;
      work.push(...replayed.work);
    } catch (error) {
      project.warn(`${session.files[0]} was left out, since it could not be read: ${describeFileError(error)}`);
    }
  }
  if (unreadable > 0)
    project.warn(`Left out ${pluralize(unreadable, "transcript line")}: damaged, or an edit without its content.`);
  return {
    sessions: sessions.length,
    entries: work.flatMap(({ entries }) => entries),
    goals: work.flatMap(({ goals }) => goals),
    runs: work.flatMap(({ runs }) => runs),
  };
}

/** Parents come before their children. A shallow clone's oldest commits are left out, since their diffs are unknown. */
function localHistory(repo: Repo, head: string | null | undefined): Commit[] {
  const heads = unique([...listWorkTrees(repo).heads, ...(head ? [head] : [])]);
  const cutOff = new Set(splitLines(readText(join(repo.commonDir, "shallow")) ?? ""));
  return listCommits(repo, ["--date-order", "--reverse", "--branches", ...heads]).filter(({ id }) => !cutOff.has(id));
}

/** A squash that borrows recorded reasons from other commits' notes would lose them to a note of its own. */
function borrowsRecordedReasons(
  project: Project,
  repo: Repo,
  reader: NoteReader,
  commits: readonly Commit[],
): string[] {
  return [...borrowFor(project, repo, reader, commits)].flatMap(([id, sources]) =>
    sources.some(({ entries, doubtful }) => !doubtful && entries.some(({ rebuilt }) => !rebuilt)) ? [id] : [],
  );
}

export async function backfill(project: Project, options: BackfillOptions): Promise<BackfillResult> {
  const repo = requireRepo(project, "ccr backfill");
  const { only, dryRun } = options;
  const past = replayAll(project);
  const runsBySession = groupBy(past.runs, ({ session }) => session);
  const reader = new NoteReader(repo, project.warn);
  const result: BackfillResult = { sessions: past.sessions, explained: [], alreadyNoted: [] };
  const matched = new Map<Commit, PastWork>();

  const save = async (): Promise<void> => {
    const commits = [...matched.keys()];
    const unnoted = (some: readonly Commit[]): Commit[] => {
      const noted = commitsWithNote(repo, some);
      return some.filter(({ id }) => !noted.has(id));
    };
    const open = unnoted(commits);
    const borrowing = borrowsRecordedReasons(project, repo, reader, open);
    let chosen = open.filter(({ id }) => !borrowing.includes(id));
    if (!dryRun && chosen.length > 0) {
      await updateRecord(project, () => {
        // A hook may have written a note in the meantime.
        chosen = unnoted(chosen);
        addToNotes(repo, new Map(chosen.map((commit) => [commit.id, matched.get(commit) ?? {}])));
      });
    }
    for (const [commit, { entries, goals }] of matched) {
      const withWhy = entries.filter((one) => (one.intent && !one.is_step) || goalsOf([one], goals).length > 0).length;
      if (chosen.includes(commit)) result.explained.push({ commit, edits: entries.length, withWhy });
      else result.alreadyNoted.push(commit);
    }
    matched.clear();
  };

  // The commits that need no note are matched too: an edit that one of them holds must not explain a later one.
  const history = past.entries.length > 0 ? localHistory(repo, options.head) : [];
  for (const { commit, entries } of matchHistory(project, repo, past.entries, history)) {
    if (entries.length === 0 || (only && !only.has(commit.id))) continue;
    const madeAt = latestCreationTime(repo, commit);
    const ownRuns = unique(entries.map(({ session }) => session)).flatMap((id) => runsBySession.get(id ?? "") ?? []);
    const runs = runsOf(
      entries,
      ownRuns.filter(({ at }) => Date.parse(at) <= madeAt),
    );
    matched.set(commit, { entries, goals: goalsOf(entries, past.goals), runs });
    if (matched.size >= NOTES_PER_WRITE) await save();
  }
  if (matched.size > 0) await save();
  if (!dryRun && !only && existsSync(project.stateDir)) writeAtomic(statePath(project.stateDir, "backfilled"), "");
  return result;
}
