import { appendFileSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder, readText, remove, writeNew } from "../support/files.js";
import { userStateFolder } from "../support/paths.js";
import { splitLines } from "../support/text.js";

/** Every hook looks for this file each time it runs, so the switch also holds for a session under way. */
const MARKER = "off";
/** A line for each time that it was off: from and to, in milliseconds. */
const PAUSES = "pauses";

export function isOffEverywhere(): boolean {
  return existsSync(join(userStateFolder(), MARKER));
}

export function isOn(stateDir: string): boolean {
  return !existsSync(join(stateDir, MARKER)) && !isOffEverywhere();
}

export function setSwitch(stateDir: string, on: boolean): void {
  const marker = join(stateDir, MARKER);
  if (!on) {
    makePrivateFolder(stateDir);
    writeNew(marker, "");
  } else if (existsSync(marker)) {
    appendFileSync(join(stateDir, PAUSES), `${statSync(marker).mtimeMs} ${Date.now()}\n`);
    remove(marker);
  }
}

/** What was done while ccr was off must not be recorded afterwards either. */
export function wasOffAt(stateDir: string): (timeMs: number) => boolean {
  const lines = [stateDir, userStateFolder()].flatMap((folder) => splitLines(readText(join(folder, PAUSES)) ?? ""));
  const pauses = lines.map((line) => line.split(" ").map(Number));
  return (timeMs) => pauses.some(([from = 0, to = 0]) => from <= timeMs && timeMs <= to);
}
