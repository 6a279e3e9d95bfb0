import type { TextSpan } from "./lines.js";

// Most of a file is bodies of functions, and most of those have no bearing on a change. Formatted code shows where they
// are without a parser: a body ends at the next `}` with the indentation of its first line. `ParsedFile` checks each guess.

/** Says whether a body's lines must be parsed at once. They count from 1. */
export type IsNeeded = (firstLine: number, lastLine: number) => boolean;

/** What opens or closes a string of several lines, whose lines may look like code. */
const LONG_QUOTE = /`|"""/g;
/** A shorter body takes longer to skip than to parse. */
const MIN_CHARS = 80;

function countOf(pattern: RegExp, text: string): number {
  return text.match(pattern)?.length ?? 0;
}

/** The bodies to skip, in order, each from its `{` to its `}`. */
export function findBodies(text: string, openers: RegExp, isNeeded: IsNeeded): TextSpan[] {
  const bodies: TextSpan[] = [];
  let [scanned, line, quotes] = [0, 1, 0];
  for (const { 0: opener, index } of text.matchAll(openers)) {
    if (index < (bodies.at(-1)?.end ?? 0)) continue;
    const passed = text.slice(scanned, index);
    [scanned, line, quotes] = [index, line + countOf(/\n/g, passed), quotes + countOf(LONG_QUOTE, passed)];
    const start = index + opener.length - 1;
    const closing = new RegExp(`\\n[ \\t]{0,${opener.search(/\S/)}}\\S`, "g");
    closing.lastIndex = start;
    if (quotes % 2 === 1 || !closing.exec(text)?.[0].endsWith("}")) continue;
    const body = text.slice(start, closing.lastIndex);
    if (body.length < MIN_CHARS || countOf(LONG_QUOTE, body) % 2 === 1) continue;
    if (!isNeeded(line, line + countOf(/\n/g, body))) bodies.push({ start, end: closing.lastIndex });
  }
  return bodies;
}

/** All of a text but the insides of `bodies`. */
export function spansAround(bodies: readonly TextSpan[], length: number): TextSpan[] {
  const starts = [0, ...bodies.map(({ end }) => end - 1)];
  return starts.map((start, index) => ({ start, end: (bodies[index]?.start ?? length - 1) + 1 }));
}
