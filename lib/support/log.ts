import { appendFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder, readText, remove } from "./files.js";
import { redact } from "./redact.js";
import { oneLine, splitLines } from "./text.js";
import { DAY_MS } from "./time.js";

const MAX_BYTES = 128 * 1024;

function logFile(stateDir: string): string {
  return join(stateDir, "log");
}

/** Keeps a hook's problem for `ccr doctor`. */
export function appendLog(stateDir: string, message: string): void {
  const path = logFile(stateDir);
  try {
    makePrivateFolder(stateDir);
    appendFileSync(path, `${new Date().toISOString()} ${oneLine(redact(message))}\n`);
    if (statSync(path).size > MAX_BYTES) renameSync(path, `${path}.1`);
  } catch {
    // The hook prints the message as well, and an unwritable folder is often what it is about.
  }
}

/** The last week's lines, oldest first. */
export function recentLog(stateDir: string): string[] {
  const since = new Date(Date.now() - 7 * DAY_MS).toISOString();
  return splitLines(readText(logFile(stateDir)) ?? "").filter((line) => line >= since);
}

export function clearLog(stateDir: string): void {
  remove(logFile(stateDir));
}
