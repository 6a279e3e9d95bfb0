import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CcrError, codeOf } from "./errors.js";
import { realPath } from "./file-paths.js";
import { checkJson, type JsonSyntax } from "./json.js";
import { formatMiB, LIMITS } from "./limits.js";
import { decodeText } from "./text.js";

/** The result of `read`, or null when the path is not there. */
export function ifPresent<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP"].includes(codeOf(error) ?? "")) return null;
    throw error;
  }
}

/** Avoids creating an Error for a missing file, which is slow. A hook checks dozens of missing files. */
function statOf(path: string, stat = fs.statSync): fs.Stats | null {
  return ifPresent(() => stat(path, { throwIfNoEntry: false })) ?? null;
}

export function readText(path: string): string | null {
  return statOf(path) && ifPresent(() => fs.readFileSync(path, "utf8"));
}

/** At most `length` bytes, from `start`. A negative `start` counts from the end. */
export function readByteRange(path: string, start: number, length = Infinity): { bytes: Buffer; size: number } {
  const file = fs.openSync(path, "r");
  try {
    const { size } = fs.fstatSync(file);
    const from = start < 0 ? Math.max(size + start, 0) : Math.min(start, size);
    const bytes = Buffer.allocUnsafe(Math.min(length, size - from));
    return { bytes: bytes.subarray(0, fs.readSync(file, bytes, 0, bytes.length, from)), size };
  } finally {
    fs.closeSync(file);
  }
}

export function listFolder(path: string): string[] {
  return ifPresent(() => fs.readdirSync(path)) ?? [];
}

export function remove(path: string): void {
  const stats = statOf(path, fs.lstatSync);
  if (stats)
    ifPresent(() => (stats.isFile() ? fs.unlinkSync(path) : fs.rmSync(path, { recursive: true, force: true })));
}

export function makePrivateFolder(path: string): void {
  fs.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Runs `work` with a new private temporary folder, and removes the folder afterwards. */
export function withTempFolder<T>(work: (folder: string) => T): T {
  const folder = fs.mkdtempSync(join(tmpdir(), "ccr-scratch-"));
  try {
    return work(folder);
  } finally {
    remove(folder);
  }
}

/**
 * Writes through a temporary file, so that a reader never sees partial content. A symlink at `path` is replaced, not
 * followed. The write is abandoned if `isWanted` returns false just before the rename.
 */
export function writeAtomic(
  path: string,
  content: string | Buffer,
  mode?: number,
  isWanted = (): boolean => true,
): void {
  const tempFile = `${path}.${process.pid}.tmp`;
  try {
    remove(tempFile);
    fs.writeFileSync(tempFile, content, { mode, flag: "wx" });
    if (isWanted()) fs.renameSync(tempFile, path);
    else remove(tempFile);
  } catch (error) {
    remove(tempFile);
    throw error;
  }
}

/** Like `writeAtomic`, for a user's file: it follows a symlink and keeps the file's mode. */
export function replaceUserFile(path: string, content: string | Buffer): void {
  writeAtomic(realPath(path), content, statOf(path)?.mode);
}

/** Adds whole lines to a private file. Once it is larger than `maxBytes`, only its newer half is kept. */
export function appendLines(path: string, lines: readonly string[], maxBytes: number): void {
  const file = fs.openSync(path, "a+", 0o600);
  try {
    const { size } = fs.fstatSync(file);
    // A full disk may have truncated the last line. A newline keeps it from corrupting the next one.
    const last = Buffer.from("\n");
    if (size > 0) fs.readSync(file, last, 0, 1, size - 1);
    fs.appendFileSync(file, `${last.toString() === "\n" ? "" : "\n"}${lines.join("\n")}\n`);
  } finally {
    fs.closeSync(file);
  }
  if (fs.statSync(path).size <= maxBytes) return;
  const bytes = fs.readFileSync(path);
  writeAtomic(path, bytes.subarray(bytes.indexOf("\n", bytes.length - Math.floor(maxBytes / 2)) + 1), 0o600);
}

/** Reads a file that a person may have saved, in any usual encoding. Null when it is missing. */
export function readUserText(path: string, maxBytes: number = LIMITS.jsonBytes): string | null {
  const stats = statOf(path);
  if (!stats) return null;
  if (!stats.isFile()) throw new CcrError("BAD_FILE", `${path} is not a file`);
  if (stats.size > maxBytes) throw new CcrError("TOO_LARGE", `${path} is larger than ${formatMiB(maxBytes)}`);
  const text = decodeText(fs.readFileSync(path));
  if (text.includes("\0")) throw new CcrError("BAD_FILE", `${path} is not text; save it as UTF-8`);
  return text;
}

/** Undefined when the file is missing or blank. */
export function readJson(path: string, maxBytes?: number, syntax: JsonSyntax = "strict"): unknown {
  const text = readUserText(path, maxBytes)?.trimEnd();
  if (!text) return undefined;
  const { value, fault } = checkJson(text, syntax);
  if (fault) throw new CcrError("BAD_FILE", `${path} ${fault}`);
  return value;
}

export function removeIfEmpty(folder: string): void {
  if (listFolder(folder).length === 0) ifPresent(() => fs.rmdirSync(folder));
}

const ACCESS_MODES = { read: fs.constants.R_OK, write: fs.constants.W_OK, run: fs.constants.X_OK };

export function canAccess(path: string, mode: keyof typeof ACCESS_MODES): boolean {
  try {
    fs.accessSync(path, ACCESS_MODES[mode]);
    return true;
  } catch {
    return false;
  }
}

/** Creates a file. Returns false, and writes nothing, if it already exists. */
export function writeIfMissing(path: string, content: string): boolean {
  try {
    fs.writeFileSync(path, content, { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    // On a full disk the file is created empty, and would later be mistaken for a complete one.
    if (["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(error) ?? "")) remove(path);
    throw error;
  }
}

/** When a file was last written, in milliseconds. Null when it is not there. */
export function modifiedAt(path: string): number | null {
  return statOf(path)?.mtimeMs ?? null;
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
