// Before it starts Node, post-commit leaves an empty file `unnoted-<commit>-<sources>-<work tree>` in the state folder.
// It stays until the commit has been matched. Unlike a mark in CCR_MARKS, every work tree sees it, and it outlives its own.
import { join } from "node:path";
import { workTreeName, type ProjectLocation } from "../../git/locate.js";
import { STARTING_MS } from "../../jobs/start.js";
import { listFolder, modifiedAt } from "../../support/files.js";

const FILE_NAME = /^unnoted-([0-9a-f]{40,64})-([a-z]*)-(.*)$/;

export interface UnnotedCommit {
  id: string;
  /** The first word of its `sources` mark, if it had one. */
  sourceKind: string;
  tree: string;
  madeAt: number;
  file: string;
}

/** The commits of every work tree whose hook is running or has died, oldest first. */
export function unnotedCommits({ stateDir }: ProjectLocation): UnnotedCommit[] {
  return listFolder(stateDir)
    .flatMap((name) => {
      const [, id, sourceKind = "", tree] = FILE_NAME.exec(name) ?? [];
      if (!id) return [];
      const file = join(stateDir, name);
      return { id, sourceKind, tree: tree ? `worktrees/${tree}` : "", madeAt: modifiedAt(file) ?? Date.now(), file };
    })
    .sort((a, b) => a.madeAt - b.madeAt);
}

/** Whether a work tree has a commit so new that its hook may still be running. */
export function hasNewCommit(place: ProjectLocation): boolean {
  return unnotedCommits(place).some(
    ({ tree, madeAt }) => tree === workTreeName(place) && Date.now() - madeAt < STARTING_MS,
  );
}
