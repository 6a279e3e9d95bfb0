import { writeFileSync } from "node:fs";
import { isInAgentSandbox } from "../agents/sandbox.js";
import { workTreeName } from "../git/locate.js";
import type { Project } from "../git/project.js";
import { startJob } from "../state/jobs.js";
import { statePath } from "../state/layout.js";
import { isOn } from "../state/switches.js";
import { remove } from "../support/files.js";
import { DAY_MS } from "../support/time.js";
import { damagedJobFiles, dropJob, idleJobs, type OwedJob } from "./owed.js";

/** A job that has failed this often waits for `ccr doctor --fix`, and is dropped after a week. */
const MAX_ATTEMPTS = 3;
const KEPT_MS = 7 * DAY_MS;
/** Each process goes on with the jobs that are left over. */
const STARTED_AT_ONCE = 4;
/** For this long, a job or a commit is left to the process that began it. */
export const STARTING_MS = 10_000;

function startableJobs(project: Project): OwedJob[] {
  for (const file of damagedJobFiles(project)) {
    project.warn(`${file} was damaged, so a report may be missing. ccr report COMMIT writes one.`);
    remove(file);
  }
  const jobs = isOn(project.stateDir) ? idleJobs(project) : [];
  const failed = jobs.filter(({ attempts }) => attempts >= MAX_ATTEMPTS);
  for (const job of failed) if (Date.now() - job.owedAt > KEPT_MS) dropJob(project, job);
  return jobs.filter((job) => !failed.includes(job));
}

function start({ root, warn }: Project, jobs: readonly OwedJob[]): void {
  for (const { id } of jobs.slice(-STARTED_AT_ONCE)) startJob("job", [id], root, warn);
}

/** Starts this work tree's idle jobs, and those that another has left behind. */
export function startOwedJobs(project: Project): void {
  const isDue = ({ tree, owedAt, attempts }: OwedJob): boolean =>
    tree === workTreeName(project) || attempts > 0 || Date.now() - owedAt > STARTING_MS;
  const jobs = startableJobs(project).filter(isDue);
  // In the agent's sandbox a background process dies with the command. hooks/repair.sh runs outside, just after it.
  if (!isInAgentSandbox()) start(project, jobs);
  else if (jobs.length > 0) writeFileSync(statePath(project.stateDir, "jobs-waiting"), "");
}

/** For the agent's hooks, which run outside its sandbox: starts the idle jobs of every work tree. */
export function startAllJobs(project: Project): void {
  remove(statePath(project.stateDir, "jobs-waiting"));
  start(project, startableJobs(project));
}
