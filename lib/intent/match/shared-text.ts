// Text that many files share, such as a licence header or imports, says nothing about where a line came from.

import { posix } from "node:path";
import { range, unique } from "../../support/collections.js";
const IMPORT =
  /^\s*(?:import\b(?!\s*\.)|from\s+\S+\s+import\b|export\s.*\bfrom\s*["']|(?:pub\s+)?use\s+[\w:\\]+.*[;{]\s*$|using\s+[\w. =]+;|#\s*(?:include|import)\b|@(?:import|use)\b|package\s+[\w.]+;?\s*$|require(?:_relative)?[\s(]+["']|(?:const|let|var)\s[^=]+=\s*require\()/;
const COMMENT = /^\s*(?:$|#|\/\/|\/?\*|--|;|<!--|"""|["']use )/;
const LICENCE = /licen[cs]e|copyright|SPDX|\(c\)|©|all rights reserved/i;
const MAX_HEADER_LINES = 60;
/** How many files are searched from the folders of the changed files, and how many from anywhere. */
const SAMPLED_FILES = 100;
const MAX_IMPORT_LENGTH = 1000;
const MAX_IMPORT_GAP = 10;

/** The positions of a file's imports, with every line of those that are wrapped. */
export function importLines(lines: readonly string[]): Set<number> {
  const positions = new Set<number>();
  let isInside = false;
  lines.forEach((line, position) => {
    if (!isInside && (line.length > MAX_IMPORT_LENGTH || !IMPORT.test(line))) return;
    positions.add(position);
    isInside = isInside ? !/[)}]/.test(line) : /[({]\s*$/.test(line);
  });
  return positions;
}

/** The imports and the few lines between them, which a diff may show as moved when the imports are sorted. */
export function importSection(lines: readonly string[]): Set<number> {
  const imports = [...importLines(lines)];
  return new Set(
    imports.flatMap((position, index) => {
      const next = imports[index + 1] ?? Infinity;
      return range(position, next - position <= MAX_IMPORT_GAP ? next : position + 1);
    }),
  );
}

/** How many lines the comment that opens a file has, if it is about a licence. */
function licenceLength(lines: readonly string[]): number {
  let [end, isInside] = [0, false];
  for (const line of lines.slice(0, MAX_HEADER_LINES)) {
    if (!isInside && !COMMENT.test(line)) break;
    isInside = (isInside || /^\s*(?:\/\*|<!--)/.test(line)) && !/\*\/|-->/.test(line);
    end++;
  }
  const last = lines.slice(0, end).findLastIndex((line) => LICENCE.test(line));
  const blank = lines.slice(0, end).findIndex((line, position) => position > last && line.trim() === "");
  return last < 0 ? 0 : blank < 0 ? end : blank;
}

/** The positions of the lines that are shared by their very kind. */
export function boilerplateLines(lines: readonly string[]): Set<number> {
  return new Set([...range(0, licenceLength(lines)), ...importLines(lines)]);
}

/** At most `count` of `items`, evenly spread. */
export function spread<T>(items: readonly T[], count: number): T[] {
  const step = Math.ceil(items.length / count);
  return items.filter((_, index) => index % step === 0);
}

/** Files of the same kinds as `paths`. Searching them all would be slow, and a sample has what many of them share. */
export function similarFiles(all: readonly string[], paths: readonly string[]): string[] {
  const [kinds, folders] = [
    new Set(paths.map((path) => posix.extname(path))),
    new Set(paths.map((path) => posix.dirname(path))),
  ];
  const alike = all.filter((path) => kinds.has(posix.extname(path)));
  const near = alike.filter((path) => folders.has(posix.dirname(path)));
  return unique([...spread(near, SAMPLED_FILES), ...spread(alike, SAMPLED_FILES)]);
}
