import { git, splitNul, withoutIndex, type Repo } from "../run.js";

/** What git does to a file's content on its way into the repository, apart from changing its line ends. */
export interface Conversion {
  /** The name of its clean filter. It is null for a file that only has `ident` or `working-tree-encoding`. */
  filter: string | null;
}

export const LFS_FILTER = "lfs";

/** The conversions of those `paths` that have one, by the work tree's attributes. The files need not exist. */
export function conversionsOf(repo: Repo, paths: readonly string[]): Map<string, Conversion> {
  const conversions = new Map<string, Conversion>();
  if (paths.length === 0) return conversions;
  const args = ["check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding"];
  const input = paths.map((path) => `${path}\0`).join("");
  const fields = splitNul(git(repo, args, { input, env: withoutIndex(repo) }));
  // <path> NUL <attribute> NUL <value> NUL
  for (let at = 0; at < fields.length; at += 3) {
    const [path = "", attribute, value = ""] = fields.slice(at, at + 3);
    if (value === "unspecified" || value === "unset" || conversions.has(path)) continue;
    conversions.set(path, { filter: attribute === "filter" ? value : null });
  }
  return conversions;
}

export function isInLfs(repo: Repo, path: string): boolean {
  return conversionsOf(repo, [path]).get(path)?.filter === LFS_FILTER;
}
