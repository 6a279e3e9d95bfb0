import type { Project } from "../git/project.js";
import { startJob } from "../state/jobs.js";
import { remove } from "../support/files.js";
import { reportsOf } from "./folder.js";

/** Has a commit's report rendered in the background, over the page that `reserveReport` put at `path`. */
export function startReport(project: Project, commit: string, path: string): void {
  startJob(project.config.narrate_on_commit ? "narrate" : "render", [commit, path], project.root, project.warn);
}

/** For commits whose notes have changed since their reports were written. */
export function refreshReports(project: Project, commits: readonly string[]): void {
  for (const commit of commits) {
    const paths = reportsOf(project, commit);
    if (paths.length > 0) startJob("render", [commit, ...paths], project.root, project.warn);
  }
}

export function removeReports(project: Project, commit: string): void {
  reportsOf(project, commit).forEach(remove);
}
