import { readNotes, refTip, remoteNotesRef } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import { parseNote } from "../notes/note.js";
import type { Entry } from "../store/entry.js";
import { keepParts, StoredStory } from "../store/story.js";

// The one place that decides which recorded text may leave the machine, for pushes, exports and anything posted.

/** What the decision needs to know of an entry. */
export interface Reasoned extends Pick<Entry, "id" | "source"> {
  /** The commit from whose note it was borrowed. */
  via?: string | null;
  spans?: readonly { earlier?: string[] }[];
}

export interface Shareable {
  /** The ids of the entries whose reasons must stay. */
  withheld: Set<string>;
  /** The parts of each story that retell only reasons that may leave. */
  stories: StoredStory[];
}

/** Of the entries in the notes of `commits`, the ids that a remote has already. */
function publishedIds({ repo, warn }: Project, remote: string, commits: readonly string[]): Set<string> {
  const tip = repo && commits.length > 0 && refTip(repo, remoteNotesRef(remote));
  const notes = tip ? [...readNotes(repo, [tip], commits, warn)] : [];
  return new Set(notes.flatMap(([commit, text]) => parseNote(text, commit, warn).entries.map(({ id }) => id)));
}

/**
 * `narrated` and `summary` reasons stay, since they were not written for an audience. With `remote`, so do reasons that
 * were borrowed from a note which that remote lacks: it may be of work that was never pushed.
 */
export function whatMayLeave(
  project: Project,
  { entries, stories = [] }: { entries: readonly Reasoned[]; stories?: readonly StoredStory[] },
  remote?: string,
): Shareable {
  const published = remote && publishedIds(project, remote, unique(entries.flatMap(({ via }) => via ?? [])));
  const mustStay = ({ id, source, via }: Reasoned): boolean =>
    ((source === "narrated" || source === "summary") && !project.config.share_narrated) ||
    Boolean(published && via && source !== "none" && !published.has(id));
  const withheld = new Set(entries.filter(mustStay).map(({ id }) => id));
  // A story's writer was also told the reasons that an entry replaced.
  const replacesWithheld = ({ spans = [] }: Reasoned): boolean =>
    spans.some(({ earlier }) => earlier?.some((id) => withheld.has(id)));
  const safe = new Set(
    entries.filter((entry) => !withheld.has(entry.id) && !replacesWithheld(entry)).map(({ id }) => id),
  );
  if (withheld.size > 0)
    debug("share", () => `these entries' reasons stay on this machine: ${[...withheld].join(" ")}`);
  return { withheld, stories: keepParts(stories, (part) => part.entries.every((id) => safe.has(id))) };
}
