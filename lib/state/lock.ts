import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CcrError, codeOf } from "../support/errors.js";
import { ifPresent, listFolder, makePrivateFolder, readText, remove } from "../support/files.js";

const WAIT_MS = 15_000;
/** Covers an owner that hangs, or was stopped. */
const ABANDONED_MS = 5 * 60_000;
/** Covers an owner in another sandbox or container, which cannot be seen from here. */
const UNSEEN_OWNER_MS = 3000;

/** The fields of /proc/PID/stat that follow the program's name, which may hold brackets. Only Linux has this file. */
function processStatus(pid: number): { isZombie: boolean; startTick: number } {
  const fields = (readText(`/proc/${pid}/stat`) ?? "").replace(/^[^]*\) /, "").split(" ");
  return { isZombie: fields[0] === "Z", startTick: Number(fields[19] ?? 0) };
}

export function isRunning(pid: number): boolean {
  try {
    // In a container, often nothing reaps a killed orphan, which then still takes signals.
    return process.kill(pid, 0) && !processStatus(pid).isZombie;
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** A process id means something only in its namespace. This is 0 on a system that has none. */
function pidNamespace(): number {
  return Number(/\d+/.exec(ifPresent(() => fs.readlinkSync("/proc/self/ns/pid")) ?? "")?.[0] ?? 0);
}

/** For systems without /proc. It starts a process, so only a lock that has been held for a while is checked. */
function startedAfter(pid: number, timeMs: number): boolean {
  if (Date.now() - timeMs < 1000) return false;
  const env = { ...process.env, LC_ALL: "C" };
  return Date.parse(spawnSync("ps", ["-o", "lstart=", "-p", String(pid)], { env, encoding: "utf8" }).stdout) > timeMs;
}

/** `owner` is `<process id>-<when it took the lock>-<when it started>-<namespace>`. Release 0.2.0 gave the first two. */
function ownerState(owner: string): "running" | "unseen" | "gone" {
  const [pid = 0, since = 0, startTick = 0, namespace] = owner.split("-").map(Number);
  const age = Math.abs(Date.now() - since);
  if (!(pid > 0 && age < ABANDONED_MS)) return "gone";
  if (namespace !== pidNamespace())
    return age < UNSEEN_OWNER_MS && (namespace !== undefined || isRunning(pid)) ? "unseen" : "gone";
  // The id may have gone to another program since.
  const isSame = startTick > 0 ? processStatus(pid).startTick === startTick : !startedAfter(pid, since);
  return isSame && isRunning(pid) ? "running" : "gone";
}

/** Whether a process that is known to be running holds the lock. */
export function isLocked(path: string): boolean {
  return listFolder(path).some((owner) => ownerState(owner) === "running");
}

/**
 * A lock is a folder with one file in it, named for its owner. Renaming a folder succeeds only onto an empty or missing
 * one, so one process wins; and clearing a dead owner's file by name cannot take the lock from a live one. Libraries
 * that go by a lock's age alone would make the commit after a `kill -9` wait for it to expire.
 */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const draft = `${path}.${process.pid}.tmp`;
  const identity = `${processStatus(process.pid).startTick}-${pidNamespace()}`;
  const wait = { owner: "", since: Date.now(), rounds: 0 };
  let owner: string;
  for (;;) {
    owner = `${process.pid}-${Date.now()}-${identity}`;
    makePrivateFolder(draft);
    fs.writeFileSync(join(draft, owner), "");
    if (attempt(() => fs.renameSync(draft, path))) break;
    remove(draft);
    await untilFree(path, wait);
  }
  try {
    return await work();
  } finally {
    release(path, owner);
  }
}

/** False when the folder in question has an owner. Windows says EPERM where others say ENOTEMPTY or EEXIST. */
function attempt(step: () => void): boolean {
  try {
    step();
    return true;
  } catch (error) {
    if (["ENOTEMPTY", "EEXIST", "EPERM"].includes(codeOf(error) ?? "")) return false;
    throw error;
  }
}

function release(path: string, owner: string): void {
  remove(join(path, owner));
  attempt(() => ifPresent(() => fs.rmdirSync(path)));
}

/** Gives up only on one owner that keeps the lock, not on a queue that moves. Many waiters must leave it the CPU. */
async function untilFree(path: string, wait: { owner: string; since: number; rounds: number }): Promise<void> {
  for (;;) {
    const [owner] = listFolder(path);
    if (owner && owner !== wait.owner) Object.assign(wait, { owner, since: Date.now() });
    if (Date.now() - wait.since > WAIT_MS)
      throw new CcrError("LOCKED", `another ccr process holds ${path}. Try again shortly.`);
    if (!owner) return;
    if (ownerState(owner) === "gone") return release(path, owner);
    await sleep(5 + Math.random() * Math.min(20 + 5 * wait.rounds++, 150));
  }
}
