// A file with a clean filter, `ident` or `working-tree-encoding` differs on disk from what git stores. ccr reads what
// git would store, so that a diff compares like with like, and never shows what a filter keeps out of the repository.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { conversionsOf, LFS_FILTER } from "../git/file-rules/attributes.js";
import { hashFiles } from "../git/hash-files.js";
import { readObjects } from "../git/objects.js";
import type { Repo } from "../git/run.js";
import { ifPresent, withTempFolder } from "../support/files.js";
import { diffLines, oldLineOf } from "./blocks.js";
import { contentOfBytes, newReadBudget, readDiskContent, tooLarge, type FileContent } from "./content.js";

/** What git would store for each of `paths` that it converts. A file in LFS is binary, and its filter is not run. */
export function convertedContents(
  repo: Repo,
  paths: readonly string[],
  budget = newReadBudget(),
): Map<string, FileContent> {
  const contents = new Map<string, FileContent>();
  const wanted: string[] = [];
  for (const [path, { filter }] of conversionsOf(repo, paths)) {
    const stats = ifPresent(() => lstatSync(join(repo.root, path)));
    if (!stats?.isFile()) continue;
    // A file stays binary if its filter fails.
    contents.set(path, { kind: "binary", digest: `size:${stats.size}` });
    if (filter === LFS_FILTER) continue;
    if (budget(stats.size)) wanted.push(path);
    else contents.set(path, tooLarge(stats.size));
  }
  if (wanted.length === 0) return contents;
  // git prints no converted content, so it stores that in a temporary object folder.
  withTempFolder((folder) => {
    const env = { GIT_OBJECT_DIRECTORY: folder };
    const ids = hashFiles(repo, wanted, ["-w"], env);
    const objects = readObjects(repo, [...ids.values()], env);
    for (const [path, id] of ids) {
      const bytes = objects.get(id);
      if (bytes) contents.set(path, contentOfBytes(bytes));
    }
  });
  return contents;
}

/** Maps a line of a file on disk to the line that git would store, both from 0. Null means that it stores none. */
export function storedLineFinder(repo: Repo, path: string): (line: number) => number | null {
  const stored = convertedContents(repo, [path]).get(path);
  if (!stored) return (line) => line;
  const onDisk = readDiskContent(join(repo.root, path));
  if (stored.kind !== "text" || onDisk?.kind !== "text") return () => null;
  if (stored.lines.length === onDisk.lines.length) return (line) => line;
  const blocks = diffLines(stored.lines, onDisk.lines);
  return (line) => oldLineOf(blocks, line);
}
