import { lstatSync } from "node:fs";
import { join } from "node:path";
import { unique } from "../support/collections.js";
import { ifPresent } from "../support/files.js";
import { LIMITS } from "../support/limits.js";
import { findObjects } from "./objects.js";
import { git, gitQuery, onlyPaths, splitNul, type Repo } from "./run.js";

/** The user's own attributes file may mark sources as binary, which `-I` would skip. */
const GREP = ["-c", "core.attributesFile=/dev/null", "grep", "-z", "-I", "-w", "-E", "--full-name"];

/** The paths of a commit. A null commit is the work tree, with its untracked files but not its ignored ones. */
export function listPaths(repo: Repo, commit: string | null): string[] {
  if (commit) return splitNul(git(repo, ["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit]));
  // A path with a merge conflict is listed once for each stage.
  return unique(splitNul(git(repo, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])));
}

/** The size of each file. No path may contain a line break. */
function sizesOf(repo: Repo, commit: string | null, paths: readonly string[]): number[] {
  if (!commit) return paths.map((path) => ifPresent(() => lstatSync(join(repo.root, path)).size) ?? 0);
  const names = paths.map((path) => `${commit}:${path}`);
  return findObjects(repo, names).map((object) => object?.size ?? 0);
}

/** Finds whole-word matches of `pattern` in text files that end in one of `suffixes`. Returns them by path. */
export function pathsWithWords(
  repo: Repo,
  commit: string | null,
  pattern: string,
  suffixes: readonly string[],
): Map<string, Set<string>> {
  const options = { input: `${pattern}\n`, env: { GIT_LITERAL_PATHSPECS: "0" }, maxBytes: LIMITS.diffBytes };
  const source = commit ?? "--untracked";
  const grep = (output: string, pathspecs: readonly string[]): string | null =>
    gitQuery(repo, [...GREP, output, "-f", "-", source, "--", ...pathspecs], options);
  const pathIn = (name: string): string => (commit ? name.slice(commit.length + 1) : name);
  const suffixGlobs = suffixes.map((suffix) => `*${suffix}`);

  // git keeps all of a file's matches in memory, so files that are too large to read are not searched.
  const matching = splitNul(grep("--files-with-matches", suffixGlobs))
    .map(pathIn)
    .filter((path) => !path.includes("\n"));
  const sizes = sizesOf(repo, commit, matching);
  const large = new Set(matching.filter((_, index) => (sizes[index] ?? 0) > LIMITS.fileBytes));
  const found = new Map<string, Set<string>>();
  if (large.size === matching.length) return found;
  const [, ...listed] = onlyPaths(matching.filter((path) => !large.has(path)).map((path) => `:(literal)${path}`));
  const pathspecs =
    listed.length > 0 ? listed : [...suffixGlobs, ...[...large].map((path) => `:(exclude,literal)${path}`)];
  // <commit>:<path> NUL <word> LF, with no commit in the work tree
  for (const [, name = "", word = ""] of (grep("--only-matching", pathspecs) ?? "").matchAll(/([^\0]+)\0(.*)\n/g))
    found.set(pathIn(name), (found.get(pathIn(name)) ?? new Set<string>()).add(word));
  return found;
}
