// What `ccr doctor` needs to know about work that was left to the background, and about the record's own files.
import { setTimeout as sleep } from "node:timers/promises";
import { shortId } from "../git/commits.js";
import type { Project } from "../git/project.js";
import { damagedJobFiles, idleJobs, owedJobs, saveJob } from "../jobs/owed.js";
import { startAllJobs, STARTING_MS } from "../jobs/start.js";
import { statePath } from "../state/layout.js";
import { isOn } from "../state/switches.js";
import { readText } from "../support/files.js";
import { isRecord, parseJson } from "../support/schema.js";
import { pluralize } from "../support/text.js";

const RETRY_DEADLINE_MS = 30_000;

/** Describes the jobs that no process works on. `hasDied` is false if all may be just about to start. */
export function unfinishedJobs(project: Project): { detail: string; hasDied: boolean } | null {
  const jobs = idleJobs(project);
  const [first] = jobs;
  if (!first) return null;
  const subject = first.args[0]?.startsWith("session:") ? "a session" : shortId(first.args[0] ?? "");
  const what = `the ${{ report: "report", render: "report", narrate: "story", distill: "distilled reasons" }[first.name]} of ${subject}`;
  const more = jobs.length > 1 ? `, and ${pluralize(jobs.length - 1, "more job")}` : "";
  const hasDied = jobs.some(({ attempts, owedAt }) => attempts > 0 || Date.now() - owedAt > STARTING_MS);
  return { detail: `${hasDied ? "not finished, and not running" : "not started yet"}: ${what}${more}`, hasDied };
}

/** Starts them again, however often they have failed, and waits until each has been tried. */
export async function retryJobs(project: Project): Promise<void> {
  for (const job of idleJobs(project)) saveJob(project, { ...job, attempts: 0 });
  startAllJobs(project);
  const isBusy = (): boolean =>
    owedJobs(project).length > idleJobs(project).filter(({ attempts }) => attempts > 0).length;
  for (const deadline = Date.now() + RETRY_DEADLINE_MS; isOn(project.stateDir) && isBusy() && Date.now() < deadline;)
    await sleep(50);
}

/** The record's files that are empty or no JSON. The next sync sets them aside. */
export function damagedStateFiles(project: Project): string[] {
  const record = (["entries.json", "history.json", "stories.json", "sessions.json"] as const)
    .map((name) => statePath(project.stateDir, name))
    .filter((path) => readText(path) !== null && !isRecord(parseJson(readText(path) ?? "{}")));
  return [...record, ...damagedJobFiles(project)];
}
