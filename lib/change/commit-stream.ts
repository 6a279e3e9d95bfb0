import { readDiffBatches, type FileDiff } from "../diff/files.js";
import type { CommitWithChanges } from "../git/changes.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { isAfterFirstNote, mayBorrow, sourcesFor, type SourceNote } from "../intent/notes/borrow.js";
import { NoteReader } from "../intent/notes/note-reader.js";
import type { Note } from "../intent/notes/note.js";
import { chunks } from "../support/collections.js";

// Reads any number of commits with their diffs and notes, in few git calls and with few of them in memory at once.

/** How many commits' notes are in memory at once. */
const NOTES_PER_CALL = 1024;

export interface StreamedCommit {
  commit: CommitWithChanges;
  files: FileDiff[];
  note: Note | undefined;
  /** The notes that explain it: its own, and those that it borrows. */
  sources: SourceNote[];
}

export interface StreamOptions {
  /** Only these files are wanted. */
  paths?: readonly string[];
  /** The commits' own notes, if the caller has read them. */
  notes?: Map<string, Note>;
}

/** Yields `commits` in their order, each compared with its first parent. */
export function* streamCommits(
  project: Project,
  repo: Repo,
  reader: NoteReader,
  commits: readonly CommitWithChanges[],
  { paths, notes }: StreamOptions = {},
): Generator<StreamedCommit, undefined> {
  const wanted = paths && new Set(paths);
  const isWanted = ({ path, oldPath }: FileDiff): boolean => !wanted || wanted.has(path) || wanted.has(oldPath ?? path);
  for (const page of chunks(commits, NOTES_PER_CALL)) {
    const own = notes ?? reader.of(page.map(({ id }) => id));
    // Borrowing judges a commit by all its files.
    const borrowers = page.filter(
      (commit) => isAfterFirstNote(reader, commit) && mayBorrow(repo, commit, own.get(commit.id)),
    );
    let done = 0;
    for (const diffs of readDiffBatches(repo, page, project.rules, paths, new Set(borrowers.map(({ id }) => id)))) {
      const batch = page.slice(done, (done += diffs.length));
      const withFiles = batch.map((commit, index) => ({ ...commit, files: diffs[index] }));
      const sources = sourcesFor(project, repo, reader, withFiles, own);
      for (const [index, commit] of batch.entries()) {
        const files = diffs[index]?.filter(isWanted) ?? [];
        yield { commit, files, note: own.get(commit.id), sources: sources.get(commit.id) ?? [] };
      }
    }
  }
}
