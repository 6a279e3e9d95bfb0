import type { Project } from "../git/project.js";
import { dropJob, owedJobs, oweJob, type OwedJob } from "../jobs/owed.js";
import { startOwedJobs } from "../jobs/start.js";
import { statePath } from "../state/layout.js";
import { withLock } from "../state/lock.js";
import { remove } from "../support/files.js";
import { reportsOf, reserveReport } from "./folder.js";

function jobsAbout(project: Project, commit: string): OwedJob[] {
  return owedJobs(project).filter(({ args }) => args[0] === commit);
}

/**
 * The path of a commit's report. If one is owed, a page waits for it there. Null if it neither has nor is owed one.
 * The commit's hook, its job and the turn's end may ask at once, and all get the same path.
 */
export function reportPathOf(project: Project, commit: string): Promise<string | null> {
  return withLock(statePath(project.stateDir, "reports.lock"), () => {
    const isOwed = jobsAbout(project, commit).some(({ name }) => name === "report");
    return reportsOf(project, commit).at(-1) ?? (isOwed ? reserveReport(project, commit) : null);
  });
}

/** For commits whose notes have changed since their reports were written. */
export function refreshReports(project: Project, commits: readonly string[]): void {
  for (const commit of commits) if (reportsOf(project, commit).length > 0) oweJob(project, "render", commit);
  startOwedJobs(project);
}

/** For a commit that was amended. The jobs that it is owed go too. */
export function removeReports(project: Project, commit: string): Promise<void> {
  return withLock(statePath(project.stateDir, "reports.lock"), () => {
    for (const job of jobsAbout(project, commit)) dropJob(project, job);
    reportsOf(project, commit).forEach(remove);
  });
}
