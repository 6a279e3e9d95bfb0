import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../support/collections.js";
import { makePrivateFolder, readText } from "../../support/files.js";
import { fromBase64url } from "../../support/hash.js";

/** With a million keys, each file then has about 50 kB. */
const FILES = 1024;
const KEY_LENGTH = 9;
/** A line that more notes than this have says nothing about where a commit came from. */
const MAX_NOTES_PER_KEY = 500;

/** A note that holds a key. `sampled` is how many of its keys are in the index. */
export interface IndexedNote {
  commit: string;
  sampled: number;
}

/** The end of a key's hash picks its file. The start would not spread keys evenly, since sampling goes by it. */
function fileOf(key: string): string {
  // These keys are rare, and are looked up for every line that `ccr why` is asked about.
  if (key.startsWith("=")) return "rewritten";
  return String(fromBase64url(key.slice(-2)) % FILES);
}

/**
 * Which notes hold a key. A key's lines, `<key> <commit> <sampled>`, are all in one of many files, so a question reads
 * only the files of its keys. Files only grow, so writers need no lock; a line that is there twice does no harm.
 */
export class LineIndex {
  private readonly unsaved = new Map<string, string>();

  constructor(private readonly folder: string) {}

  add(commit: string, keys: readonly string[], sampled = keys.length): void {
    for (const key of keys.filter((one) => /^[-+*=][\w-]{8}$/.test(one))) {
      const file = fileOf(key);
      this.unsaved.set(file, `${this.unsaved.get(file) ?? ""}${key} ${commit} ${sampled}\n`);
    }
  }

  /** After a failure, what was added still counts for this process. */
  save(): void {
    makePrivateFolder(this.folder);
    for (const [file, lines] of this.unsaved) {
      // A line that a full disk cut short must not run into the next.
      appendFileSync(join(this.folder, file), `\n${lines}`);
      this.unsaved.delete(file);
    }
  }

  notesWith(keys: ReadonlySet<string>): Map<string, IndexedNote[]> {
    const notes = new Map<string, IndexedNote[]>([...keys].map((key) => [key, []]));
    for (const file of groupBy(keys, fileOf).keys()) {
      const text = `${readText(join(this.folder, file)) ?? ""}\n${this.unsaved.get(file) ?? ""}`;
      for (let start = 0, end; (end = text.indexOf("\n", start)) >= 0; start = end + 1) {
        const key = text.slice(start, start + KEY_LENGTH);
        const list = notes.get(key);
        if (!list) continue;
        const [, commit, sampled] = text.slice(start, end).split(" ");
        if (commit && sampled) list.push({ commit, sampled: Number(sampled) });
        if (list.length > MAX_NOTES_PER_KEY) notes.delete(key);
      }
    }
    return notes;
  }
}
