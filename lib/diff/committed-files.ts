import { loadObjects } from "../git/objects.js";
import type { Repo } from "../git/run.js";
import { LIMITS } from "../support/limits.js";
import { contentOfBytes } from "./content.js";
import { isSafeRelativePath } from "./tree.js";

export interface CommittedFile {
  path: string;
  commit: string;
  /** Empty for a file that is binary or too large. */
  lines: readonly string[];
}

/** Those of `paths` that a commit has. */
export function readCommittedFiles(repo: Repo, paths: readonly string[], revision = "HEAD"): CommittedFile[] {
  const named = paths.filter(isSafeRelativePath);
  const names = [revision, ...named.map((path) => `${revision}:${path}`)];
  const [head, ...objects] = loadObjects(repo, names, ({ size }) => size <= LIMITS.fileBytes);
  return named.flatMap((path, index) => {
    const object = objects[index];
    if (!head || object?.type !== "blob") return [];
    const content = object.bytes && contentOfBytes(object.bytes);
    return { path, commit: head.id, lines: content?.kind === "text" ? content.lines : [] };
  });
}
