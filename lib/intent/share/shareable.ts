import type { Config } from "../../config/config.js";
import type { Entry } from "../store/entry.js";
import type { Note } from "../notes/note.js";

/** `narrated` and `summary` reasons were not written for an audience. */
export function mayShare({ source }: Pick<Entry, "source">, config: Config): boolean {
  return config.share_narrated || (source !== "narrated" && source !== "summary");
}

/** What may leave of a note, and how many reasons may not. A story's part stays with the reasons that it is built on. */
export function shareable(note: Note, config: Config): { note: Note; keptBack: number } {
  const entries = note.entries.filter((entry) => mayShare(entry, config));
  const local = new Set(note.entries.filter((entry) => !mayShare(entry, config)).map(({ id }) => id));
  // A brief also tells the reasons that an entry replaced.
  const safe = new Set(
    entries
      .filter(({ spans }) => !spans.some(({ earlier }) => earlier?.some((id) => local.has(id))))
      .map(({ id }) => id),
  );
  const stories = note.stories
    .map((story) => ({ ...story, parts: story.parts.filter((part) => part.entries.every((id) => safe.has(id))) }))
    .filter(({ parts }) => parts.length > 0);
  return { note: { ...note, entries, stories }, keptBack: local.size };
}
