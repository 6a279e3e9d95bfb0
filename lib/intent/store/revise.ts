import type { Project } from "../../git/project.js";
import { groupBy } from "../../support/collections.js";
import { reviseInNotes } from "../notes/edit-notes.js";
import { NoteReader } from "../notes/note-reader.js";
import type { Revision } from "../record/batch.js";
import { REASON_SOURCES, type Entry, type Reason } from "./entry.js";
import type { Store } from "./store.js";

export function withReason(entry: Entry, reason: Reason): Entry {
  const cleared = {
    is_step: undefined,
    quote: undefined,
    inferred: entry.inferred === "command" ? entry.inferred : undefined,
  };
  return { ...entry, ...cleared, ...reason, revised: new Date().toISOString() };
}

/** A more direct source wins. The agent's text also wins over a command's description, though both are narrated. */
function improves(reason: Reason, entry: Entry): boolean {
  if (reason.source === entry.source) return reason.source === "narrated" && reason.intent !== entry.intent;
  return REASON_SOURCES.indexOf(reason.source) < REASON_SOURCES.indexOf(entry.source);
}

/** Gives entries the reasons that came after them, in notes too. Returns the commits whose notes changed. */
export function applyRevisions({ repo, warn }: Project, store: Store, revisions: readonly Revision[]): string[] {
  const byId = groupBy(revisions, ({ id }) => id);
  const revise = (entry: Entry): Entry | null => {
    let best = entry;
    for (const { reason } of byId.get(entry.id) ?? []) if (improves(reason, best)) best = withReason(best, reason);
    return best === entry ? null : best;
  };
  for (const id of byId.keys()) {
    const pending = store.find(id);
    if (pending) pending.entry = revise(pending.entry) ?? pending.entry;
  }
  const commits = [...byId.keys()].flatMap((id) => store.commitsOf(id));
  return repo && commits.length > 0 ? reviseInNotes(repo, new NoteReader(repo, warn).of(commits), revise) : [];
}
