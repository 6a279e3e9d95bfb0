import type { ChangedFile } from "../change/change.js";
import { CcrError } from "../support/errors.js";
import { globMatcher } from "../config/path-rules.js";
import { diffBytes } from "./diff-text.js";
import { isBuilt, isVendored } from "../diff/file-kinds.js";
import { REVIEW_LIMITS } from "./limits.js";
import type { ReviewOptions, Skipped } from "./review.js";

export interface Selection {
  files: ChangedFile[];
  skipped: Skipped[];
}

const OVERSIZED = "too large";

/** Unlike a binary or a generated file, it may well be code that somebody should have read. */
export function isOversized({ reason }: Skipped): boolean {
  return reason.startsWith(OVERSIZED);
}

function unfitness(file: ChangedFile, maxBytes: number): string | null {
  if (file.excluded) return "sensitive";
  if (file.binary) return "binary";
  if (file.generated || isBuilt(file.path)) return "generated";
  if (isVendored(file.path)) return "vendored";
  if (file.notice?.startsWith("Too large")) return `${OVERSIZED} to read`;
  if (file.notice?.startsWith("Submodule")) return "a submodule";
  if (maxBytes > 0 && diffBytes(file) > maxBytes) return `${OVERSIZED}: its diff is over maxFileDiffBytes, ${maxBytes}`;
  return null;
}

export function selectFiles(
  changed: readonly ChangedFile[],
  { paths = [], exclude = [] }: Pick<ReviewOptions, "paths" | "exclude">,
  maxBytes: number,
): Selection {
  const [isWanted, isExcluded] = [globMatcher(paths), globMatcher(exclude)];
  const selection: Selection = { files: [], skipped: [] };
  for (const file of changed) {
    const isOutside = paths.length > 0 && !isWanted(file.path);
    const unasked = isOutside ? "outside the given paths" : isExcluded(file.path) ? "left out by --exclude" : null;
    const reason = unasked ?? unfitness(file, maxBytes);
    if (reason) selection.skipped.push({ name: file.path, reason });
    else selection.files.push(file);
  }
  return selection;
}

/** Runs of files that each fit one prompt. They keep their order, so a folder tends to stay together. */
export function promptfuls(files: readonly ChangedFile[]): ChangedFile[][] {
  const parts: ChangedFile[][] = [];
  let room = 0;
  for (const file of files) {
    const bytes = diffBytes(file);
    if (bytes > room) {
      parts.push([]);
      room = REVIEW_LIMITS.partBytes;
    }
    parts.at(-1)?.push(file);
    room -= bytes;
  }
  return parts;
}

/** The same for a whole review, which is refused if it takes too many. */
export function partsOf(files: readonly ChangedFile[]): ChangedFile[][] {
  const parts = promptfuls(files);
  if (parts.length <= REVIEW_LIMITS.parts) return parts;
  const most = `${REVIEW_LIMITS.parts} parts of ${REVIEW_LIMITS.partBytes / 1000} kB`;
  throw new CcrError("TOO_LARGE", `The diff is too large for one review (${most}). Narrow it with paths or --exclude.`);
}
