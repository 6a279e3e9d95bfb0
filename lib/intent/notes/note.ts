import * as z from "zod/mini";
import { shortId } from "../../git/commits.js";
import { groupBy, uniqueById } from "../../support/collections.js";
import type { Warn } from "../../support/errors.js";
import { pluralize, printableJson } from "../../support/text.js";
import { byTime, cleanReason, EntrySchema, newerOf, type Entry } from "../store/entry.js";
import { cleanGoal, Goal } from "../store/goal.js";
import { Run } from "../store/run.js";
import { joinStories, StoredStory, storiesWithout } from "../store/story.js";
import { SharedDismissal } from "./dismissal.js";
import { linesOf, type NoteLine } from "./note-lines.js";

const VERSION = 1;

/** What one commit's note says, its private text included. docs/reference/formats.md has the format. */
export interface Note {
  /** Oldest first, each in its newest version, without the retracted ones. */
  entries: Entry[];
  stories: StoredStory[];
  goals: Goal[];
  runs: Run[];
  dismissals: SharedDismissal[];
  retracted: string[];
}

/** The valid records of one kind. Each invalid one is counted in `skipped`. */
function recordsOf<T>(lines: readonly NoteLine[], kind: string, schema: z.ZodMiniType<T>, skipped = { count: 0 }): T[] {
  return lines.flatMap(({ record }) => {
    if (record?.v !== VERSION || record.kind !== kind) return [];
    const { data } = schema.safeParse(record);
    if (data === undefined) skipped.count++;
    return data === undefined ? [] : [data];
  });
}

const Retraction = z.object({ id: z.string() });

/** `hidden` holds the ids that other notes retract. */
export function parseNote(text: string, commit: string, warn: Warn, hidden: ReadonlySet<string> = new Set()): Note {
  const lines = linesOf(text);
  const skipped = { count: lines.filter(({ record }) => record?.v !== VERSION).length };
  const retracted = new Set(recordsOf(lines, "retract", Retraction, skipped).map(({ id }) => id));
  const isGone = (id: string): boolean => retracted.has(id) || hidden.has(id);
  const kept = <T extends { id: string }>(kind: string, schema: z.ZodMiniType<T>): T[] =>
    recordsOf(lines, kind, schema, skipped).filter(({ id }) => !isGone(id));
  const versions = [...groupBy<Entry, string>(kept("entry", EntrySchema), ({ id }) => id).values()];
  const note = {
    entries: versions
      .map((all) => all.reduce(newerOf))
      .map((entry) => ({ ...entry, ...cleanReason(entry) }))
      .sort(byTime),
    stories: storiesWithout(joinStories(kept("story", StoredStory)), isGone),
    goals: uniqueById(kept("goal", Goal)).map(cleanGoal),
    runs: uniqueById(kept("run", Run)),
    dismissals: uniqueById(kept("dismissal", SharedDismissal)),
    retracted: [...retracted],
  };
  if (skipped.count > 0)
    warn(`Skipped ${pluralize(skipped.count, "line")} that this ccr cannot read in the note of ${shortId(commit)}.`);
  return note;
}

export function recordLine(kind: string, fields: object): string {
  return printableJson({ v: VERSION, kind, ...fields });
}

export function entryLine({ id, file, intent, spans, ...rest }: Entry): string {
  // The fields that a person looks for come first, for `git notes show`.
  return recordLine("entry", { id, file, intent, ...rest, spans });
}

/**
 * A note with these records in it, in place of other versions of them, unless one there was corrected later. What is
 * retracted goes. Every other line stays as it is.
 */
export function withRecords(note: string, additions: Partial<Note>): string {
  const { entries = [], stories = [], goals = [], runs = [], dismissals = [], retracted = [] } = additions;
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
    record.kind !== "retract" &&
    (record.kind === "story"
      ? StoredStory.safeParse(record).success
      : typeof record.id === "string" && replaced.has(record.id));
  const known = new Set([...current.goals, ...current.runs, ...current.dismissals].map(({ id }) => id));
  const newLines = (kind: string, records: readonly { id: string }[]): string[] =>
    records.filter(({ id }) => !gone.has(id) && !known.has(id)).map((record) => recordLine(kind, record));
  return [
    ...linesOf(note)
      .filter((line) => !isReplaced(line))
      .map(({ text }) => text),
    ...newEntries.sort(byTime).map(entryLine),
    ...keptStories.map((story) => recordLine("story", story)),
    ...newLines("goal", goals),
    ...newLines("run", runs),
    ...newLines("dismissal", dismissals),
    ...retracted.filter((id) => !current.retracted.includes(id)).map((id) => recordLine("retract", { id })),
    "",
  ].join("\n");
}
