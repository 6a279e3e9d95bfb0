import * as fs from "node:fs";
import { join, posix } from "node:path";
import { loadObjects } from "../git/objects.js";
import type { Repo } from "../git/run.js";
import { listPaths, pathsMatching } from "../git/tree.js";
import { chunks } from "../support/collections.js";
import { codeOf } from "../support/errors.js";
import { realPath } from "../support/file-paths.js";
import { newReadBudget, sourceText, type ReadBudget } from "./content.js";
import { convertedContents } from "./converted-files.js";

interface TreeFile {
  text: string;
}

type PathFilter = (path: string) => boolean;

/** All files on one side of a diff. Paths are relative to the root, with forward slashes. */
export interface Tree {
  /** Lists every path. This is slow in a large repository, so use `read` if the paths are known. */
  list(): string[];
  /** Reads text files, and follows no symlink. It skips missing and binary ones, and those over its `budget`. */
  read(paths: readonly string[], budget?: ReadBudget): Map<string, TreeFile>;
  /** The paths that end in one of `suffixes` and hold one of `words` whole. `read` may skip some of them. */
  search(words: readonly string[], suffixes: readonly string[], mayRead: PathFilter): Promise<string[]>;
}

/** A plain folder may be a home folder, so the walk stops after this many paths. */
const MAX_WALKED_PATHS = 20_000;

/** Rejects a path that could leave the root. Paths come from imports and notes, which anyone may have written. */
export function isSafeRelativePath(path: string): boolean {
  return !/[\0\n\r\\]/.test(path) && path.split("/").every((part) => part !== "" && part !== "." && part !== "..");
}

/** One regex is several times faster in git than a list of fixed strings. The longest of two words at one place wins. */
function alternationOf(words: readonly string[]): string {
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  return longestFirst.map((word) => word.replace(/[$()*+.?[\\^{|]/g, "\\$&")).join("|");
}

/** Gives which of `words` a text holds whole. */
export function wordFinder(words: readonly string[]): (text: string) => Set<string> {
  const pattern = new RegExp(`(?<!\\w)(?:${alternationOf(words)})(?!\\w)`, "g");
  return (text) => new Set(text.match(pattern));
}

/** How many files a search holds in memory at once. */
const SEARCH_BATCH = 1000;

function wordsByPath(tree: Tree, paths: readonly string[], words: readonly string[]): Map<string, Set<string>> {
  const wordsIn = wordFinder(words);
  const found = chunks(paths, SEARCH_BATCH).flatMap((batch) =>
    [...tree.read(batch, newReadBudget())].map(([path, { text }]) => [path, wordsIn(text)] as const),
  );
  return new Map(found.filter(([, held]) => held.size > 0));
}

/** Like `Tree.search`, but it reads each file that it finds, and says which of the words that holds. */
export async function searchWords(
  tree: Tree,
  words: readonly string[],
  suffixes: readonly string[],
  mayRead: PathFilter,
): Promise<Map<string, Set<string>>> {
  return wordsByPath(tree, await tree.search(words, suffixes, mayRead), words);
}

function searchWithGit(repo: Repo, commit: string | null): Tree["search"] {
  return async (words, suffixes, mayRead) =>
    (await pathsMatching(repo, commit, alternationOf(words), suffixes)).filter(mayRead);
}

/** The files of the commit `head`, or of the work tree if that is null. */
export function treeAt({ repo, root }: { repo: Repo | null; root: string }, head: string | null): Tree {
  return !repo ? folderTree(root) : head ? commitTree(repo, head) : workTree(repo);
}

/** A null commit is the empty tree. */
export function commitTree(repo: Repo, commit: string | null): Tree {
  if (commit === null) return { list: () => [], read: () => new Map(), search: () => Promise.resolve([]) };
  const shared = newReadBudget();
  return {
    list: () => listPaths(repo, commit),
    search: searchWithGit(repo, commit),
    read(paths, budget = shared) {
      const safePaths = paths.filter(isSafeRelativePath);
      const names = safePaths.map((path) => `${commit}:${path}`);
      const objects = loadObjects(repo, names, ({ type, size }) => type === "blob" && budget(size));
      const files = new Map<string, TreeFile>();
      for (const [index, path] of safePaths.entries()) {
        const object = objects[index];
        const text = object?.bytes ? sourceText(object.bytes) : null;
        if (text !== null) files.set(path, { text });
      }
      return files;
    },
  };
}

export function workTree(repo: Repo): Tree {
  const shared = newReadBudget();
  return {
    list: () => listPaths(repo, null),
    read(paths, budget = shared) {
      const files = readFromDisk(repo.root, paths, budget);
      for (const [path, content] of convertedContents(repo, [...files.keys()])) {
        if (content.kind === "text") files.set(path, { text: `${content.lines.join("\n")}\n` });
        else files.delete(path);
      }
      return files;
    },
    search: searchWithGit(repo, null),
  };
}

/** The tree of a folder that has no repository. It skips hidden folders and node_modules. */
export function folderTree(root: string): Tree {
  const shared = newReadBudget();
  let paths: string[] | undefined;
  const list = (): string[] => (paths ??= walk(root));
  const tree: Tree = {
    list,
    read: (wanted, budget = shared) => readFromDisk(root, wanted, budget),
    search(words, suffixes, mayRead) {
      const searched = list().filter((path) => suffixes.some((suffix) => path.endsWith(suffix)) && mayRead(path));
      return Promise.resolve([...wordsByPath(tree, searched, words).keys()]);
    },
  };
  return tree;
}

/** Returns null on any system error, such as a missing file, a denied permission or an overlong name. */
function ifReadable<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return null;
  }
}

function readFromDisk(root: string, paths: readonly string[], budget: ReadBudget): Map<string, TreeFile> {
  const realRoot = realPath(root);
  const files = new Map<string, TreeFile>();
  for (const path of paths.filter(isSafeRelativePath)) {
    const fullPath = join(realRoot, path);
    const text = ifReadable(() => {
      const stats = fs.lstatSync(fullPath, { throwIfNoEntry: false });
      // The real path differs when a folder on the way is a link.
      if (!stats?.isFile() || realPath(fullPath) !== fullPath || !budget(stats.size)) return null;
      return sourceText(fs.readFileSync(fullPath));
    });
    if (text !== null) files.set(path, { text });
  }
  return files;
}

function walk(root: string): string[] {
  const paths: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of ifReadable(() => fs.readdirSync(join(root, folder), { withFileTypes: true })) ?? []) {
      if (paths.length + folders.length > MAX_WALKED_PATHS) return paths.sort();
      const path = posix.join(folder, entry.name);
      if (entry.isFile()) paths.push(path);
      else if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(path);
    }
  }
  return paths.sort();
}
