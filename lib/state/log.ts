import { appendLines, makePrivateFolder, readText, remove } from "../support/files.js";
import { LIMITS } from "../support/limits.js";
import { redact } from "../support/redact.js";
import { oneLine, splitLines, truncate } from "../support/text.js";
import { DAY_MS } from "../support/time.js";
import { statePath } from "./layout.js";

/** Keeps a hook's problem for `ccr doctor`. */
export function appendLog(stateDir: string, message: string): void {
  const line = `${new Date().toISOString()} ${truncate(oneLine(redact(message)), LIMITS.lineChars)}`;
  try {
    makePrivateFolder(stateDir);
    appendLines(statePath(stateDir, "log"), [line], LIMITS.logBytes);
  } catch {
    // The hook prints the message as well, and an unwritable folder is often what it is about.
  }
}

/** The last week's lines, oldest first. */
export function recentLog(stateDir: string): string[] {
  const since = new Date(Date.now() - 7 * DAY_MS).toISOString();
  return splitLines(readText(statePath(stateDir, "log")) ?? "").filter((line) => line >= since);
}

export function clearLog(stateDir: string): void {
  remove(statePath(stateDir, "log"));
}
