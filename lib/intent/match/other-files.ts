import { commitTree, folderTree, workTree } from "../../diff/tree.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { splitLines } from "../../support/text.js";
import type { ReadOtherFiles } from "./moves.js";
import { similarFiles } from "./shared-text.js";

/**
 * Reads the files that tell a move from a copy or from shared text, in `commit` or, if that is null, in the work tree.
 * `uncommitted` names the sources whose lines may still be waiting in the work tree.
 */
export function otherFilesIn(
  { repo, root, rules }: Project,
  commit: string | null,
  uncommitted: readonly string[] = [],
): ReadOtherFiles {
  return function* (sources, targets) {
    const onDisk = repo ? workTree(repo) : folderTree(root);
    const tree = repo && commit ? commitTree(repo, commit) : onDisk;
    const isReadable = (path: string): boolean => !rules.isSensitive(path) && !rules.isLeftOut(path);
    const waiting = new Set(uncommitted);
    for (const files of [
      tree.read(unique([...sources, ...similarFiles(tree.list(), targets)]).filter(isReadable)),
      onDisk.read(sources.filter((path) => waiting.has(path) && isReadable(path))),
    ]) {
      for (const [path, { text }] of files) yield [path, splitLines(text)];
    }
  };
}
