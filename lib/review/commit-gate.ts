import type { Change } from "../change/change.js";
import { frozenTarget } from "../change/target.js";
import { changesBetween } from "../git/changes.js";
import { resolveCommit } from "../git/commits.js";
import { freezeIndex } from "../git/freeze.js";
import { workTreeName } from "../git/locate.js";
import { findObjects } from "../git/objects.js";
import type { Project } from "../git/project.js";
import { git, type Repo } from "../git/run.js";
import { idOf } from "../support/hash.js";
import { readCacheFile, writeCacheFile } from "../state/cache-file.js";
import { splitLines } from "../support/text.js";
import { isAtLeast, type Finding } from "./finding.js";
import type { Review } from "./review.js";
import { runReview } from "./run.js";
import { savedOf, saveReview } from "./saved.js";
import { reviewState } from "./store.js";
import { changeOf } from "./subject.js";

/** How many commits that got past the gate it still catches up on. */
const MAX_UNGATED = 20;

/**
 * The tree that last passed, if this commit builds on it: it was staged on this HEAD and never committed, or only this
 * clone's own unpublished commits have followed it. After a pull or a switch, the gate starts afresh from HEAD.
 */
function startOf(repo: Repo, head: string | null, passed: Record<string, unknown> | null): string | null {
  const tree = passed?.tree;
  if (typeof tree !== "string" || !findObjects(repo, [tree])[0]) return head;
  if (passed?.head === head) return tree;
  if (!head) return null;
  const log = (...args: string[]): string[] =>
    splitLines(git(repo, ["log", "--no-notes", `--max-count=${MAX_UNGATED}`, "--format=%T %P", head, ...args, "--"]));
  const unpublished = new Set(log("--first-parent", "--not", "--remotes"));
  for (const line of log("--first-parent")) {
    const [own, ...parents] = line.split(" ");
    if (own === tree) return tree;
    if (parents.length > 1 || !unpublished.has(line)) break;
  }
  return head;
}

/** A file that is back as HEAD has it differs from an uncommitted pass, but is no part of the commit. */
function withoutUnstaged(repo: Repo, change: Change, head: string | null, staged: string): Change {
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
  const record = reviewState(project, `passed-${idOf(workTreeName(project))}.json`);
  const [passed, head, staged] = [readCacheFile(record), resolveCommit(repo, "HEAD"), freezeIndex(repo, indexFile)];
  const base = startOf(repo, head, passed);
  const since = base !== head && typeof passed?.at === "string" ? passed.at : undefined;
  const target = frozenTarget(repo, "The commit gate", { base, head: staged, since });
  const whole = await changeOf(project, target, []);
  const change = passed?.head === head ? withoutUnstaged(repo, whole, head, staged) : whole;
  const options = { axes: ["commit"], checks: false, summary: false, deadline };
  const review = await runReview(project, change, options);
  const blocking = review.findings.filter(({ severity }) => isAtLeast(severity, "IMPORTANT"));
  if (review.files.length > 0) saveReview(project, savedOf(review, change, "commit gate", null));
  if (blocking.length === 0 && !review.partial) writeCacheFile(record, { head, tree: staged, at: review.at });
  return { review, blocking };
}
