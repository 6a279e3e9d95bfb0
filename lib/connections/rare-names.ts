import type { Version } from "./changed-file.js";
import { partsOfName } from "./words.js";

/** A route like `/api/users`, or a word with any dashes inside it. */
const NAME = /(?<=["'`\s(=])(?:\/[a-z][\w-]*){2,}(?![\w.])|[A-Za-z_][\w]*(?:-\w+)*/g;

/** What follows such a key, and the user part of a URL, may be a secret. So may anything else in a URL. */
const SECRET_VALUE =
  /(pass(word|wd|phrase)?|pwd|secret|token|key|credentials?|auth\w*|salt)\w*["'`\]]*\s*(:=|=>|[:=,>])\s*(?!\s*(process\.env|os\.|ENV|\$))\S.*|\b(bearer|basic) \S+/gi;
const URL = /\b[a-z][a-z\d+]*:\/\/[^\s"'`)]+/gi;

const COMMENT = /^\s*(\/[/*]|\*|# )/;

const MIN_CHARS = 7;
const MAX_CHARS = 60;
const MAX_LINE_CHARS = 1000;

/** A name on a changed line. */
export interface Mention {
  version: Version;
  line: number;
  name: string;
  /** The same for `maxRetries`, `max_retries` and `MAX-RETRIES`. */
  key: string;
  isQuoted: boolean;
}

/** Several parts, each of which could be a word: no hash, token or generated id passes. */
function isTelling(name: string, parts: readonly string[]): boolean {
  if (parts.length < 2 || name.length > MAX_CHARS) return false;
  const isWord = (part: string): boolean => /^([a-z]{1,16}\d{0,3}|\d{1,3})$/.test(part) && !/[^aeiouy\d]{6}/.test(part);
  return parts.every(isWord) && parts.filter((part) => part.length >= 3).length * 2 > parts.length;
}

function namesIn(text: string): Omit<Mention, "version" | "line">[] {
  if (text.length > MAX_LINE_CHARS) return [];
  const safe = text
    .replace(URL, "")
    .replace(SECRET_VALUE, (found) => /^\w*/.exec(/^(bearer|basic) /i.test(found) ? "" : found)?.[0] ?? "");
  return [...safe.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    const parts = name.length < MIN_CHARS ? [] : partsOfName(name);
    if (!isTelling(name, parts)) return [];
    const isQuoted = /["'`]-{0,2}$/.test(safe.slice(0, index)) && /["'`/]/.test(safe.charAt(index + name.length));
    // In a sentence, a word with a dash is mostly just that: "long-running".
    const isInSentence =
      /(^\s*|[a-z,.] )$/i.test(safe.slice(0, index)) && /^ [a-z]+[ ,]/.test(safe.slice(index + name.length));
    if (name.includes("-") && isInSentence) return [];
    return { name, key: parts.join(" "), isQuoted };
  });
}

/** The first mention of each name on the changed lines, outside a comment if there is one. */
export function changedNames(version: Version): Mention[] {
  const mentions = new Map<string, Mention>();
  const isComment = (line: number): boolean => COMMENT.test(version.lines[line - 1] ?? "");
  const lines = [...version.changed];
  for (const line of [...lines.filter((line) => !isComment(line)), ...lines.filter(isComment)]) {
    for (const found of namesIn(version.lines[line - 1] ?? "")) {
      if (!mentions.has(found.key)) mentions.set(found.key, { ...found, version, line });
    }
  }
  return [...mentions.values()];
}

/** Whether the file's other side lacks the name: it came or went with this change. */
export function isOneSided({ version, name }: Mention): boolean {
  const other = version.side === "new" ? version.diff.oldLines : version.diff.newLines;
  return !other.some((text) => text.includes(name) && text.match(NAME)?.includes(name));
}
