// Two switches, each a marker file in the project's state or the user's: `ccr off` stops everything, and
// `ccr reflect off` stops prompts from being kept.
import { appendFileSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, makePrivateFolder, readText, remove, writeIfMissing } from "../support/files.js";
import { splitLines } from "../support/text.js";
import { statePath, userStateFolder } from "./layout.js";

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
    writeIfMissing(marker, "");
  } else if (existsSync(marker)) {
    appendFileSync(join(stateDir, PAUSES), `${statSync(marker).mtimeMs} ${Date.now()}\n`);
    remove(marker);
  }
}

function wasPausedIn(folders: readonly string[]): (timeMs: number) => boolean {
  const lines = folders.flatMap((folder) => splitLines(readText(join(folder, PAUSES)) ?? ""));
  const ended = lines.map((line) => line.split(" ").map(Number));
  const markers = folders.flatMap((folder) => ifPresent(() => statSync(join(folder, MARKER))) ?? []);
  const pauses = [...ended, ...markers.map(({ mtimeMs }) => [mtimeMs, Infinity])];
  return (timeMs) => pauses.some(([from = 0, to = 0]) => from <= timeMs && timeMs <= to);
}

/** What was done while ccr was off must not be recorded afterwards either. */
export function wasOffAt(stateDir: string): (timeMs: number) => boolean {
  return wasPausedIn([stateDir, userStateFolder()]);
}

function captureSwitches(stateDir: string): string[] {
  return [stateDir, userStateFolder()].flatMap((folder) => [folder, statePath(folder, "reflect/")]);
}

export function isCaptureOn(stateDir: string): boolean {
  return !captureSwitches(stateDir).some((folder) => existsSync(join(folder, MARKER)));
}

export function wasCaptureOffAt(stateDir: string): (timeMs: number) => boolean {
  return wasPausedIn(captureSwitches(stateDir));
}
