import { readNotes, refTip, remoteNotesRef } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { NO_REASON } from "../../intent/store/entry.js";
import { parseNote } from "../../intent/notes/note.js";
import { mayShare } from "../../intent/share/shareable.js";
import { unique } from "../../support/collections.js";
import type { ShownEntry } from "../change.js";
import type { MatchedTarget } from "../explain.js";
import type { Hosting } from "./find.js";

/** The entries whose reasons `ccr push` would keep back: narrated ones, and borrowed ones that the remote lacks. */
export function localReasons<Reason extends Pick<ShownEntry, "id" | "source" | "via">>(
  { config, warn }: Project,
  { repo, remote }: Hosting,
  entries: readonly Reason[],
): Reason[] {
  const tip = refTip(repo, remoteNotesRef(remote));
  const lenders = unique(entries.flatMap(({ via }) => via ?? []));
  const notes = tip ? [...readNotes(repo, [tip], lenders, warn)] : [];
  const published = new Set(
    notes.flatMap(([commit, text]) => parseNote(text, commit, warn).entries.map(({ id }) => id)),
  );
  return entries.filter((entry) => !mayShare(entry, config) || (entry.via !== null && !published.has(entry.id)));
}

/** The same change as if `local` had no reasons. A story may retell any reason that its writer saw, so it goes too. */
export function withoutReasons(explained: MatchedTarget, local: readonly ShownEntry[]): MatchedTarget {
  const entries = new Map(explained.entries);
  for (const entry of local) entries.set(entry.id, { ...entry, ...NO_REASON });
  const stories = explained.stories.map((story) => ({
    ...story,
    parts: story.parts.filter((part) => part.entries.every((id) => entries.has(id))),
  }));
  return { ...explained, entries, stories: local.length > 0 ? [] : stories };
}
