import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { MANIFEST, userStatePath } from "../state/layout.js";
import { CcrError } from "../support/errors.js";
import { folderAndParents, realPath } from "../support/file-paths.js";
import { ifPresent, readText } from "../support/files.js";
import type { Repo } from "./run.js";

/** A work tree or a plain folder, and where ccr keeps its state. hooks/state.sh finds the same folder. */
export interface ProjectLocation {
  root: string;
  stateDir: string;
  repo: Repo | null;
}

/** A bare repository has commits to read, but no work tree to record. */
function isBare(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  return has("HEAD") && has("objects") && /^\s*bare\s*=\s*true/m.test(readText(join(folder, "config")) ?? "");
}

/** Reads `.git` directly, since running git for this would add a process to every hook. */
function repoAt(root: string): Repo | null {
  const dotGit = join(root, ".git");
  const stats = ifPresent(() => statSync(dotGit));
  if (!stats) return isBare(root) ? { root, gitDir: root, commonDir: root } : null;
  const pointer = stats.isDirectory() ? ".git" : /^gitdir: (.+)/.exec(readText(dotGit) ?? "")?.[1];
  const gitDir = pointer && realPath(resolve(root, pointer));
  if (!gitDir || !existsSync(join(gitDir, "HEAD"))) return null;
  const commonDir = realPath(resolve(gitDir, readText(join(gitDir, "commondir"))?.trim() ?? "."));
  return { root, gitDir, commonDir };
}

export function plainFolderLocation(root: string): ProjectLocation {
  return { root, stateDir: join(userStatePath("folders/"), root.replace(":", ""), "_ccr"), repo: null };
}

/** The work tree that holds `folder`, which must be a real path. */
export function findWorkTree(folder: string): ProjectLocation | null {
  for (const root of folderAndParents(folder)) {
    const repo = repoAt(root);
    if (repo) return { root, stateDir: join(repo.commonDir, "ccr"), repo };
  }
  return null;
}

/** The work tree around `folder`; else the nearest folder that ccr has a record for; else `folder` itself. */
export function locateProject(folder: string): ProjectLocation {
  const real = realPath(folder);
  // A session that ran in the home folder must not make every folder below it part of that project.
  const isKnown = ({ root, stateDir }: ProjectLocation): boolean =>
    (root === real || root !== realPath(homedir())) && (existsSync(stateDir) || existsSync(join(root, MANIFEST)));
  return (
    findWorkTree(real) ?? folderAndParents(real).map(plainFolderLocation).find(isKnown) ?? plainFolderLocation(real)
  );
}

/**
 * The project that holds the file at `path`, which may be a submodule. Null in a bare repository: any folder can pose
 * as one, with a config that makes git run a program.
 */
export function locateProjectOfFile(path: string): ProjectLocation | null {
  const location = locateProject(dirname(path));
  return location.root === location.repo?.gitDir ? null : location;
}

export function requireRepo(location: ProjectLocation, purpose: string): Repo {
  if (location.repo) return location.repo;
  throw new CcrError("NO_REPO", `${location.root} is not in a git repository, and ${purpose} needs one.`);
}

/** A work tree's name, which is unique in its repository and survives a move. The main work tree's is "". */
export function workTreeName({ repo }: ProjectLocation): string {
  return repo ? relative(repo.commonDir, repo.gitDir).replaceAll("\\", "/") : "";
}

/** True during a rebase, when commits are temporary. */
export function isRebasing(repo: Repo): boolean {
  return ["rebase-merge", "rebase-apply"].some((folder) => existsSync(join(repo.gitDir, folder)));
}

/** For a linked work tree, the root of the repository's main one. */
export function mainWorkTreeRoot({ root, repo }: ProjectLocation): string {
  return repo && basename(repo.commonDir) === ".git" ? dirname(repo.commonDir) : root;
}

/** The root of the repository's work tree that has this `workTreeName`. Null if there is none. */
export function workTreeRootNamed(location: ProjectLocation, name: string): string | null {
  const { repo, root } = location;
  if (!repo) return null;
  if (name === workTreeName(location)) return root;
  if (name === "") return basename(repo.commonDir) === ".git" ? dirname(repo.commonDir) : null;
  const dotGit = readText(join(repo.commonDir, name, "gitdir"))?.trim();
  return dotGit ? realPath(dirname(resolve(repo.commonDir, name, dotGit))) : null;
}
