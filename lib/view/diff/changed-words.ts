import { changedLines, diffLines } from "../../diff/blocks.js";
import { sum } from "../../support/collections.js";
import type { ColumnRange } from "./row-html.js";

interface Word {
  text: string;
  line: number;
  start: number;
}

/** Comparing is quadratic, and a longer rewrite has few words in common that mean anything. */
const MAX_WORDS = 600;
/** If more than this share of a line changed, no words are marked: the line's colour is enough. */
const MAX_SHARE = 0.7;

function wordsOf(lines: readonly string[]): Word[] {
  return lines.flatMap((text, line) =>
    Array.from(text.matchAll(/[\p{L}\p{M}\p{N}_]+|\S/gu), (match) => ({ text: match[0], line, start: match.index })),
  );
}

function rangesOf(lines: readonly string[], words: readonly Word[], changed: readonly number[]): ColumnRange[][] {
  const ranges = lines.map((): ColumnRange[] => []);
  for (const [at, index] of changed.entries()) {
    const word = words[index];
    if (!word) continue;
    const last = ranges[word.line]?.at(-1);
    const end = word.start + word.text.length;
    if (last && changed[at - 1] === index - 1) last[1] = end;
    else ranges[word.line]?.push([word.start, end]);
  }
  return ranges.map((ofLine, line) =>
    sum(ofLine, ([start, end]) => end - start) > MAX_SHARE * (lines[line]?.trim().length ?? 0) ? [] : ofLine,
  );
}

/** Returns the changed words, for each of the removed lines and then for each of the added lines that replace them. */
export function changedWords(removed: readonly string[], added: readonly string[]): ColumnRange[][] {
  const [before, after] = [wordsOf(removed), wordsOf(added)];
  if (Math.max(before.length, after.length) > MAX_WORDS) return [];
  const textOf = ({ text }: Word): string => text;
  const blocks = diffLines(before.map(textOf), after.map(textOf));
  return [
    ...rangesOf(removed, before, changedLines(blocks, "old")),
    ...rangesOf(added, after, changedLines(blocks, "new")),
  ];
}
