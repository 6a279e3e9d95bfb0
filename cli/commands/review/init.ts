import { writeConfig } from "../../../lib/git/config.js";
import { requireRepo } from "../../../lib/git/locate.js";
import { projectAt, type Project } from "../../../lib/git/project.js";
import { initReviewConfig } from "../../../lib/review/init.js";
import { installGitHooks } from "../../../lib/setup/git-hooks.js";
import { escapeControls, pluralize } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";

function switchCommitGate(project: Project, isOn: boolean, context: Context): Promise<void> {
  const repo = requireRepo(project, "the commit gate");
  const byHand = isOn ? installGitHooks(repo) : null;
  writeConfig(repo, "ccr.review.commitGate", String(isOn));
  const state = isOn
    ? "The commit gate is on. Each of your commits here now waits for a review, which spends tokens."
    : "The commit gate is off.";
  return context.print({ commit_gate: isOn, by_hand: byHand }, () => [
    state,
    ...(byHand?.split("\n").map(escapeControls) ?? []),
  ]);
}

export function init({ commitGate }: { commitGate?: boolean }, context: Context): Promise<void> {
  const project = projectAt(context);
  if (commitGate !== undefined) return switchCommitGate(project, commitGate, context);
  const { path, added } = initReviewConfig(project);
  const done =
    added.length > 0 ? `Wrote ${pluralize(added.length, "setting")} to ${path}.` : "Every setting is there already.";
  return context.print({ config: path, added }, () => [escapeControls(done)]);
}
