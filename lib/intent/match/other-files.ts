import { commitTree, folderTree, workTree, type Tree } from "../../diff/tree.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { splitLines } from "../../support/text.js";
import { similarFiles } from "./shared-text.js";

type FileLines = [path: string, lines: readonly string[]];

/** Reads the files that tell a move from a copy, from shared text and from chance. */
export interface OtherFiles {
  /** The files that lines may have come from, as they were before the diff. */
  before(sources: readonly string[]): FileLines[];
  /** Those files after the diff, and some that are like `targets`. */
  now(sources: readonly string[], targets: readonly string[]): FileLines[];
}

/** A null `head` is the work tree. `uncommitted` names the files whose lines may still be waiting in the work tree. */
export function otherFilesOf(
  { repo, root, rules }: Project,
  { base, head }: { base: string | null; head: string | null },
  uncommitted: readonly string[] = [],
): OtherFiles {
  const read = (tree: Tree, paths: readonly string[]): FileLines[] =>
    [...tree.read(paths.filter((path) => !rules.isSensitive(path) && !rules.isLeftOut(path)))].map(
      ([path, { text }]) => [path, splitLines(text)],
    );
  return {
    before: (sources) => (repo ? read(commitTree(repo, base), sources) : []),
    now(sources, targets) {
      const onDisk = repo ? workTree(repo) : folderTree(root);
      const tree = repo && head ? commitTree(repo, head) : onDisk;
      const waiting = new Set(uncommitted);
      return [
        ...read(tree, unique([...sources, ...similarFiles(tree.list(), targets)])),
        ...read(
          onDisk,
          sources.filter((path) => waiting.has(path)),
        ),
      ];
    },
  };
}
