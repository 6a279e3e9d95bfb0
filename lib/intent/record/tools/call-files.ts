// What ingest asks git about a call's files. A commit waits for it, so the work tree is scanned only as a last resort.
import { join } from "node:path";
import { readBlobContents, type FileContent } from "../../../diff/content.js";
import type { FileSnapshot } from "../../../events/snapshot.js";
import { changesBetween, changesInWorkTree, type PathChange } from "../../../git/changes.js";
import { findObjects } from "../../../git/objects.js";
import type { Repo } from "../../../git/run.js";
import { relativePathInside } from "../../../support/file-paths.js";

function pathsOf(repo: Repo, changes: readonly PathChange[]): string[] {
  return changes
    .flatMap(({ path, oldPath, submodule }) => (submodule ? [] : oldPath ? [path, oldPath] : path))
    .map((path) => join(repo.root, path));
}

export class ChangedPaths {
  /** An ingest scans a work tree once, however many calls it holds. */
  private readonly scans = new Map<string, string[]>();

  /** The absolute paths that differ from `head` after a call. `end` is null while the call is running. */
  after(repo: Repo, head: string | null, end: FileSnapshot | null): string[] {
    const committed = (until: string): string[] => pathsOf(repo, changesBetween(repo, head, until, { renames: false }));
    if (end?.dirty && end.root === repo.root)
      return end.head && end.head !== head ? [...end.dirty, ...committed(end.head)] : end.dirty;
    // In `./generate && git commit`, the commit needs only its own files. The call's end brings the others.
    const paths = !end && head ? committed("HEAD") : [];
    return paths.length > 0 ? paths : this.scan(repo, head);
  }

  private scan(repo: Repo, head: string | null): string[] {
    const key = `${repo.root} ${head}`;
    const paths = this.scans.get(key) ?? pathsOf(repo, changesInWorkTree(repo, head));
    this.scans.set(key, paths);
    return paths;
  }
}

/** By absolute path, the content of those of `paths` that `head` has. No path may contain a line break. */
export function committedContents(repo: Repo, head: string | null, paths: readonly string[]): Map<string, FileContent> {
  const objects = findObjects(repo, head ? paths.map((path) => `${head}:${relativePathInside(repo.root, path)}`) : []);
  const ids = objects.flatMap((object) => object?.id ?? []);
  const blobs = readBlobContents(repo, ids);
  return new Map(
    paths.flatMap((path, index) => {
      const content = blobs.get(objects[index]?.id ?? "");
      return content ? [[path, content]] : [];
    }),
  );
}
