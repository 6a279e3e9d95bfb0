import type { ForgeRemote } from "../../forge/pull/find.js";
import { findObjects } from "../../git/objects.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { markUnpublished } from "../../intent/share/published.js";
import { whatMayLeave } from "../../intent/share/shareable.js";
import { unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { pluralize } from "../../support/text.js";
import type { Finding } from "../findings/finding.js";
import type { SavedReview } from "../store/saved-reviews.js";

/** A finding may retell any reason or goal that its reviewer saw, and no code can tell whether it does. */
export function refuseLocalReasons(
  project: Project,
  { remote }: Pick<ForgeRemote, "remote">,
  { entries, goals = [] }: SavedReview,
): void {
  const { withheld, goals: shared } = whatMayLeave(project.config, {
    entries: markUnpublished(project, remote, entries),
    goals: goals.map((goal) => ({ ...goal, title: null, text: "" })),
  });
  const localGoals = unique(goals.map(({ id }) => id)).filter((id) => !shared.some((goal) => goal.id === id));
  const read = [
    ...(withheld.size > 0 ? [`the reasons of ${pluralize(withheld.size, "edit")}`] : []),
    ...(localGoals.length > 0 ? [pluralize(localGoals.length, "goal")] : []),
  ];
  if (read.length === 0) return;
  throw new CcrError(
    "USAGE",
    `Nothing was posted: this review read ${read.join(" and ")} that ccr push would not share, and its findings may repeat them. If you have read the findings and want them posted, add --share-reasons.`,
  );
}

/** A rule from CLAUDE.local.md, or from anywhere else outside the repository, is the user's own. */
export function withoutOwnRules(repo: Repo, commits: readonly string[], findings: readonly Finding[]): Finding[] {
  return findings.map((finding) => {
    const { rule } = finding;
    if (!rule) return finding;
    const names = commits.map((commit) => `${commit}:${rule.file}`);
    return findObjects(repo, names).some(Boolean) ? finding : { ...finding, rule: null };
  });
}
