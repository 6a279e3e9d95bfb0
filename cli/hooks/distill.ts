import { distillAll } from "../../lib/distill/distill.js";
import { planDistilling } from "../../lib/distill/plan.js";
import { unexplainedInCommits } from "../../lib/distill/unexplained.js";
import { findCommit } from "../../lib/git/commits.js";
import type { Project } from "../../lib/git/project.js";
import { openRecord } from "../../lib/intent/sync.js";
import { refreshReports } from "../../lib/report/background.js";

/** The background job `distill`, after a commit. A repeat asks only about the edits that still have no reason. */
export async function distillJob(project: Project, [id = ""]: string[]): Promise<void> {
  const commit = project.repo && findCommit(project.repo, id);
  if (!commit || !project.config.distill_on_commit) return;
  const { store, sessions } = openRecord(project);
  const plan = planDistilling(project, sessions, await unexplainedInCommits(project, store, [commit]));
  await distillAll(project, plan, { onSaved: (commits) => refreshReports(project, commits) });
}
