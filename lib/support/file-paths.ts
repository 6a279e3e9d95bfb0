import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, sep } from "node:path";

/** Git for Windows has a shell that writes C:\app as /c/app. */
export function fromShellPath(path: string): string {
  return sep === "/" ? path : path.replace(/^\/([a-z])(\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:/`);
}

/** Resolves links in as much of the path as exists and may be read. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** `path` from `root` with forward slashes, or null when it is not below `root`. */
export function relativePathInside(root: string, path: string): string | null {
  // This is a fast path for normalized paths. `relative` is slow, because it resolves both arguments first.
  const rest = sep === "/" && path.startsWith(`${root}/`) ? path.slice(root.length + 1) : "";
  if (!/(^|\/)\.{0,2}(\/|$)/.test(rest)) return rest;
  const below = relative(root, path);
  if (below === "" || below === ".." || below.startsWith(`..${sep}`) || isAbsolute(below)) return null;
  return below.split(sep).join("/");
}

/** `folder`, its parent, and so on to the root. */
export function folderAndParents(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...folderAndParents(dirname(folder))];
}

/** The folders that hold a project's file, the nearest first: "a/b/c.ts" is in "a/b", "a" and ".". */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}
