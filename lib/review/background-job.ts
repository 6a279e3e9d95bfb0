import { spawn } from "node:child_process";
import { closeSync, openSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { workTreeName, type ProjectLocation } from "../git/locate.js";
import { readCacheFile, writeCacheFile } from "../state/json-file.js";
import { statePath } from "../state/layout.js";
import { isRunning, withLock } from "../state/lock.js";
import { CcrError } from "../support/errors.js";
import { ifPresent, makePrivateFolder, modifiedAt, readText, remove, writeAtomic } from "../support/files.js";
import { hashId } from "../support/hash.js";
import { packagePath } from "../support/package-path.js";

// Runs a review in a detached process, because an agent ends a shell command that takes too long.

/** This variable tells a ccr process that it is a job, and names the job's folder. */
const JOB_VARIABLE = "CCR_REVIEW_JOB";
const HEARTBEAT_MS = 5000;
/** After this long with no heartbeat, the job's process id may be another program's. */
const HEARTBEAT_TIMEOUT_MS = 5 * 60_000;

export interface ReviewJob {
  state: "running" | "finished" | "interrupted";
  pid: number;
  args: unknown;
  status: number;
  stdout: string;
  stderr: string;
  progress: string;
}

function jobFolder(place: ProjectLocation): string {
  return join(statePath(place.stateDir, "review/jobs/"), hashId(workTreeName(place)));
}

/** Reads the work tree's latest job. */
export function readJob(place: ProjectLocation): ReviewJob | null {
  const file = (name: string): string => join(jobFolder(place), name);
  const { pid, args } = readCacheFile(file("job.json")) ?? {};
  if (typeof pid !== "number") return null;
  const lastHeartbeat = modifiedAt(file("job.json")) ?? 0;
  // This is checked before the status is read, since the job may end between the two.
  const isAlive = isRunning(pid) && Date.now() - lastHeartbeat < HEARTBEAT_TIMEOUT_MS;
  const status = readText(file("status"));
  const text = (name: string): string => readText(file(name)) ?? "";
  const output = { stdout: text("stdout"), stderr: text("stderr"), progress: text("progress") };
  const state = status !== null ? "finished" : isAlive ? "running" : "interrupted";
  return { state, pid, args, status: Number(status), ...output };
}

/** Starts `ccr ARGS`, unless a job with the same arguments is already running. */
export function startReviewJob(place: ProjectLocation, cwd: string, args: readonly string[]): Promise<void> {
  const folder = jobFolder(place);
  makePrivateFolder(folder);
  return withLock(`${folder}.lock`, () => {
    const current = readJob(place);
    if (current?.state === "running") {
      if (JSON.stringify(current.args) === JSON.stringify(args)) return;
      throw new CcrError("LOCKED", "Another review is running here. Use ccr review wait, or ccr review stop.");
    }
    remove(folder);
    makePrivateFolder(folder);
    const outputs = ["stdout", "stderr"].map((name) => openSync(join(folder, name), "w", 0o600));
    const child = spawn(process.execPath, [packagePath("bin/ccr"), ...args], {
      cwd,
      env: { ...process.env, [JOB_VARIABLE]: folder },
      stdio: ["ignore", ...outputs],
      detached: true,
      windowsHide: true,
    });
    child.unref();
    outputs.forEach(closeSync);
    writeCacheFile(join(folder, "job.json"), { pid: child.pid, args });
  });
}

/** If this process is a job, starts its heartbeat and returns a function that saves progress. Else returns null. */
export function enterJobIfAny(): ((line: string) => void) | null {
  const folder = process.env[JOB_VARIABLE];
  if (!folder) return null;
  // The project's checks may run ccr too, which must not take itself for the job.
  delete process.env[JOB_VARIABLE];
  const touch = (): void => utimesSync(join(folder, "job.json"), new Date(), new Date());
  setInterval(() => ifPresent(touch), HEARTBEAT_MS).unref();
  process.on("exit", (status) => ifPresent(() => writeAtomic(join(folder, "status"), String(status))));
  return (line) => ifPresent(() => writeAtomic(join(folder, "progress"), line));
}

/** Waits up to `ms` for the job to end, and returns its state then. */
export async function waitForJob(place: ProjectLocation, ms: number): Promise<ReviewJob | null> {
  for (const deadline = Date.now() + ms; ; await sleep(200)) {
    const job = readJob(place);
    if (job?.state !== "running" || Date.now() >= deadline) return job;
  }
}
