import { join } from "node:path";
import { readText, remove, writeAtomic } from "../../support/files.js";
import { isRunning } from "../../state/lock.js";
import { findListing } from "../store/registry.js";

// Each of the agent's turns starts a listener, after a reply and as it ends. The newest one is the one that counts.

const listenerFile = (folder: string): string => join(folder, "listener");
const listenerPid = (folder: string): number => Number(readText(listenerFile(folder)));

export function becomeListener(folder: string): void {
  writeAtomic(listenerFile(folder), `${process.pid}\n`, 0o600);
}

export function isListener(folder: string): boolean {
  return listenerPid(folder) === process.pid;
}

export function stopListening(folder: string): void {
  if (isListener(folder)) remove(listenerFile(folder));
}

export interface Presence {
  /** A comment would be heard at once. */
  listening: boolean;
  /** It would be heard sooner or later, since the review's window is running. */
  attached: boolean;
  /** The session that a resume would attach. Null for a review that only a terminal has started. */
  session: string | null;
}

export function presenceOf(id: string, folder: string): Presence {
  const runs = (pid: number | null): boolean => pid !== null && pid > 0 && isRunning(pid);
  const listing = findListing(id);
  const listening = runs(listenerPid(folder));
  return { listening, attached: listening || runs(listing?.pid ?? null), session: listing?.sessions.at(-1) ?? null };
}
