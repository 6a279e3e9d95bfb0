import { unique } from "../support/collections.js";
import { git, gitQuery, splitNul, type Repo } from "./run.js";

/** The user's `grep.*` and `submodule.recurse` settings must not change the output. */
const GREP = ["grep", "-z", "-l", "-I", "-w", "-F", "--full-name", "--no-recurse-submodules", "--no-textconv"];

/** The paths of a commit. A null commit is the work tree, with its untracked files but not its ignored ones. */
export function listPaths(repo: Repo, commit: string | null): string[] {
  if (commit) return splitNul(git(repo, ["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit]));
  // A path with a merge conflict is listed once for each stage.
  return unique(splitNul(git(repo, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])));
}

/** The text files, among those whose names end in one of `endings`, that hold one of `words` as a whole word. */
export function pathsWithWords(
  repo: Repo,
  commit: string | null,
  words: readonly string[],
  endings: readonly string[],
): string[] {
  const args = [...GREP, "-f", "-", commit ?? "--untracked", "--", ...endings.map((ending) => `*${ending}`)];
  const output = gitQuery(repo, args, { input: `${words.join("\n")}\n`, env: { GIT_LITERAL_PATHSPECS: "0" } });
  // <commit>:<path>, or <path> in the work tree
  return splitNul(output).map((name) => (commit ? name.slice(commit.length + 1) : name));
}
