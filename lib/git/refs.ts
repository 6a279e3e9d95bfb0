import { emptyTree } from "./commits.js";
import { git, gitQuery, type Repo } from "./run.js";

/** Null on a detached HEAD. */
export function currentBranch(repo: Repo): string | null {
  const ref = gitQuery(repo, ["symbolic-ref", "--quiet", "HEAD"]);
  return ref?.trim().replace(/^refs\/heads\//, "") ?? null;
}

/** The object of each ref that begins with `prefix`, by the rest of its name. */
export function refsWithPrefix(repo: Repo, prefix: string): Map<string, string> {
  const pattern = prefix.endsWith("/") ? prefix : `${prefix}*`;
  const output = git(repo, ["for-each-ref", "--format=%(objectname) %(refname)", pattern]);
  return new Map([...output.matchAll(/^(\S+) (.+)$/gm)].map(([, id = "", ref = ""]) => [ref.slice(prefix.length), id]));
}

/** A null commit is the empty tree. */
export function treeOfCommit(repo: Repo, commit: string | null): string {
  return commit === null ? emptyTree(repo) : git(repo, ["rev-parse", `${commit}^{tree}`]).trim();
}

/** Protects `trees` from `git gc`. The ref points to a tree, so it does not show in `git log --all`. */
export function pinTrees(repo: Repo, ref: string, trees: Record<string, string>): void {
  const input = Object.entries(trees).map(([name, id]) => `040000 tree ${id}\t${name}\n`);
  git(repo, ["update-ref", ref, git(repo, ["mktree"], { input: input.join("") }).trim()]);
}

export function deleteRefsWithPrefix(repo: Repo, prefix: string): void {
  const input = [...refsWithPrefix(repo, prefix).keys()].map((name) => `delete ${prefix}${name}\n`);
  if (input.length > 0) git(repo, ["update-ref", "--stdin"], { input: input.join("") });
}
