import { commitsChanging, listCommits, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { isShallow } from "../../git/shallow.js";
import { isAfterFirstNote, reappliedSubject, sourcesFor } from "../../intent/notes/borrow.js";
import { NoteReader, NOTES_PER_CALL } from "../../intent/notes/note-reader.js";
import type { Note } from "../../intent/notes/note.js";
import { cleanProse, type Entry } from "../../intent/store/entry.js";
import { goalsOf, type Goal } from "../../intent/store/goal.js";
import { chunks, unique } from "../../support/collections.js";
import { clearProgress, showProgress } from "../../support/progress.js";
import { redact } from "../../support/redact.js";
import { DAY_MS } from "../../support/time.js";
import type { CommitInfo } from "../change.js";
import { UNSHALLOW } from "../shallow-diff.js";
import { showEntry, withKnownGoal, type ShownEntry } from "../shown-entry.js";
import type { FollowedCode } from "./followed-code.js";

const PAGE = 200;
/** Borrowing costs a diff for each commit. Further back, only those that change a file with a wanted entry are read. */
const COMMITS_READ_IN_FULL = 1000;

const BODY_CHARS = 10_000;

export interface LoggedCommit extends Omit<CommitInfo, "body"> {
  entries: ShownEntry[];
  goals: Goal[];
}

export interface LogQuery {
  /** In a goal, a reason, a beat or a rejected option, in any letter case. */
  text: string;
  /** From the project's root; a folder covers what is in it. */
  paths: readonly string[];
  /** What was recorded under other names for the code that is now in `paths`. */
  followed?: FollowedCode;
  limit: number;
}

export function commitInfo({ id, subject, body, author, date }: Commit): CommitInfo {
  return { sha: id, subject: redact(subject), body: cleanProse(body, BODY_CHARS) ?? "", author, date };
}

/** All of `HEAD`'s history, newest first. It is empty while nothing has a note. */
export function historyToSearch({ warn }: Project, repo: Repo, notes: NoteReader): Commit[] {
  if (isShallow(repo)) warn(`This is a shallow clone, so older commits were not searched. ${UNSHALLOW}`);
  return notes.tips.length > 0 ? listCommits(repo, ["--ignore-missing", "HEAD"], { bodies: false }) : [];
}

/** The commits that may borrow a wanted entry: those that change its file, where its note is of no commit in `history`. */
function likelyBorrowers(
  repo: Repo,
  notes: NoteReader,
  history: readonly Commit[],
  wantedIn: (note: Note) => Entry[],
): Set<string> {
  const inHistory = new Set(history.map(({ id }) => id));
  const others = notes.notedCommits().filter((id) => !inHistory.has(id));
  const files = chunks(others, NOTES_PER_CALL).flatMap((some) =>
    [...notes.of(some).values()].flatMap(wantedIn).map(({ file }) => file),
  );
  return files.length > 0 ? commitsChanging(repo, unique(files), notes.earliest - DAY_MS) : new Set();
}

/** The commits that have a note or may borrow one, newest first, a page at a time. */
function* pagesOfHistory(
  project: Project,
  repo: Repo,
  notes: NoteReader,
  wantedIn: (note: Note) => Entry[],
): Generator<Commit[], undefined> {
  const history = historyToSearch(project, repo, notes);
  let likely: Set<string> | undefined;
  const isLikely = (commit: Commit): boolean =>
    reappliedSubject(commit) !== null || (likely ??= likelyBorrowers(repo, notes, history, wantedIn)).has(commit.id);
  try {
    for (let start = 0; start < history.length; start += PAGE) {
      showProgress("Searching commits", start, history.length);
      const borrows = (commit: Commit): boolean =>
        isAfterFirstNote(notes, commit) && (start < COMMITS_READ_IN_FULL || isLikely(commit));
      yield history.slice(start, start + PAGE).filter((commit) => notes.has(commit.id) || borrows(commit));
    }
  } finally {
    clearProgress();
  }
}

/** The commits of `HEAD`'s history that have matching entries, newest first. */
export function searchHistory(
  project: Project,
  repo: Repo,
  { text, paths, followed, limit }: LogQuery,
): LoggedCommit[] {
  const notes = new NoteReader(repo, project.warn);
  const matches = (
    { id, intent, beat, instead_of, file }: ShownEntry,
    goal: Goal | undefined,
    { committedAt }: Pick<Commit, "committedAt">,
  ): boolean =>
    (intent !== null || goal !== undefined) &&
    !project.rules.isSensitive(file) &&
    [intent, beat, instead_of, goal?.title, goal?.text].join("\n").toLowerCase().includes(text.toLowerCase()) &&
    (paths.length === 0 ||
      paths.some((path) => path === "" || file === path || file.startsWith(`${path}/`)) ||
      Boolean(followed?.entries.has(id)) ||
      committedAt <= (followed?.formerPaths.get(file) ?? -Infinity));

  // It is not known yet which commit borrows an entry, so every former name of a file counts.
  const wantedIn = ({ entries, goals }: Note): Entry[] =>
    entries.filter((entry) => matches(showEntry(entry, null), goalsOf([entry], goals)[0], { committedAt: 0 }));

  const found: LoggedCommit[] = [];
  for (const page of pagesOfHistory(project, repo, notes, wantedIn)) {
    const sources = sourcesFor(project, repo, notes, page);
    for (const commit of page) {
      const sure = (sources.get(commit.id) ?? []).filter(({ doubtful }) => !doubtful);
      const goals = sure.flatMap((source) => source.goals);
      const matching = sure
        .flatMap((source) =>
          source.entries.map((entry) => showEntry(entry, source.commit === commit.id ? null : source.commit)),
        )
        .filter((entry) => matches(entry, goalsOf([entry], goals)[0], commit));
      if (matching.length === 0) continue;
      const entries = [...new Map(matching.map((entry) => [entry.id, withKnownGoal(entry, goals)])).values()];
      const { sha, subject, author, date } = commitInfo(commit);
      if (found.push({ sha, subject, author, date, entries, goals: goalsOf(entries, goals) }) >= limit) return found;
    }
  }
  return found;
}
