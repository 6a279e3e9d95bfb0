import * as fs from "node:fs";
import { join, posix } from "node:path";
import { loadObjects } from "../git/objects.js";
import type { Repo } from "../git/run.js";
import { listPaths, pathsWithWords } from "../git/tree.js";
import { codeOf } from "../support/errors.js";
import { realPath } from "../support/file-paths.js";
import { sourceText } from "./content.js";
import { newBudget, type Budget } from "./content.js";

export interface TreeFile {
  text: string;
  /** Null outside a commit. */
  blob: string | null;
}

/** Says whether a file may be opened. */
export type MayRead = (path: string) => boolean;

/** One side of a diff, whole. Paths are from the root, with forward slashes. */
export interface Tree {
  /** Every path. Slow in a large repository: prefer `read` where the names are known. */
  list(): string[];
  /** The text files among `paths`. One that is missing, binary or too large is left out; no link is followed. */
  read(paths: readonly string[]): Map<string, TreeFile>;
  /** The readable files with one of `endings` that hold some of `words` as whole words, with those words. */
  search(words: readonly string[], endings: readonly string[], mayRead: MayRead): Map<string, Set<string>>;
}

/** A folder with no git may be a home folder, so its walk stops after this many entries. */
const MAX_WALKED = 20_000;

/** Paths come from import statements and notes, which anyone may have written. */
export function staysInside(path: string): boolean {
  return !/[\0\n\r\\]/.test(path) && path.split("/").every((part) => part !== "" && part !== "." && part !== "..");
}

/** One pattern, which git matches several times faster than a list of fixed words. */
function anyOf(words: readonly string[]): string {
  return words.map((word) => word.replace(/[$()*+.?[\\^{|]/g, "\\$&")).join("|");
}

function searchWithGit(repo: Repo, commit: string | null): Tree["search"] {
  return (words, endings, mayRead) =>
    new Map([...pathsWithWords(repo, commit, anyOf(words), endings)].filter(([path]) => mayRead(path)));
}

/** A null commit is the empty tree. */
export function commitTree(repo: Repo, commit: string | null): Tree {
  if (commit === null) return { list: () => [], read: () => new Map(), search: () => new Map() };
  const budget = newBudget();
  return {
    list: () => listPaths(repo, commit),
    search: searchWithGit(repo, commit),
    read(paths) {
      const asked = paths.filter(staysInside);
      const names = asked.map((path) => `${commit}:${path}`);
      const objects = loadObjects(repo, names, ({ type, size }) => type === "blob" && budget(size));
      const files = new Map<string, TreeFile>();
      asked.forEach((path, index) => {
        const object = objects[index];
        const text = object?.bytes ? sourceText(object.bytes) : null;
        if (object && text !== null) files.set(path, { text, blob: object.id });
      });
      return files;
    },
  };
}

export function workTree(repo: Repo): Tree {
  const budget = newBudget();
  return {
    list: () => listPaths(repo, null),
    read: (paths) => readFromDisk(repo.root, paths, budget),
    search: searchWithGit(repo, null),
  };
}

/** A folder with no git. Hidden folders and node_modules are not walked. */
export function folderTree(root: string): Tree {
  const budget = newBudget();
  let paths: string[] | undefined;
  const list = (): string[] => (paths ??= walk(root));
  return {
    list,
    read: (wanted) => readFromDisk(root, wanted, budget),
    search(words, endings, mayRead) {
      const pattern = new RegExp(`(?<!\\w)(${anyOf(words)})(?!\\w)`, "g");
      const searched = list().filter((path) => endings.some((ending) => path.endsWith(ending)) && mayRead(path));
      const found = [...readFromDisk(root, searched, newBudget())].map(
        ([path, { text }]) => [path, new Set(text.match(pattern))] as const,
      );
      return new Map(found.filter(([, held]) => held.size > 0));
    },
  };
}

/** Null for whatever the system refuses: a missing file, a closed folder, a name that is too long. */
function ifReadable<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return null;
  }
}

function readFromDisk(root: string, paths: readonly string[], budget: Budget): Map<string, TreeFile> {
  const realRoot = realPath(root);
  const files = new Map<string, TreeFile>();
  for (const path of paths.filter(staysInside)) {
    const place = join(realRoot, path);
    const text = ifReadable(() => {
      const stats = fs.lstatSync(place, { throwIfNoEntry: false });
      // The real path differs when a folder on the way is a link.
      if (!stats?.isFile() || realPath(place) !== place || !budget(stats.size)) return null;
      return sourceText(fs.readFileSync(place));
    });
    if (text !== null) files.set(path, { text, blob: null });
  }
  return files;
}

function walk(root: string): string[] {
  const paths: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of ifReadable(() => fs.readdirSync(join(root, folder), { withFileTypes: true })) ?? []) {
      if (paths.length + folders.length > MAX_WALKED) return paths.sort();
      const path = posix.join(folder, entry.name);
      if (entry.isFile()) paths.push(path);
      else if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(path);
    }
  }
  return paths.sort();
}
