// Links changed files by a rare name that they share, where no parsed code links them: a config key, a route, a flag.

import { posix } from "node:path";
import { isProse, isTest } from "../../diff/file-kinds.js";
import { groupBy, unique } from "../../support/collections.js";
import { languageOf } from "../languages/index.js";
import { evidenceAt, type ChangedVersion } from "../load/changed-version.js";
import type { ProjectSide, ProjectSides } from "../load/project-side.js";
import { partsOfName } from "../parse/words.js";
import type { SymbolLink } from "./connections.js";
import { searchWords } from "../../diff/tree.js";

/** A name in more files than these is part of the project's vocabulary, or of a library's. */
const MAX_CHANGED_FILES = 8;
const MAX_UNCHANGED_FILES = 2;
const MAX_NAMES = 300;

const GENERATED = /(\.lock|-lock\.(json|yaml)|\.sum|\.min\.\w+|\.map|\.snap|\.svg)$/;

/** A route like `/api/users`, or a word with any dashes inside it. */
const NAME = /(?<=["'`\s(=])(?:\/[a-z][\w-]*){2,}(?![\w.])|[A-Za-z_][\w]*(?:-\w+)*/g;

/** The value after such a key may be a secret, and so may any part of a URL. Names are never taken from either. */
const SECRET_VALUE =
  /(pass(word|wd|phrase)?|pwd|secret|token|key|credentials?|auth\w*|salt)\w*["'`\]]*\s*(:=|=>|[:=,>])\s*(?!\s*(process\.env|os\.|ENV|\$))\S.*|\b(bearer|basic) \S+/gi;
const URL = /\b[a-z][a-z\d+]*:\/\/[^\s"'`)]+/gi;

const COMMENT = /^\s*(\/[/*]|\*|# )/;

const MIN_CHARS = 7;
const MAX_CHARS = 60;
const MAX_LINE_CHARS = 1000;

/** A name on a changed line. */
interface NameMention {
  version: ChangedVersion;
  line: number;
  name: string;
  /** The same for `maxRetries`, `max_retries` and `MAX-RETRIES`. */
  key: string;
  isQuoted: boolean;
}

/** Whether a name has several parts that could each be a word. A hash, a token or a generated id does not. */
function isReadableName(name: string, parts: readonly string[]): boolean {
  if (parts.length < 2 || name.length > MAX_CHARS) return false;
  const isWord = (part: string): boolean => /^([a-z]{1,16}\d{0,3}|\d{1,3})$/.test(part) && !/[^aeiouy\d]{6}/.test(part);
  return parts.every(isWord) && parts.filter((part) => part.length >= 3).length * 2 > parts.length;
}

function namesIn(text: string): Omit<NameMention, "version" | "line">[] {
  if (text.length > MAX_LINE_CHARS) return [];
  const safe = text
    .replace(URL, "")
    .replace(SECRET_VALUE, (found) => /^\w*/.exec(/^(bearer|basic) /i.test(found) ? "" : found)?.[0] ?? "");
  return [...safe.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    const parts = name.length < MIN_CHARS ? [] : partsOfName(name);
    if (!isReadableName(name, parts)) return [];
    const isQuoted = /["'`]-{0,2}$/.test(safe.slice(0, index)) && /["'`/]/.test(safe.charAt(index + name.length));
    // In a sentence, a word with a dash is usually plain English, such as "long-running".
    const isInSentence =
      /(^\s*|[a-z,.] )$/i.test(safe.slice(0, index)) && /^ [a-z]+[ ,]/.test(safe.slice(index + name.length));
    if (name.includes("-") && isInSentence) return [];
    return { name, key: parts.join(" "), isQuoted };
  });
}

/** The first mention of each name on the changed lines, outside a comment if there is one. */
function changedNames(version: ChangedVersion): NameMention[] {
  const mentions = new Map<string, NameMention>();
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
function isOneSided({ version, name }: NameMention): boolean {
  const other = version.side === "new" ? version.diff.oldLines : version.diff.newLines;
  return !other.some((text) => text.includes(name) && text.match(NAME)?.includes(name));
}

type Group = [NameMention, ...NameMention[]];

/** Ranks the files that a name may come from, lowest first: code that declares it, data such as a schema, other code. */
function rank({ version, name }: NameMention, side: ProjectSide): number {
  if (isProse(version.path)) return 5;
  if (isTest(version.path)) return 4;
  const file = side.parsed(version.path);
  if (!file) return 2;
  return file.byName.get(name)?.some(({ isReachable, kind }) => isReachable && kind !== "import") ? 1 : 3;
}

/** Whether the same text precedes the name in both files. Then both only use it, as a key of their file format. */
function areAlike(...mentions: [NameMention, NameMention]): boolean {
  const [first, second] = mentions.map(({ version, line, name }) => version.lines[line - 1]?.split(name)[0]?.trim());
  const [firstEnding, secondEnding] = mentions.map(({ version }) => posix.extname(version.path));
  return first === second && (first !== "" || firstEnding === secondEnding);
}

/** Whether a shared name is evidence. Within one parsed language, only strings and environment variables are. */
function mayLink(user: NameMention, origin: NameMention): boolean {
  if (isProse(origin.version.path) || (isTest(origin.version.path) && !isProse(user.version.path))) return false;
  const [first, second] = [user, origin].map(({ version }) => languageOf(version.path)?.language);
  if (!first && !second) return isProse(user.version.path) || !areAlike(user, origin);
  if (first !== second) return true;
  const isText = ({ isQuoted, version, line, name }: NameMention): boolean =>
    isQuoted || version.lines[line - 1]?.includes(`env.${name}`) === true;
  return user.name === origin.name && isText(user) && isText(origin);
}

/** For each name that several files gained or lost: the file that it comes from, then the files that use it. */
function sharedNames(side: ProjectSide, areLinked: (a: NameMention, b: NameMention) => boolean): Group[] {
  const mentions = [...side.versions.values()]
    .filter(({ path }) => !GENERATED.test(path))
    .flatMap(changedNames)
    .filter(({ version, line }) => !side.parsed(version.path)?.isImportLine(line));
  return [...groupBy(mentions, ({ key }) => key).values()].flatMap((group): Group[] => {
    if (group.length < 2 || group.length > MAX_CHANGED_FILES) return [];
    const [origin, ...others] = group.filter(isOneSided).sort((a, b) => rank(a, side) - rank(b, side));
    if (!origin) return [];
    const users = others.filter((user) => mayLink(user, origin) && !areLinked(user, origin));
    return users.length > 0 ? [[origin, ...users]] : [];
  });
}

/** Links files that have no link in code, but that both gained or both lost a rare name. */
export async function findNamingLinks(sides: ProjectSides, codeLinks: readonly SymbolLink[]): Promise<SymbolLink[]> {
  const pairOf = (...paths: string[]): string => paths.sort().join("\0");
  const linked = new Set(codeLinks.map(({ use, declaration }) => pairOf(use.file, declaration.file)));
  const areLinked = (a: NameMention, b: NameMention): boolean =>
    linked.has(pairOf(a.version.diff.path, b.version.diff.path));
  const groups = [sides.new, sides.old].flatMap((side) => sharedNames(side, areLinked)).slice(0, MAX_NAMES);
  if (groups.length === 0) return [];

  const mentions = groups.flat();
  const names = unique(mentions.map(({ name }) => name));
  const endings = unique(mentions.map(({ version }) => posix.extname(version.path) || posix.basename(version.path)));
  const { tree, mayRead } = sides.new.loader;
  const found = await searchWords(tree, names, endings, (path) => sides.new.isUnchanged(path) && mayRead(path));
  const unchanged = [...found.values()];
  const isRare = (group: Group): boolean =>
    unchanged.filter((held) => group.some(({ name }) => held.has(name))).length <= MAX_UNCHANGED_FILES;

  return groups.filter(isRare).flatMap(([origin, ...users]) =>
    users.map((user) => ({
      kind: isProse(user.version.path) ? "documents" : "name",
      use: evidenceAt(user.version, user.line, user.name),
      declaration: evidenceAt(origin.version, origin.line, origin.name),
      weight: user.name.length,
    })),
  );
}
