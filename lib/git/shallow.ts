import { join } from "node:path";
import { readText } from "../support/files.js";
import type { Commit } from "./commits.js";
import { git, type Repo } from "./run.js";

/** Whether a shallow clone's history is cut off at `commit`. git shows such a commit as if it added every file. */
export function isShallowBoundary(repo: Repo, { id, parents }: Pick<Commit, "id" | "parents">): boolean {
  if (parents.length > 0 || !readText(join(repo.commonDir, "shallow"))?.includes(id)) return false;
  // git also lists the project's true first commit there, if the depth just reaches it.
  return /^tree \w+\nparent /.test(git(repo, ["cat-file", "commit", id]));
}

export function isShallow({ commonDir }: Repo): boolean {
  return Boolean(readText(join(commonDir, "shallow")));
}
