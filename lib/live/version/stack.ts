import { isAncestor, mergeBase } from "../../git/commits.js";
import { readObjects } from "../../git/objects.js";
import { currentBranch, refsWithPrefix } from "../../git/refs.js";
import type { Repo } from "../../git/run.js";
import { messageOf, type Warn } from "../../support/errors.js";
import * as graphite from "../../vcs/graphite.js";
import { LIVE_LIMITS } from "../limits.js";

/** A branch's own commits are those after `base`, up to `tip`. */
interface BranchRange {
  name: string;
  parent: string;
  base: string | null;
  tip: string;
}

function trackedBranches(repo: Repo): graphite.GraphiteBranch[] {
  const fromDatabase = graphite.readMetadataDatabase(repo.commonDir);
  if (fromDatabase) return fromDatabase;
  const refs = refsWithPrefix(repo, graphite.METADATA_REFS);
  const blobs = readObjects(repo, [...refs.values()]);
  return [...refs].flatMap(([name, id]) => graphite.parseMetadataBlob(name, blobs.get(id)?.toString() ?? ""));
}

/**
 * Finds where a branch's own commits start. After its parent is amended, only Graphite's metadata is right. After a
 * rebase without Graphite, only the merge base is right. In both cases it is the later of the two.
 */
function baseOf(repo: Repo, tip: string, parentTip: string | undefined, stackedOn: string | null): string | null {
  const forkPoint = parentTip ? mergeBase(repo, tip, parentTip) : null;
  if (!stackedOn || stackedOn === forkPoint || !isAncestor(repo, stackedOn, tip)) return forkPoint;
  return forkPoint && isAncestor(repo, stackedOn, forkPoint) ? forkPoint : stackedOn;
}

/** The Graphite stack of the current branch, starting next to the trunk. Empty if there is no stack. */
export function readStack(repo: Repo, warn: Warn): BranchRange[] {
  const current = graphite.usesGraphite(repo.commonDir) ? currentBranch(repo) : null;
  if (current === null) return [];
  try {
    const tips = refsWithPrefix(repo, "refs/heads/");
    const stack = graphite.stackAround(trackedBranches(repo), current);
    if (stack.length > LIVE_LIMITS.branches) warn(`Only the stack's first ${LIVE_LIMITS.branches} branches are shown.`);
    return stack.slice(0, LIVE_LIMITS.branches).flatMap(({ name, parent, stackedOn }) => {
      const tip = tips.get(name);
      return tip ? { name, parent, tip, base: baseOf(repo, tip, tips.get(parent), stackedOn) } : [];
    });
  } catch (error) {
    warn(`Graphite's metadata could not be read, so only uncommitted work is shown: ${messageOf(error)}`);
    return [];
  }
}
