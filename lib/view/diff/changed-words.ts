import { changedLines, diffLines } from "../../diff/blocks.js";
import { sum } from "../../support/collections.js";
import type { ColumnRange } from "./row-html.js";

/** Comparing is quadratic, and a longer rewrite has few words in common that mean anything. */
const MAX_WORDS = 600;
/** If more than this share of a line changed, no words are marked: the line's colour is enough. */
const MAX_SHARE = 0.7;

const WORD = /[\p{L}\p{M}\p{N}_]+|\S/gu;

/** `changed` has the positions of the changed words among those of all lines. */
function rangesOf(lines: readonly string[], words: readonly string[][], changed: ReadonlySet<number>): ColumnRange[][] {
  let position = 0;
  return lines.map((text, line) => {
    const ranges: ColumnRange[] = [];
    let end = 0;
    for (const word of words[line] ?? []) {
      const start = text.indexOf(word, end);
      end = start + word.length;
      if (!changed.has(position++)) continue;
      const last = ranges.at(-1);
      if (last && changed.has(position - 2)) last[1] = end;
      else ranges.push([start, end]);
    }
    return sum(ranges, (range) => range[1] - range[0]) > MAX_SHARE * text.trim().length ? [] : ranges;
  });
}

/** Returns the changed words, for each of the removed lines and then for each of the added lines that replace them. */
export function changedWords(removed: readonly string[], added: readonly string[]): ColumnRange[][] {
  const wordsOf = (text: string): string[] => text.match(WORD) ?? [];
  const [before, after] = [removed.map(wordsOf), added.map(wordsOf)];
  if ([before, after].some((side) => sum(side, ({ length }) => length) > MAX_WORDS)) return [];
  const blocks = diffLines(before.flat(), after.flat());
  return [
    ...rangesOf(removed, before, new Set(changedLines(blocks, "old"))),
    ...rangesOf(added, after, new Set(changedLines(blocks, "new"))),
  ];
}
