import { sum } from "../support/collections.js";
import type { Warn } from "../support/errors.js";
import { formatCount, formatMiB, LIMITS } from "../support/limits.js";
import { pluralize } from "../support/text.js";
import { opaqueFile, type FileDiff } from "./files.js";

const FILE_LIMITS = `${formatMiB(LIMITS.fileBytes)} or ${formatCount(LIMITS.fileLines)} lines`;
export const SIZE_LIMITS_TEXT = `past ${FILE_LIMITS}, or the limit for one change`;

/** Warns about the `recorded` files that were too large to read. */
export function warnAboutLargeFiles(files: readonly FileDiff[], recorded: readonly string[], warn: Warn): void {
  const [first, ...others] = files.filter(({ path, opaque }) => opaque === "too-large" && recorded.includes(path));
  if (!first) return;
  const names = others.length > 0 ? `${first.path} and ${pluralize(others.length, "other file")}` : first.path;
  warn(`The lines of ${names} were not read: too large (${SIZE_LIMITS_TEXT}).`);
}

function changedLineCount({ blocks }: FileDiff): number {
  return sum(blocks, (block) => block.oldEnd - block.oldStart + block.newEnd - block.newStart);
}

/**
 * Drops the lines of the files that exceed the limits for one change. Files in `recorded` are kept first, then the
 * smallest, so that a vendored library or a data dump is what gets dropped.
 */
export function applyChangeLimits(files: readonly FileDiff[], recorded: readonly string[], warn: Warn): FileDiff[] {
  const preferred = new Set(recorded);
  const candidates = files
    .map((file) => ({ file, lines: changedLineCount(file), rank: preferred.has(file.path) ? 0 : 1 }))
    .filter(({ lines }) => lines > 0)
    .sort((a, b) => a.rank - b.rank || a.lines - b.lines);
  const skipped = new Set<FileDiff>();
  let [filesLeft, linesLeft]: [number, number] = [LIMITS.changedFiles, LIMITS.changedLines];
  for (const { file, lines } of candidates) {
    if (filesLeft > 0 && lines <= linesLeft) [filesLeft, linesLeft] = [filesLeft - 1, linesLeft - lines];
    else skipped.add(file);
  }
  if (skipped.size > 0) {
    const limits = `${formatCount(LIMITS.changedFiles)} files or ${formatCount(LIMITS.changedLines)} changed lines`;
    warn(`This change is past ${limits}, so the lines of ${formatCount(skipped.size)} of its files are left out.`);
  }
  return files.map((file) => (skipped.has(file) ? opaqueFile(file, "too-large") : file));
}
