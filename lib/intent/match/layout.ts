// A fingerprint ignores white space and parentheses, so that formatters do not change it. Some of them have a meaning:
//
//   total = (a + b) * c      for row in rows:
//   total = a + b * c            add(row)
//                                return total   ← or one level further out
//
// A line's layout records those in two characters: its indentation, and a hash of the parentheses that matter.
import { base64url, fromBase64url, Hasher } from "../../support/hash.js";
import { fingerprintOf } from "./fingerprint.js";

const MEANINGFUL_INDENTATION = /\.(py[iw]?|pyx|ya?ml|bzl|star|gd|nim|coffee|haml|pug|slim|sass|styl|hs|elm|fs[ix]?)$/i;
/** The indentation of a blank line or a comment, which nothing is nested in. */
const NO_INDENTATION = 63;
const MAX_PARSED_LENGTH = 500;

const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|[\w$]+|[=!]==?|[<>]=|=>|->|&&|\|\||\?[?.]|\*\*|<<|>>|\S/g;
const KEYWORD = /^(?:if|elif|else|while|for|switch|catch|return|yield|throw|assert|with|case|del|of|async|except)$/;
/** From the loosest to the tightest. */
const OPERATORS = [
  "= =>",
  "?",
  "|| ?? or",
  "&& and",
  "not",
  "|",
  "^",
  "&",
  "== != === !==",
  "< > <= >= in is as instanceof",
  "<< >>",
  "+ -",
  "* / %",
  "**",
  "! ~ await typeof",
  ". ?. -> [ (",
];
const PRECEDENCE = new Map(OPERATORS.flatMap((group, rank) => group.split(" ").map((token) => [token, rank + 1])));

const rankOf = (token = ""): number => PRECEDENCE.get(token) ?? 0;

/** Whether the text would mean something else without the parentheses at `open` and `close`. */
function matters(tokens: readonly string[], open: number, close: number): boolean {
  const left = tokens[open - 1] ?? "";
  const isCall = /[\w$)\]]$/.test(left) && !KEYWORD.test(left) && rankOf(left) === 0;
  // Formatters add or drop the empty pair in `new Map()` and `class Cart():`.
  if (isCall) return close > open + 1 || !/^(?:new|class)$/.test(tokens[open - 2] ?? "");
  if (tokens[open + 1] === "<") return false;
  let [loosest, depth] = [Infinity, 0];
  for (const token of tokens.slice(open + 1, close)) {
    if (depth === 0) loosest = Math.min(loosest, rankOf(token) || Infinity);
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
  }
  const leftRank = "([".includes(left) ? 0 : rankOf(left);
  return loosest < Math.max(leftRank, rankOf(tokens[close + 1])) || (loosest === leftRank && "-/%".includes(left));
}

function parenthesesOf(line: string): string {
  const tokens = line.includes("(") && line.length <= MAX_PARSED_LENGTH ? (line.match(TOKEN) ?? []) : [];
  const opened: { index: number; words: number }[] = [];
  let [pairs, words] = ["", 0];
  tokens.forEach((token, index) => {
    const open = token === ")" ? opened.pop() : undefined;
    if (open && matters(tokens, open.index, index)) pairs += `${open.words}-${words} `;
    if (token === "(") opened.push({ index, words });
    else if (!"),;".includes(token)) words++;
  });
  return new Hasher().addText(pairs).short().charAt(5);
}

function indentationOf(line: string): number {
  const start = line.search(/\S/);
  if (start < 0 || line[start] === "#") return NO_INDENTATION;
  // YAML's list items may stand level with their key.
  return Math.min(start + Number(line.startsWith("- ", start)), NO_INDENTATION - 1);
}

export function layoutOf(line: string): string {
  return base64url(indentationOf(line), 1) + parenthesesOf(line);
}

/** An earlier version of a line, and of those above it. `at(0)` is the line itself, and `at(1)` the one above. */
export type LinesAbove = (distance: number) => { fingerprint: string; layout: string } | undefined;

/** Whether the line is now nested in another line than before. A new line that wraps it does not count. */
function isNestedElsewhere(before: LinesAbove, lines: readonly string[], position: number): boolean {
  const widthIn = (layout = ""): number => fromBase64url(layout.charAt(0));
  const [then, now] = [widthIn(before(0)?.layout), indentationOf(lines[position] ?? "")];
  const isContinuation = /[,([{\\]\s*$/.test(lines[position - 1] ?? "") || /^\s*[)\]}]/.test(lines[position] ?? "");
  if (then === now || isContinuation) return false;
  for (let distance = 1; ; distance++) {
    const [old, line] = [before(distance), lines[position - distance]];
    if (!old || line === undefined || old.fingerprint !== fingerprintOf(line)) return false;
    const [wasParent, isParent] = [widthIn(old.layout) < then, indentationOf(line) < now];
    if (wasParent || isParent) return wasParent !== isParent;
  }
}

/** For a line with the same fingerprint as before: whether its new indentation or parentheses change its meaning. */
export function meaningChanged(path: string, before: LinesAbove, lines: readonly string[], position: number): boolean {
  if (before(0)?.layout.charAt(1) !== parenthesesOf(lines[position] ?? "")) return true;
  return MEANINGFUL_INDENTATION.test(path) && isNestedElsewhere(before, lines, position);
}

export function linesAbove(lines: readonly string[], position: number): LinesAbove {
  return (distance) => {
    const line = lines[position - distance];
    return line === undefined ? undefined : { fingerprint: fingerprintOf(line), layout: layoutOf(line) };
  };
}
