import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CcrError, codeOf } from "../support/errors.js";
import { ifPresent, listFolder, makePrivateFolder, readText, remove } from "../support/files.js";

const WAIT_MS = 15_000;
/** Covers an owner whose process id has since gone to another program. */
const ABANDONED_MS = 5 * 60_000;

/** In a container, often nothing reaps a killed orphan, which then still takes signals. Only Linux has this file. */
function isZombie(pid: number): boolean {
  // <pid> (<name, which may hold brackets>) <state> …
  return /\) Z [^)]*$/.test(readText(`/proc/${pid}/stat`) ?? "");
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/**
 * A lock is a folder with one file in it, named for its owner. Renaming a folder succeeds only onto an empty or missing
 * one, so one process wins; and clearing a dead owner's file by name cannot take the lock from a live one. Libraries
 * that go by a lock's age alone would make the commit after a `kill -9` wait for it to expire.
 */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const draft = `${path}.${process.pid}.tmp`;
  const deadline = Date.now() + WAIT_MS;
  let owner: string;
  for (;;) {
    owner = `${process.pid}-${Date.now()}`;
    makePrivateFolder(draft);
    fs.writeFileSync(join(draft, owner), "");
    if (attempt(() => fs.renameSync(draft, path))) break;
    remove(draft);
    if (Date.now() > deadline) throw new CcrError("LOCKED", `another ccr process holds ${path}. Try again shortly.`);
    if (!clearAbandoned(path)) await sleep(5 + Math.random() * 20);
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

function clearAbandoned(path: string): boolean {
  const abandoned = listFolder(path).filter((owner) => {
    const [pid = 0, since = 0] = owner.split("-").map(Number);
    return !(pid > 0 && isRunning(pid) && Date.now() - since < ABANDONED_MS);
  });
  for (const owner of abandoned) release(path, owner);
  return abandoned.length > 0;
}
