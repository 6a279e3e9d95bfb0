import { changedLines, diffLines } from "../../diff/blocks.js";
import { sum } from "../../support/collections.js";

/** Columns of a line, from 0, without the end. */
export type Span = [start: number, end: number];

interface Word {
  text: string;
  line: number;
  start: number;
}

/** Comparing is quadratic, and a longer rewrite has few words in common that mean anything. */
const MAX_WORDS = 600;
/** When more of a line than this changed, its colour says so already. */
const MAX_SHARE = 0.7;

function wordsOf(lines: readonly string[]): Word[] {
  return lines.flatMap((text, line) =>
    Array.from(text.matchAll(/[\p{L}\p{M}\p{N}_]+|\S/gu), (match) => ({ text: match[0], line, start: match.index })),
  );
}

function spansOf(lines: readonly string[], words: readonly Word[], changed: readonly number[]): Span[][] {
  const spans = lines.map((): Span[] => []);
  for (const [at, index] of changed.entries()) {
    const word = words[index];
    if (!word) continue;
    const last = spans[word.line]?.at(-1);
    const end = word.start + word.text.length;
    if (last && changed[at - 1] === index - 1) last[1] = end;
    else spans[word.line]?.push([word.start, end]);
  }
  return spans.map((ofLine, line) =>
    sum(ofLine, ([start, end]) => end - start) > MAX_SHARE * (lines[line]?.trim().length ?? 0) ? [] : ofLine,
  );
}

/** What differs, for each of the removed lines and then for each of the added lines that replace them. */
export function changedWords(removed: readonly string[], added: readonly string[]): Span[][] {
  const [before, after] = [wordsOf(removed), wordsOf(added)];
  if (Math.max(before.length, after.length) > MAX_WORDS) return [];
  const blocks = diffLines(
    before.map(({ text }) => text),
    after.map(({ text }) => text),
  );
  return [
    ...spansOf(removed, before, changedLines(blocks, "old")),
    ...spansOf(added, after, changedLines(blocks, "new")),
  ];
}
