import { availableParallelism } from "node:os";
import { unique } from "../support/collections.js";
import { git, gitQueryAsync, splitNul, withoutIndex, type Repo } from "./run.js";

/** `--text` spares git a look at each file's attributes, which may also mark a source as binary. */
const GREP = ["grep", "-z", "--text", "--files-with-matches", "-w", "-E", "--full-name", "-f", "-"];
/** A search reads each blob once, so filling git's usual cache of 96 MB only takes time and memory. */
const SMALL_CACHE = ["-c", "core.deltaBaseCacheLimit=1m"];

/** The paths of a commit. A null commit is the work tree, with its untracked files but not its ignored ones. */
export function listPaths(repo: Repo, commit: string | null): string[] {
  if (commit) return splitNul(git(repo, ["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit]));
  // A path with a merge conflict is listed once for each stage.
  return unique(splitNul(git(repo, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])));
}

/** The paths that end in one of `suffixes`, and whose files match `pattern` as a whole word. They may be binary. */
export async function pathsMatching(
  repo: Repo,
  commit: string | null,
  pattern: string,
  suffixes: readonly string[],
): Promise<string[]> {
  // A commit's threads share one lock to read objects: with a thread for each core, many small files take twice as long.
  const source = commit ? [`--threads=${Math.ceil(availableParallelism() / 2)}`, commit] : ["--untracked"];
  const env = { GIT_LITERAL_PATHSPECS: "0", ...(commit && withoutIndex(repo)) };
  const args = [...SMALL_CACHE, ...GREP, ...source, "--", ...suffixes.map((suffix) => `*${suffix}`)];
  const names = splitNul(await gitQueryAsync(repo, args, { input: `${pattern}\n`, env }));
  return commit ? names.map((name) => name.slice(commit.length + 1)) : names;
}
