import { readDiffBatches, type CommitToDiff, type FileDiff } from "../diff/files.js";
import type { Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { isAfterFirstNote, mayBorrow, sourcesFor, type SourceNote } from "../intent/notes/borrow.js";
import { NOTES_PER_CALL, type NoteReader } from "../intent/notes/note-reader.js";
import type { Note } from "../intent/notes/note.js";
import { chunks } from "../support/collections.js";

// Reads any number of commits with their diffs and notes, in few git calls and with few of them in memory at once.

export interface StreamedCommit {
  commit: Commit;
  /** At least the files that were wanted. */
  files: FileDiff[];
  note: Note | undefined;
  /** The notes that explain it: its own, and those that it borrows. */
  sources: SourceNote[];
}

/** Yields `commits` in their order, each compared with its first parent. `notes` has their own, if those were read. */
export function* streamCommits(
  project: Project,
  repo: Repo,
  reader: NoteReader,
  commits: readonly CommitToDiff[],
  notes?: Map<string, Note>,
): Generator<StreamedCommit, undefined> {
  for (const page of chunks(commits, NOTES_PER_CALL)) {
    const own = notes ?? reader.of(page.map(({ id }) => id));
    // Borrowing judges a commit by all its files.
    const toDiff = page.map((commit) =>
      isAfterFirstNote(reader, commit) && mayBorrow(repo, commit, own.get(commit.id))
        ? { ...commit, paths: undefined }
        : commit,
    );
    let done = 0;
    for (const diffs of readDiffBatches(repo, toDiff, project.rules)) {
      const batch = page.slice(done, (done += diffs.length));
      const withFiles = batch.map((commit, index) => ({ ...commit, files: diffs[index] }));
      const sources = sourcesFor(project, repo, reader, withFiles, own);
      for (const [index, commit] of batch.entries())
        yield { commit, files: diffs[index] ?? [], note: own.get(commit.id), sources: sources.get(commit.id) ?? [] };
    }
  }
}
