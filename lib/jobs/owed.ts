// Work that is left to the background. A job is a file that stays until the job has ended, so the next run of ccr
// takes up one that died, or was never started. cli/hooks/job.ts runs them. Each must be harmless to repeat.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { workTreeName, type ProjectLocation } from "../git/locate.js";
import { readCacheFile, writeCacheFile } from "../state/json-file.js";
import { statePath } from "../state/layout.js";
import { isLocked, withLock } from "../state/lock.js";
import { listFolder, remove } from "../support/files.js";

export type JobName = "report" | "render" | "narrate" | "distill";

export interface OwedJob {
  id: string;
  name: JobName;
  /** The first is what it is about: a commit, or `session:ID`. */
  args: string[];
  /** The work tree that it is for. */
  tree: string;
  owedAt: number;
  attempts: number;
}

function fileOf({ stateDir }: ProjectLocation, id: string): string {
  return statePath(stateDir, "jobs/*.json", id);
}

function lockOf({ stateDir }: ProjectLocation, id: string): string {
  return statePath(stateDir, "jobs/*.lock", id);
}

export function saveJob(place: ProjectLocation, { id, ...fields }: OwedJob): void {
  writeCacheFile(fileOf(place, id), fields);
}

/** Records a job. `startOwedJobs` starts it. */
export function oweJob(place: ProjectLocation, name: JobName, ...args: string[]): void {
  const owedAt = Date.now();
  const id = `${owedAt}-${process.hrtime.bigint()}`;
  saveJob(place, { id, name, args, tree: workTreeName(place), owedAt, attempts: 0 });
}

export function readJob(place: ProjectLocation, id: string): OwedJob | null {
  const fields = readCacheFile(fileOf(place, id));
  return fields && Array.isArray(fields.args) ? ({ ...fields, id } as unknown as OwedJob) : null;
}

function jobIds({ stateDir }: ProjectLocation): string[] {
  const folder = statePath(stateDir, "jobs/");
  const files = existsSync(folder) ? listFolder(folder).filter((file) => file.endsWith(".json")) : [];
  return files.sort().map((file) => basename(file, ".json"));
}

/** The jobs of all work trees, oldest first. */
export function owedJobs(place: ProjectLocation): OwedJob[] {
  return jobIds(place).flatMap((id) => readJob(place, id) ?? []);
}

export function damagedJobFiles(place: ProjectLocation): string[] {
  return jobIds(place)
    .filter((id) => !readJob(place, id))
    .map((id) => fileOf(place, id))
    .filter(existsSync);
}

/** The jobs that no process is working on. */
export function idleJobs(place: ProjectLocation): OwedJob[] {
  return owedJobs(place).filter(({ id }) => !isLocked(lockOf(place, id)));
}

export function dropJob(place: ProjectLocation, { id }: OwedJob): void {
  remove(fileOf(place, id));
}

/** Runs a job, unless another process does or has. If `work` throws, or the process dies, the job stays owed. */
export async function runJob(place: ProjectLocation, id: string, work: (job: OwedJob) => Promise<void>): Promise<void> {
  if (isLocked(lockOf(place, id))) return;
  await withLock(lockOf(place, id), async () => {
    const job = readJob(place, id);
    if (!job) return;
    saveJob(place, { ...job, attempts: job.attempts + 1 });
    await work(job);
    dropJob(place, job);
  });
}
