import { posix } from "node:path";

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|testing|[\w.-]+[._-](unit|integration)?tests?)\//i;
const TEST_FILE = /([._-](test|spec|test-d)s?|[a-z\d]Tests?|(^|\/)(tests?|conftest))\.\w+$|(^|\/)test[_-][^/]+$/;
const PROSE = /\.(md|mdx|markdown|rst|adoc|txt|rdoc|\d)$|(^|\/)(README|CHANGELOG|CHANGES|NEWS|HISTORY)$/i;

export function isProse(path: string): boolean {
  return PROSE.test(path) && !/(CMakeLists|requirements[^/]*)\.txt$/.test(path);
}

export function isTest(path: string): boolean {
  return !/(^|\/)src\/main\//.test(path) && (TEST_FOLDER.test(path) || TEST_FILE.test(path));
}

/** The folders that hold `path`, from its own to the root, which is ".". */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

/** How many leading parts two paths share. */
export function closeness(a: string, b: string): number {
  const [first, second] = [a.split("/"), b.split("/")];
  const differing = first.findIndex((part, index) => part !== second[index]);
  return differing === -1 ? first.length : differing;
}

/** Those of `paths` that share the most folders with `from`. */
export function nearest(from: string, paths: readonly string[]): string[] {
  const best = paths.reduce((most, path) => Math.max(most, closeness(from, path)), 0);
  return paths.filter((path) => closeness(from, path) === best);
}
