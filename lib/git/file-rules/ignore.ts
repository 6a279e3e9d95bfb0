import { git, gitQuery, splitNul, type Repo } from "../run.js";

function checkIgnore(repo: Repo, paths: readonly string[], flags: readonly string[]): string[] {
  if (paths.length === 0) return [];
  // check-ignore refuses literal pathspecs. "./" keeps a leading colon from being read as magic.
  const options = { input: paths.map((path) => `./${path}\0`).join(""), env: { GIT_LITERAL_PATHSPECS: "0" } };
  return splitNul(gitQuery(repo, ["check-ignore", ...flags, "-z", "--stdin"], options)).map((path) => path.slice(2));
}

/** Those of `paths` that git ignores. A tracked file is never ignored. */
export function ignoredPaths(repo: Repo, paths: readonly string[]): Set<string> {
  // git scans the whole index for each path, so a first pass without the index narrows the paths down.
  return new Set(checkIgnore(repo, checkIgnore(repo, paths, ["--no-index"]), []));
}

export function isTracked(repo: Repo, path: string): boolean {
  return git(repo, ["ls-files", "--", path]) !== "";
}
