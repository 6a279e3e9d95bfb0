import { commitTree, folderTree, workTree, type Tree } from "../../diff/tree.js";
import { changesBetween, changesInWorkTree } from "../../git/changes.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { splitLines } from "../../support/text.js";
import { similarFiles } from "./shared-text.js";

const MAX_CHANGED_FILES = 50;

type FileLines = [path: string, lines: readonly string[]];

/** Reads the files that tell a move from a copy, from shared text and from chance. */
export interface OtherFiles {
  /**
   * The files that lines may have come from, as they were before the diff. One that was not there may have been renamed
   * since, and stands for all that the diff changes.
   */
  before(sources: readonly string[]): FileLines[];
  /** The lines that the diff's files had before it. */
  changedBefore(): readonly string[];
  /** `sources` after the diff, and some that are like `targets`. */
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
  const changedBefore = (): string[] => {
    if (!repo || base === null) return [];
    const changes = head ? changesBetween(repo, base, head) : changesInWorkTree(repo, base);
    const changed = changes.filter(({ status }) => status !== "added").map(({ path, oldPath }) => oldPath ?? path);
    return read(commitTree(repo, base), changed.slice(0, MAX_CHANGED_FILES)).flatMap(([, lines]) => lines);
  };
  return {
    changedBefore,
    before(sources) {
      if (!repo || base === null) return [];
      const found = new Map(read(commitTree(repo, base), sources));
      const gone = sources.filter((path) => !found.has(path));
      const lines = gone.length > 0 ? changedBefore() : [];
      return [...found, ...gone.map((path): FileLines => [path, lines])];
    },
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
