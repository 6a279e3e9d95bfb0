import { loadPull } from "../../../lib/change/load.js";
import { findForgeRemote, findPull, type ForgeRemote } from "../../../lib/forge/pull/find.js";
import { parsePullName } from "../../../lib/forge/pull/name.js";
import type { PullRequest } from "../../../lib/forge/types.js";
import { projectAt, type Project } from "../../../lib/git/project.js";
import { currentBranch } from "../../../lib/git/refs.js";
import { openPull } from "../../../lib/intent/share/open-pull.js";
import { sync } from "../../../lib/intent/sync.js";
import { refuseLocalReasons, withoutOwnRules } from "../../../lib/review/pull/private.js";
import { publish, publishedLines } from "../../../lib/review/pull/publish.js";
import { openTickets } from "../../../lib/review/pull/ticket.js";
import { findSavedFinding, savedReviews, type SavedReview } from "../../../lib/review/store/saved-reviews.js";
import { unique } from "../../../lib/support/collections.js";
import { CcrError } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { refuseFlags, type ReviewFlags } from "./flags.js";

type PostFlags = ReviewFlags & { shareReasons?: boolean };

const isOfPull = ({ review }: SavedReview): boolean => review.target.kind === "pull";

/** Finds the latest review of that pull request. On its branch, a review of local work counts too. */
function reviewFor(project: Project, { repo }: ForgeRemote, { number, head }: PullRequest): SavedReview {
  const isOnBranch = currentBranch(repo) === head.branch;
  for (const saved of savedReviews(project))
    if (isOfPull(saved) ? saved.name === `#${number}` : isOnBranch) return saved;
  throw new CcrError("NOT_FOUND", `There is no review of #${number} to post. Run ccr review '#${number}' --comment.`);
}

/** `ccr review post`. With no number, the latest review goes to its own pull request, or else to the branch's. */
export async function post(options: PostFlags & { pull: string[] }, context: Context): Promise<void> {
  refuseFlags(options, "ccr review post", ["dryRun"]);
  const project = projectAt(context);
  const [latest] = savedReviews(project);
  if (!latest) throw new CcrError("NOT_FOUND", "There is no review to post. Run ccr review first.");
  const typed = options.pull.join(" ").replace(/^\d+$/, "#$&");
  const name = typed || isOfPull(latest) ? parsePullName(typed || latest.name) : { number: null };
  if (!name) throw new CcrError("USAGE", `"${typed}" is not a pull request. Name one as '#12', in quotes.`);

  const hosting = await findForgeRemote(project);
  hosting.forge.requireToken("post");
  const found = await findPull(hosting, name);
  const saved = typed ? reviewFor(project, hosting, found) : latest;
  const open = await openPull(project, hosting, found);
  const { change } = await loadPull(open, (await sync(project)).store, "everyone");
  if (!options.shareReasons) refuseLocalReasons(project, hosting, saved);
  const posted = await publish(open, change, saved.review);
  await context.print({ posted, warnings: context.warnings }, () => publishedLines(posted));
}

/** `ccr review ticket`, which posts saved findings as issues. */
export async function ticket(options: PostFlags & { ids: string[] }, context: Context): Promise<void> {
  refuseFlags(options, "ccr review ticket", ["dryRun"]);
  const project = projectAt(context);
  const chosen = unique(options.ids.map((id) => id.trim().toLowerCase())).map((id) => findSavedFinding(project, id));
  const hosting = await findForgeRemote(project);
  if (!options.shareReasons) for (const { saved } of chosen) refuseLocalReasons(project, hosting, saved);
  const findings = chosen.map(({ finding }) => finding);
  const tickets = await openTickets(hosting.forge, withoutOwnRules(hosting.repo, ["HEAD"], findings));
  const lines = tickets.map((one) => `${one.finding}: ${one.created ? "opened" : "is open already as"} ${one.url}`);
  await context.print({ tickets }, () => lines.map(escapeControls));
}
