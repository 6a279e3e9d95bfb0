import { spawn } from "node:child_process";
import { closeSync, openSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { workTreeName, type ProjectLocation } from "../git/locate.js";
import { modifiedAt } from "../support/age.js";
import { CcrError } from "../support/errors.js";
import { ifPresent, makePrivateFolder, readText, remove, writeAtomic } from "../support/files.js";
import { idOf } from "../support/hash.js";
import { isRunning, withLock } from "../state/lock.js";
import { packagePath } from "../support/paths.js";
import { readCacheFile, writeCacheFile } from "../state/cache-file.js";
import { reviewState } from "./store.js";

// A review that runs apart from the command that asked for it, since Claude Code ends a long Bash call.

/** Tells a ccr process that it is a job, and where its files are. */
const JOB_VARIABLE = "CCR_REVIEW_JOB";
const HEARTBEAT_MS = 5000;
/** After this long with no heartbeat, the job's process id may be another program's. */
const SILENT_MS = 5 * 60_000;

export interface Job {
  state: "running" | "finished" | "interrupted";
  pid: number;
  args: unknown;
  status: number;
  stdout: string;
  stderr: string;
  progress: string;
}

function folderOf(place: ProjectLocation): string {
  return reviewState(place, "jobs", idOf(workTreeName(place)));
}

/** The work tree's latest job. */
export function readJob(place: ProjectLocation): Job | null {
  const file = (name: string): string => join(folderOf(place), name);
  const { pid, args } = readCacheFile(file("job.json")) ?? {};
  if (typeof pid !== "number") return null;
  const beat = modifiedAt(file("job.json")) ?? 0;
  // Asked before the status is read, since the job may end between the two.
  const isAlive = isRunning(pid) && Date.now() - beat < SILENT_MS;
  const status = readText(file("status"));
  const [stdout = "", stderr = "", progress = ""] = ["stdout", "stderr", "progress"].map(
    (name) => readText(file(name)) ?? "",
  );
  const state = status !== null ? "finished" : isAlive ? "running" : "interrupted";
  return { state, pid, args, status: Number(status), stdout, stderr, progress };
}

/** Starts `ccr ARGS`, unless that very job is running already. */
export function startReviewJob(place: ProjectLocation, cwd: string, args: readonly string[]): Promise<void> {
  const folder = folderOf(place);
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

/** In a job's own process, it keeps the job's files up, and returns where progress goes. Elsewhere it returns null. */
export function attendJob(): ((line: string) => void) | null {
  const folder = process.env[JOB_VARIABLE];
  if (!folder) return null;
  // The project's checks may run ccr too.
  delete process.env[JOB_VARIABLE];
  setInterval(
    () => ifPresent(() => utimesSync(join(folder, "job.json"), new Date(), new Date())),
    HEARTBEAT_MS,
  ).unref();
  process.on("exit", (status) => ifPresent(() => writeAtomic(join(folder, "status"), String(status))));
  return (line) => ifPresent(() => writeAtomic(join(folder, "progress"), line));
}

/** The job once it has ended, or as it is after `ms`. */
export async function awaitJob(place: ProjectLocation, ms: number): Promise<Job | null> {
  for (const deadline = Date.now() + ms; ; await sleep(200)) {
    const job = readJob(place);
    if (job?.state !== "running" || Date.now() >= deadline) return job;
  }
}
