import { shortId } from "../git/commits.js";
import { editNotes, NOTES_REF, readNotes } from "../git/notes.js";
import type { Repo } from "../git/run.js";
import type { Warn } from "../support/errors.js";
import { isRecord, parseJson } from "../support/schema.js";
import { count, printableJson, splitLines, withoutBom } from "../support/text.js";
import { byTime, cleanReason, EntrySchema, newerOf, type Entry } from "./entry.js";
import { joinStories, StoredStory } from "./story.js";

const VERSION = 1;

/** What one commit's note says. docs/formats.md has the format. */
export interface Note {
  /** Oldest first, each in its newest version, without the retracted ones. */
  entries: Entry[];
  stories: StoredStory[];
}

/** One line of a note, with the text that it came from. */
interface NoteLine {
  text: string;
  /** Null when the line is not a record. */
  record: Record<string, unknown> | null;
}

function linesOf(note: string): NoteLine[] {
  return splitLines(withoutBom(note))
    .filter((text) => text.trim() !== "")
    .map((text) => {
      const json = parseJson(text);
      return { text, record: isRecord(json) && typeof json.kind === "string" ? json : null };
    });
}

export function parseNote(text: string, commit: string, warn: Warn): Note {
  const entries = new Map<string, Entry>();
  const retracted = new Set<unknown>();
  const stories: StoredStory[] = [];
  let skipped = 0;
  for (const { record } of linesOf(text)) {
    if (record?.v !== VERSION) skipped++;
    else if (record.kind === "retract") retracted.add(record.id);
    else if (record.kind === "entry") {
      const entry = EntrySchema.safeParse(record).data;
      if (entry) entries.set(entry.id, newerOf(entries.get(entry.id) ?? entry, entry));
      else skipped++;
    } else if (record.kind === "story") {
      const story = StoredStory.safeParse(record).data;
      if (story) stories.push(story);
      else skipped++;
    }
  }
  if (skipped > 0)
    warn(`Skipped ${count(skipped, "line")} that this ccr cannot read in the note of ${shortId(commit)}.`);
  const kept = [...entries.values()].filter(({ id }) => !retracted.has(id));
  return {
    entries: kept.map((entry) => ({ ...entry, ...cleanReason(entry) })).sort(byTime),
    stories: joinStories(stories.filter(({ id }) => !retracted.has(id))),
  };
}

/** The notes of those of `commits` that have one. */
export function loadNotes(repo: Repo, commits: readonly string[], warn: Warn): Map<string, Note> {
  const texts = readNotes(repo, [NOTES_REF], commits, warn);
  return new Map([...texts].map(([commit, text]) => [commit, parseNote(text, commit, warn)]));
}

function entryLine({ id, file, intent, spans, ...rest }: Entry): string {
  // The fields that a person looks for come first, for `git notes show`.
  return printableJson({ v: VERSION, kind: "entry", id, file, intent, ...rest, spans });
}

/** A note with these records in it, in place of other versions of them. Every other line stays as it is. */
function withRecords(note: string, { entries, stories }: Note): string {
  const replaced = new Set([...entries.map(({ id }) => `entry ${id}`), ...stories.map(({ id }) => `story ${id}`)]);
  const others = linesOf(note).filter(({ record }) => !replaced.has(`${String(record?.kind)} ${String(record?.id)}`));
  const storyLines = stories.map((story) => printableJson({ v: VERSION, kind: "story", ...story }));
  return [...others.map(({ text }) => text), ...entries.toSorted(byTime).map(entryLine), ...storyLines, ""].join("\n");
}

export function addToNotes(repo: Repo, additions: ReadonlyMap<string, Note>): void {
  if (additions.size === 0) return;
  editNotes(repo, new Map([...additions].map(([commit, records]) => [commit, (note) => withRecords(note, records)])));
}

/** Lets `revise` replace any entry in the notes of `commits`. Returns the commits where it did. */
export function reviseInNotes(
  repo: Repo,
  commits: readonly string[],
  revise: (entry: Entry) => Entry | null,
): string[] {
  const changed = new Set<string>();
  const edit = (commit: string) => (note: string) => {
    const revised = parseNote(note, commit, () => {}).entries.flatMap((entry) => revise(entry) ?? []);
    if (revised.length > 0) changed.add(commit);
    return revised.length > 0 ? withRecords(note, { entries: revised, stories: [] }) : note;
  };
  if (commits.length > 0) editNotes(repo, new Map(commits.map((commit) => [commit, edit(commit)])));
  return [...changed];
}
