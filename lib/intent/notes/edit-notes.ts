import { editNotes } from "../../git/notes.js";
import type { Repo } from "../../git/run.js";
import type { Entry } from "../store/entry.js";
import { fitNote } from "./note-lines.js";
import { withRecords, type Note } from "./note.js";
import { savePrivateText, splitPrivateText, withPrivateText } from "./private-text.js";

// Every write to this clone's notes goes through here. Hold the record's lock.

export function addToNotes(repo: Repo, additions: ReadonlyMap<string, Partial<Note>>, committer?: string): void {
  const edit = (current: string, commit: string): string => {
    const whole = withRecords(withPrivateText(repo, commit, current), additions.get(commit) ?? {});
    const { note: shared, privateText } = splitPrivateText(whole, commit);
    const { note, rest } = fitNote(shared);
    // The private half goes first: after a crash in between, no text is missing.
    savePrivateText(repo, commit, privateText + rest);
    return note;
  };
  editNotes(repo, [...additions.keys()], edit, committer);
}

/** Lets `revise` replace any entry of `notes`, in this clone's own notes. Returns the commits where it did. */
export function reviseInNotes(
  repo: Repo,
  notes: ReadonlyMap<string, Note>,
  revise: (entry: Entry) => Entry | null,
): string[] {
  const revised = [...notes]
    .map(([commit, note]) => [commit, { entries: note.entries.flatMap((entry) => revise(entry) ?? []) }] as const)
    .filter(([, { entries }]) => entries.length > 0);
  addToNotes(repo, new Map(revised));
  return revised.map(([commit]) => commit);
}
