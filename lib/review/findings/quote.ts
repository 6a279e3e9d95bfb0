import { range } from "../../support/collections.js";
import { hashId } from "../../support/hash.js";
import type { CodeAnchor, Place } from "./finding.js";

export type LineSpan = Pick<Place, "line" | "end_line">;

/** A shorter quote, such as a brace, matches everywhere and proves nothing. */
const MIN_QUOTE_CHARS = 4;
/** This many lines on each side of a quote must also be unchanged for its anchor to match. */
const ANCHOR_MARGIN = 3;
/** An anchor covers only the start of a longer quote. */
const ANCHOR_LINES = 50;

export const withoutWhitespace = (text: string): string => text.replace(/\s+/g, "");

/** Returns the quote, and versions without the line numbers and diff signs that a model may have copied. */
function quoteVariants(quote: string): string[] {
  const bare = quote.replace(/^\s*```.*\n|\n```\s*$/g, "");
  return [quote, bare.replace(/^[ \t]*\d+[ \t→:|]*(?:[-+](?= |$))?/gm, ""), bare.replace(/^[-+]/gm, "")];
}

/** Finds every occurrence of `quote` in `lines`, ignoring white space and line breaks. */
export function findQuote(lines: readonly string[], quote: string): LineSpan[] {
  const parts = lines.map(withoutWhitespace);
  const text = parts.join("");
  const wanted = quoteVariants(quote)
    .map(withoutWhitespace)
    .find((variant) => variant.length >= MIN_QUOTE_CHARS && text.includes(variant));
  if (!wanted) return [];
  let length = 0;
  const ends = parts.map((part) => (length += part.length));
  const lineAt = (offset: number, from: number): number => {
    let line = from;
    while ((ends[line - 1] ?? Infinity) <= offset) line++;
    return line;
  };
  const spans: LineSpan[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) {
    const line = lineAt(at, spans.at(-1)?.end_line ?? 1);
    spans.push({ line, end_line: lineAt(at + wanted.length - 1, line) });
  }
  return spans;
}

export function nearestSpan<T extends LineSpan>(spans: readonly T[], near: number): T | null {
  const distance = ({ line, end_line }: LineSpan): number => Math.max(line - near, near - end_line, 0);
  return spans.toSorted((a, b) => distance(a) - distance(b))[0] ?? null;
}

export function anchorAt(lines: readonly string[], { line, end_line }: LineSpan): CodeAnchor {
  const start = Math.max(line - 1 - ANCHOR_MARGIN, 0);
  const size = Math.min(end_line + ANCHOR_MARGIN, lines.length, start + ANCHOR_LINES) - start;
  const hash = hashId(...lines.slice(start, start + size).map(withoutWhitespace));
  return { hash, size, offset: line - 1 - start, length: end_line - line + 1 };
}

/** Finds the anchored lines. There is no match once they, or the lines around them, have changed. */
export function findAnchor(lines: readonly string[], { hash, size, offset, length }: CodeAnchor): LineSpan[] {
  const parts = size <= ANCHOR_LINES ? lines.map(withoutWhitespace) : [];
  return range(0, parts.length - size + 1)
    .filter((start) => hashId(...parts.slice(start, start + size)) === hash)
    .map((start) => ({ line: start + offset + 1, end_line: start + offset + length }));
}

export function spansOverlap(a: LineSpan, b: LineSpan, slack = 0): boolean {
  return a.line <= b.end_line + slack && b.line <= a.end_line + slack;
}
