import { shortId } from "../../git/commits.js";
import { readNotes } from "../../git/notes.js";
import type { Repo } from "../../git/run.js";
import { unique } from "../../support/collections.js";
import type { Warn } from "../../support/errors.js";
import { withProgress } from "../../support/progress.js";
import { splitLines } from "../../support/text.js";
import { fitNote } from "../notes/note-lines.js";
import { parseNote, withRecords, type Note } from "../notes/note.js";

/** One note as the remote is to have it. */
export interface NoteUpdate {
  commit: string;
  text: string;
  /** Exactly the lines that are new to the remote. */
  lines: string[];
}

/** A remote's notes as a push will leave them. It reads each when it is first needed, and writes nothing. */
export class OutgoingNotes {
  /** The commits whose notes on the remote are too large to read, and so to add to. */
  readonly tooLarge = new Set<string>();
  private readonly original = new Map<string, string>();
  private readonly edited = new Map<string, string>();

  constructor(
    private readonly repo: Repo,
    private readonly tip: string | null,
    private readonly remote: string,
    private readonly warn: Warn,
  ) {}

  /** The notes of those of `commits` that have one. */
  of(commits: readonly string[]): Map<string, Note> {
    this.load(commits);
    const noted = commits.filter((commit) => this.textOf(commit) !== "");
    return new Map(noted.map((commit) => [commit, parseNote(this.textOf(commit), commit, () => {})]));
  }

  add(additions: ReadonlyMap<string, Partial<Note>>): void {
    this.load([...additions.keys()]);
    for (const [commit, records] of withProgress("Preparing notes", [...additions])) {
      if (this.tooLarge.has(commit)) continue;
      const { note, rest } = fitNote(withRecords(this.textOf(commit), records));
      if (rest) this.warn(`The note of ${shortId(commit)} is too large, so ${this.remote} gets only part of it.`);
      this.edited.set(commit, note);
    }
  }

  updates(): NoteUpdate[] {
    return [...this.edited].flatMap(([commit, text]) => {
      const known = new Set(splitLines(this.original.get(commit) ?? ""));
      const lines = splitLines(text).filter((line) => !known.has(line));
      return lines.length > 0 ? { commit, text, lines } : [];
    });
  }

  load(commits: readonly string[]): void {
    const unread = unique(commits).filter((commit) => !this.original.has(commit));
    const texts = readNotes(this.repo, this.tip ? [this.tip] : [], unread, (message, commit) => {
      this.warn(`${message} Nothing was added to it on ${this.remote}.`);
      this.tooLarge.add(commit);
    });
    for (const commit of unread) this.original.set(commit, texts.get(commit) ?? "");
  }

  private textOf(commit: string): string {
    return this.edited.get(commit) ?? this.original.get(commit) ?? "";
  }
}
