import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { CcrError, codeOf } from "../support/errors.js";
import { folderAndParents, realPath } from "../support/file-paths.js";
import { readText } from "../support/files.js";

export interface JjWorkspace {
  root: string;
  /** Where jj keeps its commits: `.git` when colocated, else a bare repository inside `.jj`. */
  gitDir: string;
}

interface WorkingCopy {
  commit: string;
  /** Without jj's root commit, which git does not have. */
  parents: string[];
  conflicted: boolean;
}

const DEADLINE_MS = 60_000;

/** The jj workspace that contains `folder`. Null if there is none, or if a git work tree is nearer. */
export function findJjWorkspace(folder: string): JjWorkspace | null {
  const has = (root: string, name: string): boolean => existsSync(join(root, name));
  const root = folderAndParents(realPath(folder)).find((one) => has(one, ".jj/repo") || has(one, ".git"));
  if (!root || !has(root, ".jj/repo")) return null;
  // In a secondary workspace, `repo` is a file that holds the path of the main workspace's `repo` folder.
  const link = join(root, ".jj/repo");
  const store = join(has(link, "store") ? link : resolve(root, ".jj", readText(link)?.trim() ?? ""), "store");
  const target = readText(join(store, "git_target"))?.trim();
  return target ? { root, gitDir: realPath(resolve(store, target)) } : null;
}

/** Has jj snapshot the files, and returns the working-copy commit `@`. Null if jj is not installed. */
export function readWorkingCopy({ root }: JjWorkspace): WorkingCopy | null {
  const template = 'separate(" ", self.conflict(), self.commit_id(), self.parents().map(|one| one.commit_id()))';
  const args = ["log", "--no-pager", "--color=never", "--no-graph", "--config=ui.log-word-wrap=false"];
  const { error, status, stdout, stderr } = spawnSync("jj", [...args, "-r", "@", "-T", template], {
    cwd: root,
    encoding: "utf8",
    timeout: DEADLINE_MS,
    windowsHide: true,
  });
  if (codeOf(error) === "ENOENT") return null;
  if (status !== 0)
    throw new CcrError("GIT_FAILED", `jj log failed: ${error?.message ?? stderr.trim().split("\n")[0]}`);
  const [conflict, commit = "", ...parents] = stdout.trim().split(/\s+/);
  return { commit, parents: parents.filter((id) => !/^0+$/.test(id)), conflicted: conflict === "true" };
}
