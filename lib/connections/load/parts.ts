import type { FileDiff } from "../../diff/files.js";
import { groupBy, sum } from "../../support/collections.js";
import type { Warn } from "../../support/errors.js";
import { languageOf } from "../languages/index.js";
import { whyNotParsed } from "../parse/parser.js";

/** Parsed code takes over a hundred times the memory of its text, so no more than this is held at once. */
const PART_CHARS = 1_500_000;
const MAX_PARTS = 8;
/** With this few files, the rest of a report needs so little memory that more code can be held. */
const FEW_FILES = 500;
const FEW_FILES_PART_CHARS = 3_500_000;

/** The characters to parse on a file's larger side. */
function sizeOf({ path, oldLines, newLines }: FileDiff): number {
  if (!languageOf(path)) return 0;
  const [before, after] = [`${oldLines.join("\n")}\n`, `${newLines.join("\n")}\n`];
  const text = before.length > after.length ? before : after;
  return whyNotParsed(text) ? 0 : text.length;
}

/** Splits a large change into parts that are analysed one by one. Files are in path order, so a folder stays together. */
export function splitIntoParts(
  files: readonly FileDiff[],
  warn: Warn,
  partChars = files.length <= FEW_FILES ? FEW_FILES_PART_CHARS : PART_CHARS,
): FileDiff[][] {
  const sizes = new Map(files.map((file) => [file, sizeOf(file)]));
  const total = sum(sizes.values(), (size) => size);
  const count = Math.ceil(total / partChars);
  if (count < 2) return [[...files]];

  const evenChars = count > MAX_PARTS ? partChars : total / count;
  let before = 0;
  const numberOf = (file: FileDiff): number => {
    const start = before;
    before += sizes.get(file) ?? 0;
    return Math.min(Math.floor(start / evenChars), count - 1);
  };
  const parts = [...groupBy(files, numberOf).values()];
  const kept = parts.slice(0, MAX_PARTS);
  const starts = kept.slice(1).map(([first]) => first.path);
  if (starts.length > 0)
    warn(`The change is so large that it was cut before ${starts.join(", ")}. Connections across a cut are missing`);
  const [unparsed] = parts[MAX_PARTS] ?? [];
  const reason = "the change is too large, as for every file after it";
  if (unparsed) warn(`${unparsed.path} was not parsed (${reason}), so its connections may be missing`);
  return kept;
}
