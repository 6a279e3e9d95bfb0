import { basename, dirname, join } from "node:path";
import type { Repo } from "../../git/run.js";
import { repoStateFolder, statePath } from "../../state/layout.js";
import type { Warn } from "../../support/errors.js";
import { listFolder, makePrivateFolder, modifiedAt, readText, remove, writeAtomic } from "../../support/files.js";
import { SHARE_NOTHING_PRIVATE, whatMayLeave } from "../share/shareable.js";
import { EntrySchema, NO_REASON, type Entry } from "../store/entry.js";
import { keepParts, StoredStory } from "../store/story.js";
import { linesOf } from "./note-lines.js";
import { entryLine, parseNote, recordLine } from "./note.js";

// Text that was not written for an audience is kept under no ref, so that no `git push` can publish it. Each commit's
// record has two halves in the same format: the git note, and a file in ccr's state. For a narrated reason:
//
//   note     {"kind":"entry","id":"8d7b","intent":null,"source":"none","goal":"c41f","spans":[…]}
//   private  {"kind":"entry","id":"8d7b","intent":"The gateway bans…","source":"narrated","goal":"c41f","spans":[…]}
//            {"kind":"goal","id":"c41f","source":"request","text":"Imports die at night…"}
//
// Readers join the halves, and every write splits them anew. Private text thus follows rewrites just as notes do.

function privateFolder(repo: Repo): string {
  return statePath(repoStateFolder(repo), "private/");
}

function privatePath(repo: Repo, commit: string): string {
  return statePath(repoStateFolder(repo), "private/*/*.jsonl", commit.slice(0, 2), commit.slice(2));
}

/** A note's text with the commit's private text after it, which lets that win over the same entry in the note. */
export function withPrivateText(repo: Repo, commit: string, note: string, warn?: Warn): string {
  const path = privatePath(repo, commit);
  const text = readText(path);
  // ccr removes the file rather than leave it empty.
  if (text === "")
    warn?.(`${path} is empty, so the commit's goals and narrated reasons are gone. Restore it, or delete it.`);
  return text ? `${note}\n${text}` : note;
}

export function savePrivateText(repo: Repo, commit: string, text: string): void {
  const path = privatePath(repo, commit);
  if (text === (readText(path) ?? "")) return;
  if (text === "") return remove(path);
  makePrivateFolder(dirname(path));
  writeAtomic(path, text, 0o600);
}

/** The commits that have private text, or only those whose text was written at `sinceMs` or later. */
export function commitsWithPrivateText(repo: Repo, sinceMs = 0): string[] {
  const folder = privateFolder(repo);
  const isRecent = (...parts: string[]): boolean =>
    sinceMs === 0 || (modifiedAt(join(folder, ...parts)) ?? 0) >= sinceMs;
  return listFolder(folder)
    .filter((prefix) => /^[0-9a-f]{2}$/.test(prefix) && isRecent(prefix))
    .flatMap((prefix) =>
      listFolder(join(folder, prefix))
        .filter((name) => name.endsWith(".jsonl") && isRecent(prefix, name))
        .map((name) => prefix + basename(name, ".jsonl")),
    );
}

/** The entry as a note may hold it. */
function publicFormOf({ quote, ...entry }: Entry): Entry | null {
  if (entry.source === "narrated" || entry.source === "summary") return { ...entry, ...NO_REASON, is_step: undefined };
  return quote === undefined ? null : entry;
}

/** Splits a commit's whole record into its note and its private text. Lines that ccr does not know stay in the note. */
export function splitPrivateText(text: string, commit: string): { note: string; privateText: string } {
  // Most records have nothing private, and a commit waits for this.
  if (!/"(narrated|summary|quote|goal|story)"/.test(text)) return { note: text, privateText: "" };
  const parsed = parseNote(text, commit, () => {});
  const { stories } = whatMayLeave(SHARE_NOTHING_PRIVATE, parsed);
  const publicParts = new Set(stories.flatMap(({ parts }) => parts));
  const privateStories = keepParts(parsed.stories, (part) => !publicParts.has(part));
  const [note, privateText] = [new Set<string>(), new Set<string>()];
  for (const { text: line, record } of linesOf(text)) {
    const entry = record?.kind === "entry" ? EntrySchema.safeParse(record).data : undefined;
    const publicForm = entry && publicFormOf(entry);
    if (publicForm) note.add(entryLine(publicForm));
    if (publicForm || record?.kind === "goal") privateText.add(line);
    else if (privateStories.length === 0 || record?.kind !== "story" || !StoredStory.safeParse(record).success)
      note.add(line);
  }
  for (const story of privateStories) privateText.add(recordLine("story", story));
  if (privateStories.length > 0) for (const story of stories) note.add(recordLine("story", story));
  const joined = (lines: ReadonlySet<string>): string => [...lines].map((line) => `${line}\n`).join("");
  return { note: joined(note), privateText: joined(privateText) };
}
