import type { Change } from "../../change/change.js";
import { frozenTarget } from "../../change/target.js";
import { changesBetween } from "../../git/changes.js";
import { resolveCommit } from "../../git/commits.js";
import { freezeIndex } from "../../git/freeze.js";
import { workTreeName } from "../../git/locate.js";
import { findObjects } from "../../git/objects.js";
import type { Project } from "../../git/project.js";
import { git, type Repo } from "../../git/run.js";
import { readCacheFile, writeCacheFile } from "../../state/json-file.js";
import { statePath } from "../../state/layout.js";
import { hashId } from "../../support/hash.js";
import { splitLines } from "../../support/text.js";
import { isAtLeast, type Finding } from "../findings/finding.js";
import type { Review } from "../review.js";
import { runReview } from "../run.js";
import { saveReview, toSavedReview } from "../store/saved-reviews.js";
import { buildChangeFor } from "../target/load.js";

/** The gate looks back over at most this many commits that bypassed it. */
const MAX_BYPASSED_COMMITS = 20;

/**
 * Returns the tree that last passed the gate, if it was staged on this HEAD and never committed, or if only this
 * clone's unpublished commits have followed it. Otherwise, as after a pull or a switch, it returns HEAD.
 */
function baseToReview(repo: Repo, head: string | null, passed: Record<string, unknown> | null): string | null {
  const tree = passed?.tree;
  if (typeof tree !== "string" || !findObjects(repo, [tree])[0]) return head;
  if (passed?.head === head) return tree;
  if (!head) return null;
  const command = ["log", "--no-notes", `--max-count=${MAX_BYPASSED_COMMITS}`, "--format=%T %P", "--first-parent"];
  const log = (...args: string[]): string[] => splitLines(git(repo, [...command, head, ...args, "--"]));
  const unpublished = new Set(log("--not", "--remotes"));
  for (const line of log()) {
    const [commitTree, ...parents] = line.split(" ");
    if (commitTree === tree) return tree;
    if (parents.length > 1 || !unpublished.has(line)) break;
  }
  return head;
}

/** Leaves out files that were reverted to HEAD. They differ from the tree that passed, but are not being committed. */
function onlyCommittedFiles(repo: Repo, change: Change, head: string | null, staged: string): Change {
  const committed = new Set(changesBetween(repo, head, staged).map(({ path }) => path));
  return { ...change, files: change.files.filter(({ path }) => committed.has(path)) };
}

/** Reviews what is about to be committed. `indexFile` is the index that the commit is made from. */
export async function reviewCommit(
  project: Project,
  repo: Repo,
  indexFile: string | undefined,
  deadlineMs: number,
): Promise<{ review: Review; blocking: Finding[] }> {
  const deadline = Date.now() + deadlineMs;
  const passedFile = statePath(project.stateDir, "review/passed-*.json", hashId(workTreeName(project)));
  const [passed, head, staged] = [readCacheFile(passedFile), resolveCommit(repo, "HEAD"), freezeIndex(repo, indexFile)];
  const base = baseToReview(repo, head, passed);
  const since = base !== head && typeof passed?.at === "string" ? passed.at : undefined;
  const target = frozenTarget(repo, "The commit gate", { base, head: staged, since });
  const whole = await buildChangeFor(project, target);
  const change = passed?.head === head ? onlyCommittedFiles(repo, whole, head, staged) : whole;
  const options = { axes: ["commit"], checks: false, summary: false, deadline };
  const review = await runReview(project, change, options);
  const blocking = review.findings.filter(({ severity }) => isAtLeast(severity, "IMPORTANT"));
  if (review.files.length > 0) saveReview(project, toSavedReview(review, change, "commit gate", null));
  if (blocking.length === 0 && !review.partial) writeCacheFile(passedFile, { head, tree: staged, at: review.at });
  return { review, blocking };
}
