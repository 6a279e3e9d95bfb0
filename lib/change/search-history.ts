import { listCommits, type Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { sourcesFor } from "../intent/notes/borrow.js";
import { NoteReader } from "../intent/notes/note-reader.js";
import { chunks } from "../support/collections.js";
import { redact } from "../support/redact.js";
import { showEntry, type CommitInfo, type ShownEntry } from "./change.js";

const PAGE = 200;
/** Further back, only commits with a note of their own are searched: borrowing costs a diff for each commit. */
const BORROWING_PAGES = 5;

export interface LoggedCommit extends CommitInfo {
  entries: ShownEntry[];
}

export interface LogQuery {
  /** In a reason, a beat or a rejected option, in any letter case. Null also finds entries with no reason. */
  text: string | null;
  /** From the project's root; a folder covers what is in it. */
  paths: readonly string[];
  limit: number;
}

export function commitInfo({ id, subject, author, date }: Commit): CommitInfo {
  return { sha: id, subject: redact(subject), author, date };
}

/** The commits of `HEAD`'s history that have matching entries, newest first. */
export function searchHistory(project: Project, repo: Repo, { text, paths, limit }: LogQuery): LoggedCommit[] {
  const notes = new NoteReader(repo, project.warn);
  if (notes.tips.length === 0) return [];
  const matches = ({ intent, beat, instead_of, file }: ShownEntry): boolean =>
    (intent !== null || text === null) &&
    !project.rules.isSensitive(file) &&
    [intent, beat, instead_of]
      .join("\n")
      .toLowerCase()
      .includes(text?.toLowerCase() ?? "") &&
    (paths.length === 0 || paths.some((path) => path === "" || file === path || file.startsWith(`${path}/`)));

  const found: LoggedCommit[] = [];
  for (const [number, page] of chunks(listCommits(repo, ["--ignore-missing", "HEAD"]), PAGE).entries()) {
    const own = notes.of(page.map(({ id }) => id));
    const sources = sourcesFor(
      project,
      repo,
      notes,
      number < BORROWING_PAGES ? page : page.filter(({ id }) => own.has(id)),
      own,
    );
    for (const commit of page) {
      const all = (sources.get(commit.id) ?? [])
        .filter(({ doubtful }) => !doubtful)
        .flatMap((source) =>
          source.entries.map((entry) => showEntry(entry, source.commit === commit.id ? null : source.commit)),
        );
      const entries = [...new Map(all.filter(matches).map((entry) => [entry.id, entry])).values()];
      if (entries.length > 0 && found.push({ ...commitInfo(commit), entries }) >= limit) return found;
    }
  }
  return found;
}
