import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { CcrError, describeFileError } from "../../support/errors.js";
import { folderAndParents, realPath } from "../../support/file-paths.js";
import { canAccess, ifPresent, writeAtomic } from "../../support/files.js";
import { formatMiB } from "../../support/limits.js";
import { REFLECT_LIMITS } from "../limits.js";

/** A user's file that ccr may rewrite. A byte order mark stays in `text`, so it is written back. */
export interface TextFile {
  path: string;
  exists: boolean;
  text: string;
}

const MAX_LINKS = 40;
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Returns the file that a write to `path` changes. Unlike `realPath`, it also follows a dangling link. */
export function resolveLinks(path: string, links = 0): string {
  const real = realPath(path);
  if (!ifPresent(() => fs.lstatSync(real))?.isSymbolicLink()) return real;
  if (links >= MAX_LINKS) throw new CcrError("BAD_FILE", `${path} is a link that leads back to itself.`);
  return resolveLinks(resolve(dirname(real), fs.readlinkSync(real)), links + 1);
}

/** Refuses a file that is not UTF-8, since writing it back would change bytes that ccr did not edit. */
export function readTextFile(path: string): TextFile {
  const stats = ifPresent(() => fs.statSync(path));
  if (!stats) return { path, exists: false, text: "" };
  if (!stats.isFile()) throw new CcrError("BAD_FILE", `${path} is not a file.`);
  if (stats.size > REFLECT_LIMITS.memoryFileBytes) {
    throw new CcrError("TOO_LARGE", `${path} is larger than ${formatMiB(REFLECT_LIMITS.memoryFileBytes)}.`);
  }
  const bytes = fs.readFileSync(path);
  try {
    const text = UTF8.decode(bytes);
    if (!text.includes("\0")) return { path, exists: true, text };
  } catch {
    // The decoder's own message names neither the file nor the fix.
  }
  throw new CcrError("BAD_FILE", `${path} is not UTF-8 text, so ccr left it unchanged. Save it as UTF-8.`);
}

export function checkWritable(file: TextFile): void {
  // A rename needs only a writable folder, so it would replace a read-only file without this check.
  const nearest = folderAndParents(file.path).find(fs.existsSync) ?? file.path;
  if (!canAccess(nearest, "write")) throw new CcrError("UNWRITABLE", `${nearest} is read-only.`);
}

/** Keeps the file's mode and hard links. Returns the outermost folder that it created, if any. */
export function writeTextFile(file: TextFile, text: string): string | null {
  try {
    const stats = ifPresent(() => fs.statSync(file.path));
    const createdFolder = fs.mkdirSync(dirname(file.path), { recursive: true });
    if (stats && stats.nlink > 1) fs.writeFileSync(file.path, text);
    else writeAtomic(file.path, text, stats?.mode);
    if (stats && fs.statSync(file.path).mode !== stats.mode) fs.chmodSync(file.path, stats.mode);
    return createdFolder ?? null;
  } catch (error) {
    throw new CcrError("UNWRITABLE", `Cannot write ${file.path}: ${describeFileError(error)}.`);
  }
}
