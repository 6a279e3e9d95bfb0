import type { Change } from "../../change/change.js";
import { loadPull } from "../../change/load.js";
import { FORGE_LIMITS } from "../../forge/limits.js";
import { linksInto } from "../../forge/links.js";
import { postSummary, summaryLine, type PostedSummary } from "../../forge/summary.js";
import type { Project } from "../../git/project.js";
import { openPull, type OpenPull } from "../../intent/share/open-pull.js";
import { sync } from "../../intent/sync.js";
import { statePath } from "../../state/layout.js";
import { withLock } from "../../state/lock.js";
import { makePrivateFolder } from "../../support/files.js";
import { escapeControls, pluralize } from "../../support/text.js";
import { renderComment } from "../../view/markdown.js";
import type { Review } from "../review.js";
import { readDismissals } from "../store/dismissals.js";
import { postFindings, type PostedFindings } from "./post.js";
import { withoutOwnRules } from "./private.js";

/** What `--json` prints as `posted`. */
export interface PublishResult extends PostedFindings {
  pull: number;
  summary: PostedSummary;
  /** The findings that the user has dismissed since the review. */
  dismissed: string[];
}

/** A pull request's change, with only the reasons that may be shared. */
export async function loadShareablePull(project: Project, open: OpenPull): Promise<Change> {
  return (await loadPull(open, (await sync(project)).store, "everyone")).change;
}

/** Puts the summary and a review's findings on a pull request. It can be repeated, also after it failed halfway. */
export function publish(open: OpenPull, change: Change, review: Review): Promise<PublishResult> {
  const { project, repo, forge, pull, baseTip } = open;
  const dismissedIds = new Set(readDismissals(project).dismissed.map(({ finding }) => finding));
  const dismissed = review.findings.map(({ id }) => id).filter((id) => dismissedIds.has(id));
  const wanted = review.findings.filter(({ id }) => !dismissedIds.has(id));
  const findings = withoutOwnRules(repo, [baseTip, pull.head.sha], wanted);
  makePrivateFolder(project.stateDir);
  return withLock(statePath(project.stateDir, "post.lock"), async () => {
    const summary = await postSummary(forge, pull, renderComment(change, FORGE_LIMITS.commentChars, linksInto(open)));
    return { pull: pull.number, summary, ...(await postFindings(open, change, { ...review, findings })), dismissed };
  });
}

/** Reloads the pull request before posting if someone pushed to it during the review. */
export async function publishAtHead(
  project: Project,
  open: OpenPull,
  change: Change,
  review: Review,
): Promise<PublishResult> {
  const now = await open.forge.pull(open.pull.number);
  if (now.head.sha === open.pull.head.sha) return publish(open, change, review);
  const moved = await openPull(project, open, now);
  return publish(moved, await loadShareablePull(project, moved), review);
}

export function publishedLines(published: PublishResult): string[] {
  const { pull, summary, url, inline, in_body, already, dismissed, outdated, left } = published;
  const outside = in_body.length > 0 ? `, and ${pluralize(in_body.length, "finding")} outside the diff` : "";
  return [
    summaryLine(summary),
    url
      ? `Posted a review with ${pluralize(inline.length, "inline comment")}${outside}: ${url}`
      : "No new finding to post.",
    already.length > 0 && `${pluralize(already.length, "finding was", "findings were")} there already.`,
    dismissed.length > 0 && `Did not post ${pluralize(dismissed.length, "finding")} that you dismissed.`,
    outdated.length > 0 &&
      `Did not post ${pluralize(outdated.length, "finding")} whose code is not at the head of #${pull}. Push it, or review #${pull} again.`,
    left.length > 0 && `${pluralize(left.length, "finding")} did not fit. Run ccr review post '#${pull}' for the rest.`,
  ].flatMap((line) => (line ? escapeControls(line) : []));
}
