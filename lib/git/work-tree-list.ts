import { splitLines } from "../support/text.js";
import { git, type Repo } from "./run.js";

/** The roots of a repository's work trees, also of those whose folder was deleted, and the commits that they are on. */
export function listWorkTrees(repo: Repo): { roots: string[]; heads: string[] } {
  const lines = splitLines(git(repo, ["worktree", "list", "--porcelain"]));
  const valuesOf = (label: string): string[] =>
    lines.flatMap((line) => (line.startsWith(`${label} `) ? [line.slice(label.length + 1)] : []));
  return { roots: valuesOf("worktree"), heads: valuesOf("HEAD").filter((id) => !/^0+$/.test(id)) };
}
