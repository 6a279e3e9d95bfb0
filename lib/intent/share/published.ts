import { readNotes, refTip, remoteNotesRef } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { parseNote } from "../notes/note.js";
import type { SharingFacts } from "./shareable.js";

/** Marks the entries that are borrowed (`via` a commit) from a note that `remote` lacks. */
export function markUnpublished<T extends SharingFacts & { via: string | null }>(
  { repo, warn }: Project,
  remote: string,
  entries: readonly T[],
): T[] {
  const lenders = unique(entries.flatMap(({ via }) => via ?? []));
  const tip = repo && lenders.length > 0 && refTip(repo, remoteNotesRef(remote));
  const notes = tip ? [...readNotes(repo, [tip], lenders, warn)] : [];
  const published = new Set(
    notes.flatMap(([commit, text]) => parseNote(text, commit, warn).entries.map(({ id }) => id)),
  );
  return entries.map((entry) => ({ ...entry, unpublished: entry.via !== null && !published.has(entry.id) }));
}
