import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder, remove } from "../support/files.js";
import { userStateFolder } from "../support/paths.js";

/** Every hook looks for this file each time it runs, so the switch also holds for a session under way. */
const MARKER = "off";

export function isOffEverywhere(): boolean {
  return existsSync(join(userStateFolder(), MARKER));
}

export function isOn(stateDir: string): boolean {
  return !existsSync(join(stateDir, MARKER)) && !isOffEverywhere();
}

export function setSwitch(stateDir: string, on: boolean): void {
  if (on) return remove(join(stateDir, MARKER));
  makePrivateFolder(stateDir);
  writeFileSync(join(stateDir, MARKER), "");
}
