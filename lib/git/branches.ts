import { unique } from "../support/collections.js";
import { splitLines } from "../support/text.js";
import { readConfig } from "./config.js";
import { git, tryGit, type Repo } from "./run.js";

/** The full name of the local or remote branch that `name` means. Null for anything else, `HEAD` included. */
export function branchRef(repo: Repo, name: string): string | null {
  if (/^(-|HEAD$|@$|[0-9a-f]{7,}$)|[~^:]/.test(name)) return null;
  const ref = tryGit(repo, ["rev-parse", "--quiet", "--verify", "--symbolic-full-name", name]).stdout.toString().trim();
  return /^refs\/(heads|remotes)\//.test(ref) ? ref : null;
}

/** The existing local and remote refs of the default branch. */
export function defaultBranchRefs(repo: Repo): string[] {
  const list = (...patterns: string[]): string[] =>
    git(repo, ["for-each-ref", "--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)", ...patterns])
      .split("\n")
      .filter(Boolean);
  const heads = list("refs/remotes/*/HEAD");
  const remoteHead = heads.find((ref) => ref.startsWith("refs/remotes/origin/")) ?? heads[0];
  const remoteDefault = remoteHead?.split("/").slice(3).join("/");
  for (const name of [remoteDefault, "main", "master", "trunk", readConfig(repo, "init.defaultBranch")]) {
    const refs = name ? list(`refs/heads/${name}`, `refs/remotes/*/${name}`) : [];
    if (refs.length > 0) return refs;
  }
  return [];
}

/** The remote branches that a local one follows, or that have its name. */
export function remoteCopiesOf(repo: Repo, name: string): string[] {
  const ref = branchRef(repo, name);
  if (!ref?.startsWith("refs/heads/")) return [];
  const list = (format: string, pattern: string): string[] =>
    splitLines(git(repo, ["for-each-ref", `--format=${format}`, pattern]));
  const copies = [...list("%(upstream)", ref), ...list("%(refname)", ref.replace("refs/heads/", "refs/remotes/*/"))];
  return unique(copies.filter((copy) => copy.startsWith("refs/remotes/")));
}
