// The names in changed lines, found without a parser, since a commit waits. A session stores only their hashes.
import { Hasher } from "../../support/hash.js";
import { wordSet } from "./prose.js";

const MAX_LINES = 1500;
const MAX_LINE_CHARS = 300;
const MAX_HASHES = 500;

/** Hashes of words, each followed by a space. */
export type WordHashes = string;

const hashOf = (word: string): string => `${new Hasher().addText(word).short()} `;

export function hashWords(words: Iterable<string>): WordHashes {
  return [...new Set(words)].slice(0, MAX_HASHES).map(hashOf).join("");
}

export function hasWord(hashes: WordHashes, word: string): boolean {
  return hashes.includes(hashOf(word));
}

const listOf = (hashes: WordHashes): string[] => hashes.match(/\S+ /g) ?? [];

export function shareAny(a: WordHashes, b: WordHashes): boolean {
  return listOf(a).some((hash) => b.includes(hash));
}

/** Keeps the latest where there are too many. */
export function joinHashes(a: WordHashes, b: WordHashes): WordHashes {
  return [...new Set(listOf(a + b))].slice(-4 * MAX_HASHES).join("");
}

export interface ChangedNames {
  /** What the changed lines declare, and the declarations that they are inside. */
  declared: WordHashes;
  /** Every name in the changed lines. */
  used: WordHashes;
}

export const NO_NAMES: ChangedNames = { declared: "", used: "" };

const NAME = /[\p{L}_$][\p{L}\p{N}_$]{2,}/gu;

/** Keywords, and names that unrelated files each declare for themselves. */
const COMMON_NAMES = wordSet(
  `__init__ and app args async await bool boolean break case catch class config const constructor context ctx data def default describe
  elif else enum err error export extends false final for foreach from func function get impl import index init int interface let log
  logger main module name new nil none not null number options package path private props pub public require result return run self set
  setup static string struct super switch test the this throw true try type undefined use value var void while with`,
);

const DECLARATIONS = [
  // function retry(, class Retry, func (c *Client) Retry(, pub fn retry(
  /^\s*(?:\w+(?:\(\w+\))? +){0,4}(?:function\*?|func(?: \([^)]*\))?|fn|fun|def|class|struct|enum|interface|trait|type|record|#define) +(?:self\.)?([\w$]+)/,
  // At the margin: export const retries =, RETRIES =
  /^(?:(?:export|pub|static|declare) +)*(?:(?:const|let|var|val) +([\w$]+)|([\w$]+) *(?::[^=]*)?=(?!=))/,
  // A method: async retry(url) {, public int retry(int n)
  /^\s*(?:(?:[\w<>[\],*&:?]+ +){0,5}[*&]?([\w$]+)\([^()]*\)[^(){};=]*\{\s*$|(?:public|private|protected) [^=(]*?([\w$]+) *[(=;])/,
];
/** A field or a key counts only with a compound name, as `maxRetries: 3` has. */
const MEMBER =
  /^\s*(?:readonly +)?["']?([a-zA-Z][a-zA-Z\d]*(?:_\w+|[a-z][A-Z]\w*))["']?\??(?: *[:=](?!=)| +[\w*[\].]+(?: +`|$))/;
const IMPORT = /\b(?:require|import)\b/;

function declaredIn(line: string, patterns: readonly RegExp[]): string[] {
  if (IMPORT.test(line)) return [];
  return patterns.flatMap((pattern) => pattern.exec(line)?.slice(1).filter(Boolean) ?? []);
}

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** The name of the nearest declaration that holds the line at `index`. */
function enclosingName(lines: readonly string[], index: number): string[] {
  let indent = indentOf(lines[index] ?? "");
  for (let at = index - 1; indent > 0 && at >= Math.max(index - MAX_LINES, 0); at--) {
    const line = lines[at] ?? "";
    if (indentOf(line) >= indent || /^\s*(?:[)\]{]|$)/.test(line)) continue;
    indent = indentOf(line);
    const names = declaredIn(line.slice(0, MAX_LINE_CHARS), DECLARATIONS).filter(isDistinctive);
    if (names.length > 0) return names;
  }
  return [];
}

function isDistinctive(name: string): boolean {
  return name.length > 2 && !COMMON_NAMES.has(name.toLowerCase());
}

/** The names in the lines that only one of two versions has. */
export function changedNames(before: readonly string[], after: readonly string[]): ChangedNames {
  const [declared, used]: [string[], string[]] = [[], []];
  for (const [lines, other] of [
    [after, new Set(before)],
    [before, new Set(after)],
  ] as const) {
    let [count, previous] = [0, -2];
    for (const [index, whole] of lines.entries()) {
      if (other.has(whole)) continue;
      if (++count > MAX_LINES) break;
      const line = whole.slice(0, MAX_LINE_CHARS);
      if (index > previous + 1) declared.push(...enclosingName(lines, index));
      previous = index;
      declared.push(...declaredIn(line, [...DECLARATIONS, MEMBER]));
      used.push(...(line.match(NAME) ?? []));
    }
  }
  const hashed = (names: string[]): WordHashes => hashWords([...new Set(names)].filter(isDistinctive));
  return { declared: hashed(declared), used: hashed(used) };
}

/** The words of prose that can only be names from code: `maxRetries`, `max_retries`. */
export function codeNames(text: string): string[] {
  return (text.match(NAME) ?? []).filter((name) => /[a-z][A-Z]|\w_\w/.test(name));
}
