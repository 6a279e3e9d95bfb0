import type { Change } from "../../../lib/change/change.js";
import type { PullName } from "../../../lib/change/pull-name.js";
import { findPull, hostingOf, type Hosting } from "../../../lib/change/pull/find.js";
import { loadPull, openPull, type OpenPull } from "../../../lib/change/pull/open.js";
import { hideTokens } from "../../../lib/forge/token.js";
import type { PullRequest } from "../../../lib/forge/types.js";
import type { Project } from "../../../lib/git/project.js";
import { readRecord } from "../../../lib/intent/sync.js";
import { publish, publishedLines, type Published } from "../../../lib/review/pull/publish.js";
import { skipByContent, skipByState, whyUnread, type Skip } from "../../../lib/review/pull/skip.js";
import type { Review, ReviewOptions } from "../../../lib/review/review.js";
import { requireMatches } from "../../../lib/review/words.js";
import { CcrError, messageOf } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import type { Flags } from "./flags.js";
import type { Prepared } from "./prepare.js";

/** What came of --comment. */
export interface Posting {
  posted: Published | null;
  lines: string[];
  failure: Error | null;
}

const LIGHT_AXES = ["standards", "bugs", "logic"];
const LIGHT_THRESHOLD = 80;

function optionsFor({ project, baseTip }: OpenPull, { all, runChecks }: Flags): ReviewOptions {
  const unwanted = project.config.review.skipAgents.map((name) => name.trim().toLowerCase());
  const light = { axes: LIGHT_AXES.filter((axis) => !unwanted.includes(axis)), threshold: LIGHT_THRESHOLD };
  return { ...(all ? {} : light), rulesFrom: baseTip, checks: runChecks === true };
}

async function printSkip({ number, url }: PullRequest, skip: Skip, context: Context): Promise<null> {
  if (skip.kind === "large") context.warn(`#${number} is too large for the default review: ${skip.reason}.`);
  await context.print({ schema: 1, pull: number, url, skip, warnings: context.warnings }, () => [
    escapeControls(`Skipped #${number}: ${skip.reason}. Add --force to review it all the same.`),
  ]);
  return null;
}

/** Before the review, so that nobody waits and pays for one that cannot be posted. */
function requirePosting({ forge }: Hosting): void {
  try {
    forge.requireToken("post");
  } catch (error) {
    const advice = "Nothing was reviewed. To review now and post later with ccr review post, leave out --comment.";
    throw new CcrError("NO_TOKEN", `${messageOf(error)} ${advice}`);
  }
}

/** A review takes minutes, in which someone may push. */
async function postTo(
  project: Project,
  open: OpenPull,
  change: Change,
  review: Review,
  context: Context,
): Promise<Published> {
  const now = await open.forge.pull(open.pull.number);
  if (now.head.sha === open.pull.head.sha) return publish(open, change, review);
  const moved = await openPull(project, open, now);
  const current = await loadPull(moved, (await readRecord(project)).store, "everyone", context.warnings);
  return publish(moved, current.change, review);
}

/** `typed` holds the options that the user gave. Null when the pull request is skipped, which has then been printed. */
export async function preparePull(
  project: Project,
  pullName: PullName,
  flags: Flags,
  typed: ReviewOptions,
  context: Context,
): Promise<Prepared | null> {
  const hosting = await hostingOf(project);
  if (flags.comment && !flags.dryRun) requirePosting(hosting);
  const found = await findPull(hosting, pullName);
  const maySkip = !flags.force && !flags.all;
  const byState = maySkip && skipByState(found);
  if (byState) return printSkip(found, byState, context);

  const open = await openPull(project, hosting, found);
  // Also without --comment, since the findings may be posted later.
  const { change } = await loadPull(open, (await readRecord(project)).store, "everyone", context.warnings);
  requireMatches(open.project, change, typed.paths ?? []);
  const byContent = maySkip && skipByContent(change, open.project.config, typed);
  if (byContent) return printSkip(found, byContent, context);

  const name = `#${found.number}`;
  // A gate passes then, and its JSON does not say why.
  const unread = whyUnread(change, open.project.config, typed);
  if (unread) context.warn(`Nothing of ${name} is reviewed: ${unread}.`);
  const restoreTokens = hideTokens();
  const post = async (review: Review): Promise<Posting> => {
    restoreTokens();
    try {
      const posted = await postTo(project, open, change, review, context);
      return { posted, lines: publishedLines(posted), failure: null };
    } catch (error) {
      const advice = `The findings are kept: ccr review post '${name}' posts them, and calls no model.`;
      return { posted: null, lines: [], failure: new CcrError("FORGE_FAILED", `${messageOf(error)} ${advice}`) };
    }
  };
  const options = { ...optionsFor(open, flags), ...typed };
  return { project: open.project, change, name, options, ...(flags.comment && { post }) };
}
