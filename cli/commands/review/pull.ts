import { findForgeRemote, findPull, type ForgeRemote } from "../../../lib/forge/pull/find.js";
import type { PullName } from "../../../lib/forge/pull/name.js";
import { hideTokens } from "../../../lib/forge/token.js";
import type { PullRequest } from "../../../lib/forge/types.js";
import type { Project } from "../../../lib/git/project.js";
import { openPull, type OpenPull } from "../../../lib/intent/share/open-pull.js";
import { loadShareablePull, publishAtHead, publishedLines } from "../../../lib/review/pull/publish.js";
import { skipByContent, skipByState, whyNothingToReview, type PullSkip } from "../../../lib/review/pull/skip.js";
import type { Review, ReviewOptions } from "../../../lib/review/review.js";
import { requireMatches } from "../../../lib/review/target/arguments.js";
import { CcrError, messageOf } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import type { ReviewFlags } from "./flags.js";
import type { PostOutcome, PreparedReview } from "./run.js";

const LIGHT_AXES = ["standards", "bugs", "logic"];
const LIGHT_THRESHOLD = 80;

function pullDefaults({ baseTip }: OpenPull, { all, runChecks }: ReviewFlags): ReviewOptions {
  const light = { defaultAxes: LIGHT_AXES, threshold: LIGHT_THRESHOLD };
  return { ...(all ? {} : light), rulesFrom: baseTip, checks: runChecks === true };
}

async function printSkip({ number, url }: PullRequest, skip: PullSkip, context: Context): Promise<null> {
  if (skip.kind === "large") context.warn(`#${number} is too large for the default review: ${skip.reason}.`);
  await context.print({ schema: 1, pull: number, url, skip, warnings: context.warnings }, () => [
    escapeControls(`Skipped #${number}: ${skip.reason}. Add --force to review it all the same.`),
  ]);
  return null;
}

/** Checks for a token before the review, so that nobody waits and pays for one that cannot be posted. */
function requireTokenToPost({ forge }: ForgeRemote): void {
  try {
    forge.requireToken("post");
  } catch (error) {
    const advice = "Nothing was reviewed. To review now and post later with ccr review post, leave out --comment.";
    throw new CcrError("NO_TOKEN", `${messageOf(error)} ${advice}`);
  }
}

/** `userOptions` are those that the user typed. For a skipped pull request, this prints why and returns null. */
export async function preparePull(
  project: Project,
  pullName: PullName,
  flags: ReviewFlags,
  userOptions: ReviewOptions,
  context: Context,
): Promise<PreparedReview | null> {
  const hosting = await findForgeRemote(project);
  if (flags.comment && !flags.dryRun) requireTokenToPost(hosting);
  const found = await findPull(hosting, pullName);
  const maySkip = !flags.force && !flags.all;
  const byState = maySkip && skipByState(found);
  if (byState) return printSkip(found, byState, context);

  const open = await openPull(project, hosting, found);
  // Only shareable reasons are loaded, even without --comment, since the findings may be posted later.
  const change = await loadShareablePull(project, open);
  requireMatches(open.project, change, userOptions.paths ?? []);
  const byContent = maySkip && skipByContent(change, open.project.config, userOptions);
  if (byContent) return printSkip(found, byContent, context);

  const name = `#${found.number}`;
  // A gate passes when nothing is reviewed, and its JSON does not say why.
  const unread = whyNothingToReview(change, open.project.config, userOptions);
  if (unread) context.warn(`Nothing of ${name} is reviewed: ${unread}.`);
  const restoreTokens = hideTokens();
  const post = async (review: Review): Promise<PostOutcome> => {
    restoreTokens();
    try {
      const posted = await publishAtHead(project, open, change, review);
      return { posted, lines: publishedLines(posted), failure: null };
    } catch (error) {
      const advice = `The findings are kept: ccr review post '${name}' posts them, and calls no model.`;
      return { posted: null, lines: [], failure: new CcrError("FORGE_FAILED", `${messageOf(error)} ${advice}`) };
    }
  };
  const options = { ...pullDefaults(open, flags), ...userOptions };
  return { project: open.project, change, name, options, ...(flags.comment && { post }) };
}
