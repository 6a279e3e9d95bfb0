import type { ParsedFile } from "./parsed-file.js";

const WORD = /[\w$\u0080-\uffff]+/g;

/** A receiver and member nearly always mean the same throughout a file, so a few occurrences of each are enough. */
const MAX_ALIKE = 2;
const MAX_PER_WORD = 16;

/** A place where a word is written. */
export interface Occurrence {
  file: ParsedFile;
  word: string;
  offset: number;
  line: number;
}

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The words of `text`, each with its `index`. */
export function matchWords(text: string): IterableIterator<RegExpExecArray> {
  return text.matchAll(WORD);
}

/** The part of a name that a search for whole words finds. For Ruby's `valid?` it is "valid". */
export function wordOf(name: string): string {
  return wordsIn(name)[0] ?? "";
}

/** The parts of `maxRetries`, `max_retries` or `MAX-RETRIES`, in lower case. */
export function partsOfName(name: string): string[] {
  return (name.match(/\p{Lu}?[\p{Ll}\d]+|[\p{Lu}\d]+(?!\p{Ll})/gu) ?? []).map((part) => part.toLowerCase());
}

/** Samples the places in `file` where a wanted word is written. Changed and unchanged lines are sampled apart. */
export function findOccurrences(
  file: ParsedFile,
  isWanted: (word: string, line: number) => boolean,
  changed: ReadonlySet<number>,
): Occurrence[] {
  const occurrences: Occurrence[] = [];
  const counts = new Map<string, number>();
  const isWithin = (key: string, limit: number): boolean => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count < limit;
  };
  let [line, lineStart] = [0, 0];
  for (const text of file.text.split("\n")) {
    line++;
    let previousStart = 0;
    // Finding the words' places is slower than listing them, and most lines have none that is wanted.
    const words = wordsIn(text).some((word) => isWanted(word, line)) ? matchWords(text) : [];
    for (const { 0: word, index } of words) {
      if (isWanted(word, line)) {
        const key = `${changed.has(line)} ${word}`;
        const context = text.slice(previousStart, index + word.length + 1).trimStart();
        if (isWithin(`${key} ${context}`, MAX_ALIKE) && isWithin(key, MAX_PER_WORD)) {
          occurrences.push({ file, word, offset: lineStart + index, line });
        }
      }
      previousStart = index;
    }
    lineStart += text.length + 1;
  }
  return occurrences;
}
