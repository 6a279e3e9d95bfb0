import { unique } from "../support/collections.js";
import { git, gitQuery, splitNul, type Repo } from "./run.js";

/** The user's `grep.*` and `submodule.recurse` settings must not change the output. */
const GREP = [
  "grep",
  "-z",
  "-o",
  "-I",
  "-w",
  "-E",
  "--full-name",
  "--no-recurse-submodules",
  "--no-textconv",
  "--no-line-number",
  "--no-column",
  "--no-color",
];

/** The paths of a commit. A null commit is the work tree, with its untracked files but not its ignored ones. */
export function listPaths(repo: Repo, commit: string | null): string[] {
  if (commit) return splitNul(git(repo, ["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit]));
  // A path with a merge conflict is listed once for each stage.
  return unique(splitNul(git(repo, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])));
}

/** The text files, among those whose names end in one of `endings`, in which `pattern` matches whole words, with those words. */
export function pathsWithWords(
  repo: Repo,
  commit: string | null,
  pattern: string,
  endings: readonly string[],
): Map<string, Set<string>> {
  const args = [...GREP, "-f", "-", commit ?? "--untracked", "--", ...endings.map((ending) => `*${ending}`)];
  const output = gitQuery(repo, args, { input: `${pattern}\n`, env: { GIT_LITERAL_PATHSPECS: "0" } });
  const found = new Map<string, Set<string>>();
  // <commit>:<path> NUL <word> LF, with no commit in the work tree
  for (const [, name = "", word = ""] of (output ?? "").matchAll(/([^\0]+)\0(.*)\n/g)) {
    const path = commit ? name.slice(commit.length + 1) : name;
    found.set(path, (found.get(path) ?? new Set<string>()).add(word));
  }
  return found;
}
