// Small private JSON files that can be made again. What must not be lost goes in a StateFile instead.
import { dirname } from "node:path";
import { makePrivateFolder, readText, writeAtomic } from "../support/files.js";
import { isRecord, parseJson } from "../support/schema.js";

const VERSION = 1;

export function writeCacheFile(path: string, fields: object): void {
  makePrivateFolder(dirname(path));
  writeAtomic(path, `${JSON.stringify({ v: VERSION, ...fields })}\n`, 0o600);
}

/** Null for a file that is missing, damaged or of another version. */
export function readCacheFile(path: string): Record<string, unknown> | null {
  const stored = parseJson(readText(path) ?? "");
  return isRecord(stored) && stored.v === VERSION ? stored : null;
}
