import { renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CcrError, codeOf, type Warn } from "../support/errors.js";
import { listFolder, makePrivateFolder, readJson, readText, remove, writeAtomic } from "../support/files.js";
import { LIMITS } from "../support/limits.js";
import { isRecord, parseJson } from "../support/schema.js";
import { formatLocalTimestamp } from "../support/time.js";

const VERSION = 1;

/** Gives a damaged file another name beside itself, and returns that name. The oldest such copies go. */
export function setAside(path: string): string {
  const kept = `${path}.damaged-${formatLocalTimestamp(new Date())}-${process.pid}`;
  const older = listFolder(dirname(path)).filter((name) => name.startsWith(`${basename(path)}.damaged-`));
  renameSync(path, kept);
  for (const name of older.sort().slice(0, 1 - LIMITS.damagedCopies)) remove(join(dirname(path), name));
  return kept;
}

/** One JSON file that only ccr writes. Callers hold the state folder's lock. Fields that it does not know are kept. */
export class StateFile<T extends object> {
  readonly data: T;
  private saved: string;

  constructor(
    private readonly path: string,
    private readonly empty: T,
    warn: Warn,
  ) {
    // The first call of structuredClone would cost a hook a millisecond.
    this.data = { ...(JSON.parse(JSON.stringify(empty)) as T), ...this.read(warn) };
    this.saved = JSON.stringify(this.data);
  }

  /** Writes only what changed. An empty state is no file, which is how the sh hooks know without reading it. */
  save(): void {
    const text = JSON.stringify(this.data);
    if (text === this.saved) return;
    if (text === JSON.stringify(this.empty)) remove(this.path);
    else writeAtomic(this.path, `{"v":${VERSION},${text.slice(1)}\n`, 0o600);
    this.saved = text;
  }

  private read(warn: Warn): Partial<T> {
    try {
      const stored = readJson(this.path, Infinity);
      // ccr writes no blank file, so one that is there has lost its content.
      if (stored === undefined && readText(this.path)?.trim() !== "") return {};
      const { v, ...fields } = Object(stored) as Record<string, unknown>;
      if (typeof v === "number" && v > VERSION) {
        throw new CcrError("USAGE", `${this.path} was written by a newer ccr. Upgrade ccr to go on recording.`);
      }
      const shape = (value: unknown): string => Object.prototype.toString.call(value);
      const fits = Object.entries(this.empty).every(([key, blank]) => shape(fields[key] ?? blank) === shape(blank));
      if (v === VERSION && fits) return fields as Partial<T>;
    } catch (error) {
      if (codeOf(error) !== "BAD_FILE") throw error;
    }
    warn(`${this.path} was damaged. It is kept as ${setAside(this.path)}.`);
    return {};
  }
}

/** A small JSON file that is written whole, with no lock. Unlike a StateFile, a damaged one is not kept. */
export function writeCacheFile(path: string, fields: object): void {
  makePrivateFolder(dirname(path));
  writeAtomic(path, `${JSON.stringify({ v: VERSION, ...fields })}\n`, 0o600);
}

/** Null for a file that is missing, damaged or of another version. */
export function readCacheFile(path: string): Record<string, unknown> | null {
  const stored = parseJson(readText(path) ?? "");
  return isRecord(stored) && stored.v === VERSION ? stored : null;
}
