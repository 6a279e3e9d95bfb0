import { listCommits, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { isShallow } from "../../git/shallow.js";
import { isAfterFirstNote, sourcesFor } from "../../intent/notes/borrow.js";
import { NoteReader } from "../../intent/notes/note-reader.js";
import { cleanProse } from "../../intent/store/entry.js";
import { goalsOf, type Goal } from "../../intent/store/goal.js";
import { clearProgress, showProgress } from "../../support/progress.js";
import { redact } from "../../support/redact.js";
import type { CommitInfo } from "../change.js";
import { UNSHALLOW } from "../shallow-diff.js";
import { showEntry, withKnownGoal, type ShownEntry } from "../shown-entry.js";
import type { FollowedCode } from "./followed-code.js";

const PAGE = 200;
/** Further back, only commits with a note of their own are searched: borrowing costs a diff for each commit. */
const BORROWING_COMMITS = 1000;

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

/** The commits of `HEAD`'s history that have a note or may borrow one, newest first, a page at a time. */
export function* pagesOfHistory({ warn }: Project, repo: Repo, notes: NoteReader): Generator<Commit[], undefined> {
  if (isShallow(repo)) warn(`This is a shallow clone, so older commits were not searched. ${UNSHALLOW}`);
  if (notes.tips.length === 0) return;
  const history = listCommits(repo, ["--ignore-missing", "HEAD"], { bodies: false });
  try {
    for (let start = 0; start < history.length; start += PAGE) {
      showProgress("Searching commits", start, history.length);
      const borrows = (commit: Commit): boolean => start < BORROWING_COMMITS && isAfterFirstNote(notes, commit);
      yield history.slice(start, start + PAGE).filter((commit) => borrows(commit) || notes.has(commit.id));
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
    { committedAt }: Commit,
  ): boolean =>
    (intent !== null || goal !== undefined) &&
    !project.rules.isSensitive(file) &&
    [intent, beat, instead_of, goal?.title, goal?.text].join("\n").toLowerCase().includes(text.toLowerCase()) &&
    (paths.length === 0 ||
      paths.some((path) => path === "" || file === path || file.startsWith(`${path}/`)) ||
      Boolean(followed?.entries.has(id)) ||
      committedAt <= (followed?.formerPaths.get(file) ?? -Infinity));

  const found: LoggedCommit[] = [];
  for (const page of pagesOfHistory(project, repo, notes)) {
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
