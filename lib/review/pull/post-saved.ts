import { findForgeRemote, findPull, type ForgeRemote } from "../../forge/pull/find.js";
import { parsePullName } from "../../forge/pull/name.js";
import type { PullRequest } from "../../forge/types.js";
import type { Project } from "../../git/project.js";
import { currentBranch } from "../../git/refs.js";
import { openPull } from "../../intent/share/open-pull.js";
import { CcrError } from "../../support/errors.js";
import { savedReviews, type SavedReview } from "../store/saved-reviews.js";
import { refuseLocalReasons } from "./private.js";
import { loadShareablePull, publish, type PublishResult } from "./publish.js";

const isOfPull = ({ review }: SavedReview): boolean => review.target.kind === "pull";

/** Finds the latest review of that pull request. On its branch, a review of local work counts too. */
function reviewFor(project: Project, { repo }: ForgeRemote, { number, head }: PullRequest): SavedReview {
  const isOnBranch = currentBranch(repo) === head.branch;
  for (const saved of savedReviews(project))
    if (isOfPull(saved) ? saved.name === `#${number}` : isOnBranch) return saved;
  throw new CcrError("NOT_FOUND", `There is no review of #${number} to post. Run ccr review '#${number}' --comment.`);
}

/** Posts a saved review to the pull request `pull`. If that is empty, the latest goes to its own, or else to the branch's. */
export async function postSavedReview(
  project: Project,
  pull: string,
  mayRepeatLocalReasons = false,
): Promise<PublishResult> {
  const [latest] = savedReviews(project);
  if (!latest) throw new CcrError("NOT_FOUND", "There is no review to post. Run ccr review first.");
  const typed = pull.replace(/^\d+$/, "#$&");
  const name = typed || isOfPull(latest) ? parsePullName(typed || latest.name) : { number: null };
  if (!name) throw new CcrError("USAGE", `"${typed}" is not a pull request. Name one as '#12', in quotes.`);

  const hosting = await findForgeRemote(project);
  hosting.forge.requireToken("post");
  const found = await findPull(hosting, name);
  const saved = typed ? reviewFor(project, hosting, found) : latest;
  const open = await openPull(project, hosting, found);
  const change = await loadShareablePull(project, open);
  if (!mayRepeatLocalReasons) refuseLocalReasons(project, hosting, saved);
  return publish(open, change, saved.review);
}
