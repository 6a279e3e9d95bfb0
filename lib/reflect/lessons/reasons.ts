import type { Project } from "../../git/project.js";
import { NoteReader } from "../../intent/notes/note-reader.js";
import { Store } from "../../intent/store/store.js";
import { unique } from "../../support/collections.js";
import { describeFileError } from "../../support/errors.js";
import type { QueueItem } from "../queue/item.js";

/** Maps an entry's id to its reason. */
export type ReasonsByEntry = ReadonlyMap<string, string>;

/** Looks up the reasons of the edits that `items` correct, both pending and committed. */
export function reasonsOf({ stateDir, repo, warn }: Project, items: readonly QueueItem[]): ReasonsByEntry {
  const ids = unique(items.flatMap(({ entries }) => entries));
  if (ids.length === 0) return new Map();
  try {
    const store = new Store(stateDir, warn);
    const commits = ids.flatMap((id) => store.commitsOf(id));
    const notes = repo && commits.length > 0 ? [...new NoteReader(repo, warn).of(commits).values()] : [];
    const entries = [...notes.flatMap((note) => note.entries), ...ids.flatMap((id) => store.find(id)?.entry ?? [])];
    return new Map(entries.flatMap(({ id, intent }) => (intent ? [[id, intent]] : [])));
  } catch (error) {
    warn(`The reasons of the corrected edits could not be read: ${describeFileError(error)}`);
    return new Map();
  }
}
