import type { Project } from "../../git/project.js";
import { groupBy, unique } from "../../support/collections.js";
import { reviseInNotes } from "../notes/edit-notes.js";
import { NoteReader } from "../notes/note-reader.js";
import type { Revision } from "../record/batch.js";
import { REASON_SOURCES, type Entry, type Reason } from "./entry.js";
import type { Store } from "./store.js";

export function withReason(entry: Entry, reason: Reason): Entry {
  const cleared = { is_step: undefined, quote: undefined };
  const inferred = entry.inferred === "command" ? entry.inferred : reason.inferred;
  return { ...entry, ...cleared, ...reason, inferred, revised: new Date().toISOString() };
}

/** Lower is better. Any text that names a cause comes before a step. */
function rankOf({ source, is_step, inferred }: Reason): number {
  // What the closing message says of this very file is surer than what was said of an earlier edit.
  if (source === "narrated" && inferred === "carried") return REASON_SOURCES.indexOf("summary") + 0.5;
  return REASON_SOURCES.indexOf(source) + (is_step ? 2 : source === "none" ? 4 : 0);
}

/** The agent's text also wins over a command's description, though both are narrated. */
function improves({ reason, doubts }: Revision, entry: Entry): boolean {
  if (doubts !== undefined) return entry.source === "declared" && entry.intent === doubts;
  if (rankOf(reason) === rankOf(entry)) return reason.source === "narrated" && reason.intent !== entry.intent;
  return rankOf(reason) < rankOf(entry);
}

/** Returns a function that gives an entry its best reason, or null if it has that already. */
function reviser(revisions: readonly Revision[]): (entry: Entry) => Entry | null {
  const byId = groupBy(revisions, ({ id }) => id);
  return (entry) => {
    let best = entry;
    for (const revision of byId.get(entry.id) ?? [])
      if (improves(revision, best)) best = withReason(best, revision.reason);
    return best === entry ? null : best;
  };
}

export function withRevisions(entries: readonly Entry[], revisions: readonly Revision[]): Entry[] {
  const revise = reviser(revisions);
  return entries.map((entry) => revise(entry) ?? entry);
}

/** Gives entries the reasons that came after them, in notes too. Returns the commits whose notes changed. */
export function applyRevisions({ repo, warn }: Project, store: Store, revisions: readonly Revision[]): string[] {
  const revise = reviser(revisions);
  const ids = unique(revisions.map(({ id }) => id));
  for (const id of ids) {
    const pending = store.find(id);
    if (pending) pending.entry = revise(pending.entry) ?? pending.entry;
  }
  const commits = ids.flatMap((id) => store.commitsOf(id));
  return repo && commits.length > 0 ? reviseInNotes(repo, new NoteReader(repo, warn).of(commits), revise) : [];
}
