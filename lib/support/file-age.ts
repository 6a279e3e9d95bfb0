import { statSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, listFolder, remove } from "./files.js";

/** When a file was last written, in milliseconds. Null when it is not there. */
export function modifiedAt(path: string): number | null {
  return ifPresent(() => statSync(path, { throwIfNoEntry: false }))?.mtimeMs ?? null;
}

/** False for a file that is not there. */
export function isOlderThan(path: string, ms: number): boolean {
  return Date.now() - (modifiedAt(path) ?? Infinity) > ms;
}

/** The paths in a folder whose names match, the newest first. */
export function newestIn(folder: string, names = /./): string[] {
  return listFolder(folder)
    .filter((name) => names.test(name))
    .map((name) => join(folder, name))
    .map((path) => ({ path, time: modifiedAt(path) ?? 0 }))
    .sort((a, b) => b.time - a.time)
    .map(({ path }) => path);
}

export function keepNewest(folder: string, amount: number, names?: RegExp): void {
  newestIn(folder, names).slice(amount).forEach(remove);
}
