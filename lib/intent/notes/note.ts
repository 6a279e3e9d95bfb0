import { shortId } from "../../git/commits.js";
import { editNotes } from "../../git/notes.js";
import type { Repo } from "../../git/run.js";
import type { Warn } from "../../support/errors.js";
import { isRecord, parseJson } from "../../support/schema.js";
import { pluralize, printableJson, splitLines, withoutBom } from "../../support/text.js";
import { byTime, cleanReason, EntrySchema, newerOf, type Entry } from "../store/entry.js";
import { joinStories, StoredStory, storiesWithout } from "../store/story.js";
import { SharedDismissal } from "./dismissal.js";

const VERSION = 1;

/** What one commit's note says. docs/reference/formats.md has the format. */
export interface Note {
  /** Oldest first, each in its newest version, without the retracted ones. */
  entries: Entry[];
  stories: StoredStory[];
  dismissals?: SharedDismissal[];
  retracted?: string[];
}

/** One line of a note, with the text that it came from. */
interface NoteLine {
  text: string;
  /** Null when the line is not a record. */
  record: Record<string, unknown> | null;
}

function linesOf(note: string): NoteLine[] {
  return splitLines(note)
    .map(withoutBom)
    .filter((text) => text.trim() !== "")
    .map((text) => {
      const json = parseJson(text);
      return { text, record: isRecord(json) && typeof json.kind === "string" ? json : null };
    });
}

/** `hidden` holds the ids that other notes retract. */
export function parseNote(
  text: string,
  commit: string,
  warn: Warn,
  hidden: ReadonlySet<string> = new Set(),
): Required<Note> {
  const entries = new Map<string, Entry>();
  const retracted = new Set<string>();
  const stories: StoredStory[] = [];
  const dismissals = new Map<string, SharedDismissal>();
  let skipped = 0;
  for (const { record } of linesOf(text)) {
    if (record?.v !== VERSION) skipped++;
    else if (record.kind === "retract") {
      if (typeof record.id === "string") retracted.add(record.id);
      else skipped++;
    } else if (record.kind === "entry") {
      const entry = EntrySchema.safeParse(record).data;
      if (entry) entries.set(entry.id, newerOf(entries.get(entry.id) ?? entry, entry));
      else skipped++;
    } else if (record.kind === "story") {
      const story = StoredStory.safeParse(record).data;
      if (story) stories.push(story);
      else skipped++;
    } else if (record.kind === "dismissal") {
      const dismissal = SharedDismissal.safeParse(record).data;
      if (dismissal) dismissals.set(dismissal.id, dismissal);
      else skipped++;
    }
  }
  if (skipped > 0)
    warn(`Skipped ${pluralize(skipped, "line")} that this ccr cannot read in the note of ${shortId(commit)}.`);
  const isGone = (id: string): boolean => retracted.has(id) || hidden.has(id);
  const kept = [...entries.values()].filter(({ id }) => !isGone(id));
  return {
    entries: kept.map((entry) => ({ ...entry, ...cleanReason(entry) })).sort(byTime),
    stories: storiesWithout(joinStories(stories), isGone),
    dismissals: [...dismissals.values()].filter(({ id }) => !isGone(id)),
    retracted: [...retracted],
  };
}

function entryLine({ id, file, intent, spans, ...rest }: Entry): string {
  // The fields that a person looks for come first, for `git notes show`.
  return printableJson({ v: VERSION, kind: "entry", id, file, intent, ...rest, spans });
}

/**
 * A note with these records in it, in place of other versions of them, unless one there was corrected later. What is
 * retracted goes. Every other line stays as it is.
 */
export function withRecords(note: string, { entries, stories, dismissals = [], retracted = [] }: Note): string {
  const current = parseNote(note, "", () => {});
  const gone = new Set([...current.retracted, ...retracted]);
  const versions = new Map(current.entries.map((entry) => [entry.id, entry]));
  const newEntries = entries.filter(
    (entry) => !gone.has(entry.id) && newerOf(versions.get(entry.id) ?? entry, entry) === entry,
  );
  const keptStories = storiesWithout(joinStories([...current.stories, ...stories]), (id) => gone.has(id));
  const replaced = new Set([...newEntries.map(({ id }) => id), ...gone]);
  const isReplaced = ({ record }: NoteLine): boolean =>
    record?.v === VERSION &&
    (record.kind === "story"
      ? StoredStory.safeParse(record).success
      : (record.kind === "entry" || record.kind === "dismissal") &&
        typeof record.id === "string" &&
        replaced.has(record.id));
  return [
    ...linesOf(note)
      .filter((line) => !isReplaced(line))
      .map(({ text }) => text),
    ...newEntries.sort(byTime).map(entryLine),
    ...keptStories.map((story) => printableJson({ v: VERSION, kind: "story", ...story })),
    ...dismissals
      .filter(({ id }) => !gone.has(id) && !current.dismissals.some((known) => known.id === id))
      .map((dismissal) => printableJson({ v: VERSION, kind: "dismissal", ...dismissal })),
    ...retracted
      .filter((id) => !current.retracted.includes(id))
      .map((id) => printableJson({ v: VERSION, kind: "retract", id })),
    "",
  ].join("\n");
}

export function addToNotes(repo: Repo, additions: ReadonlyMap<string, Note>, committer?: string): void {
  editNotes(
    repo,
    [...additions.keys()],
    (note, commit) => withRecords(note, additions.get(commit) ?? { entries: [], stories: [] }),
    committer,
  );
}

/** Lets `revise` replace any entry of `notes`, in this clone's own notes. Returns the commits where it did. */
export function reviseInNotes(
  repo: Repo,
  notes: ReadonlyMap<string, Note>,
  revise: (entry: Entry) => Entry | null,
): string[] {
  const revised = [...notes]
    .map(
      ([commit, note]) =>
        [commit, { entries: note.entries.flatMap((entry) => revise(entry) ?? []), stories: [] }] as [string, Note],
    )
    .filter(([, { entries }]) => entries.length > 0);
  addToNotes(repo, new Map(revised));
  return revised.map(([commit]) => commit);
}
