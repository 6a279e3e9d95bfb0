import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { realPath } from "../support/file-paths.js";
import { listFolder, readText } from "../support/files.js";
import { findWorkTree, workTreeName, type ProjectLocation } from "./locate.js";

// The other work trees of a repository, read from its git folder.

/** The work tree that `workTreeName` calls `name`. Null if it was removed, or is not where git last saw it. */
export function workTreeNamed(location: ProjectLocation, name: string): ProjectLocation | null {
  const { repo } = location;
  if (!repo || name === workTreeName(location)) return location;
  const gitDir = join(repo.commonDir, name);
  const dotGit = name === "" ? gitDir : resolve(gitDir, readText(join(gitDir, "gitdir"))?.trim() ?? "");
  const found = basename(dotGit) === ".git" && existsSync(dotGit) ? findWorkTree(realPath(dirname(dotGit))) : null;
  return found?.repo?.gitDir === gitDir ? found : null;
}

export function linkedWorkTrees(location: ProjectLocation): ProjectLocation[] {
  const names = location.repo ? listFolder(join(location.repo.commonDir, "worktrees")) : [];
  return names.flatMap((name) => workTreeNamed(location, `worktrees/${name}`) ?? []);
}

/** Whether git has forgotten the work tree. Its pending entries and commits then belong to any other. */
export function isWorkTreeRemoved({ repo }: ProjectLocation, name: string): boolean {
  return !existsSync(join(repo?.commonDir ?? "", name));
}
