import { describeHead, type DescribedCommit } from "../../git/changes.js";
import { listCommits } from "../../git/commits.js";
import { amendedBy, COMMIT_ID, readMark, rebaseOnto, takeMark } from "../../git/rewrites.js";
import type { Repo } from "../../git/run.js";
import { groupBy, unique } from "../../support/collections.js";
import { LIMITS } from "../../support/limits.js";
import { splitLines } from "../../support/text.js";

/** A commit that a git hook reports. */
export interface MadeCommit {
  commit: DescribedCommit;
  /** `picked` and `rebased` commits are replays, and get no report. */
  how: "committed" | "amended" | "picked" | "rebased";
  /** The commits whose notes it may inherit from, oldest first. The matcher decides what it does inherit. */
  sources: readonly string[];
  /** It was made from commits that nothing names, as by `cherry-pick -n`. */
  unnamedSources?: boolean;
}

/** For post-commit. */
export function justCommitted(repo: Repo): MadeCommit[] {
  const named = takeMark(repo, "CCR_SOURCES");
  const commit = describeHead(repo);
  const amended = amendedBy(repo, commit);
  if (amended) return [{ commit, how: "amended", sources: [amended] }];
  if (named.startsWith("pick ")) return [{ commit, how: "picked", sources: named.match(COMMIT_ID) ?? [] }];
  // SQUASH_MSG is a log of the squashed commits, the newest first.
  const squashed = splitLines(named).flatMap((line) =>
    line.startsWith("commit ") ? (line.match(COMMIT_ID)?.[0] ?? []) : [],
  );
  return [{ commit, how: "committed", sources: squashed.reverse(), unnamedSources: named.startsWith("unnamed") }];
}

function pairsIn(text: string): { from: string; to: string }[] {
  return splitLines(text).flatMap((line) => {
    const [from, to] = line.match(COMMIT_ID) ?? [];
    return from && to && from !== to ? [{ from, to }] : [];
  });
}

/** For post-rewrite, whose input has a line `<old> <new>` for each commit. */
export function justRewritten(repo: Repo, command: string, input: string): MadeCommit[] {
  const pairs = pairsIn(input);
  if (command === "amend") {
    return pairs.flatMap(({ from, to }) =>
      listCommits(repo, ["-1", to]).map((commit) => ({ commit, how: "amended", sources: [from] }) as const),
    );
  }
  // An `exec` line may amend a commit after git has listed it.
  for (const { from, to } of pairsIn(takeMark(repo, "CCR_AMENDED")))
    for (const pair of pairs) if (pair.to === from) pair.to = to;
  const sourcesOf = groupBy(pairs, ({ to }) => to);
  const onto = rebaseOnto(repo);
  // After --skip, git pairs the skipped commit with the one below it, which may be upstream's.
  const selection = onto
    ? ["--topo-order", "HEAD", `^${onto}`]
    : ["--no-walk=unsorted", ...[...sourcesOf.keys()].reverse()];
  let following: string[] = [];
  const made = listCommits(repo, [`--max-count=${LIMITS.commits}`, ...selection]).map((commit): MadeCommit => {
    // Of the parts of a commit that was split, git lists only the last.
    following = unique(sourcesOf.get(commit.id)?.map(({ from }) => from) ?? following);
    return { commit, how: "rebased", sources: following };
  });
  return made.reverse();
}

/** hooks/git.sh lists each rewrite before it starts Node. One that is still listed was never dealt with. */
export function owedRewrites(repo: Repo): MadeCommit[] {
  const sourcesOf = groupBy(pairsIn(readMark(repo, "CCR_OWED")), ({ to }) => to);
  const commits =
    sourcesOf.size > 0
      ? listCommits(repo, ["--no-walk=unsorted", "--ignore-missing", ...[...sourcesOf.keys()].slice(-LIMITS.commits)])
      : [];
  return commits.map((commit) => ({
    commit,
    how: "rebased",
    sources: sourcesOf.get(commit.id)?.map(({ from }) => from) ?? [],
  }));
}
