import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isOffEverywhere, isOn } from "../../events/switch.js";
import { startCommand } from "../../state/jobs.js";
import { CcrError, type Warn } from "../../support/errors.js";
import { writeAtomic } from "../../support/files.js";
import { isRunning } from "../../state/lock.js";
import { readCacheFile } from "../../state/cache-file.js";
import { stateDirOf } from "../store/log.js";
import type { Listing } from "../store/registry.js";

export const LOOPBACK = "127.0.0.1";
const START_MS = 20_000;
const LEAVE_MS = 5000;

/** It outlives the server, so that the next one has the same URL. */
export interface Address {
  port: number;
  secret: string;
  /** Null once the server has left. */
  pid: number | null;
}

const addressFile = (folder: string): string => join(folder, "server.json");

export function readAddress(folder: string): Address | null {
  const json = readCacheFile(addressFile(folder));
  if (typeof json?.port !== "number" || typeof json.secret !== "string") return null;
  return { port: json.port, secret: json.secret, pid: typeof json.pid === "number" ? json.pid : null };
}

export function saveAddress(folder: string, address: Address): void {
  writeAtomic(addressFile(folder), `${JSON.stringify({ v: 1, ...address })}\n`, 0o600);
}

export function urlOf({ port, secret }: Address): string {
  return `http://${LOOPBACK}:${port}/${secret}/`;
}

/** The system accepts a connection for a server that is busy, but not for one that was killed and not yet reaped. */
export async function runningServer(folder: string): Promise<Address | null> {
  const address = readAddress(folder);
  if (!address?.pid || !isRunning(address.pid)) return null;
  return new Promise((resolve) => {
    const socket = connect({ host: LOOPBACK, port: address.port, timeout: 1000 });
    const end = (result: Address | null): void => {
      socket.destroy();
      resolve(result);
    };
    socket.on("connect", () => end(address));
    for (const failure of ["error", "timeout"]) socket.on(failure, () => end(null));
  });
}

/** Waits a while for a server that has reason to leave. */
export async function serverLeft(folder: string): Promise<void> {
  const deadline = Date.now() + LEAVE_MS;
  while (Date.now() < deadline && (await runningServer(folder))) await sleep(25);
}

export function requireOn(stateDir: string): void {
  if (isOn(stateDir)) return;
  const command = isOffEverywhere() ? "ccr on --global" : "ccr on";
  throw new CcrError("CONFLICT", `ccr is off, so comments would not reach Claude. Run ${command}.`);
}

/** Starts an open review's server unless it is running, and waits until it is. */
export async function ensureServer({ id, folder }: Listing, warn: Warn): Promise<Address> {
  requireOn(stateDirOf(folder));
  const running = await runningServer(folder);
  if (running) return running;
  const before = readAddress(folder);
  startCommand(["live", "serve", id], folder, warn);
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await sleep(10)) {
    const address = await runningServer(folder);
    if (!address) continue;
    if (before && before.port !== address.port) warn(`Port ${before.port} is taken, so the review has a new URL.`);
    return address;
  }
  throw new CcrError("SERVER_FAILED", `The review's server did not start. Run ccr live serve ${id} to see why.`);
}
