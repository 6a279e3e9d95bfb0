import type { Change, ChangedFile } from "../../change/change.js";
import type { PullRequest } from "../../forge/types.js";
import type { Config } from "../../config/config.js";
import { sum, unique } from "../../support/collections.js";
import { pluralize } from "../../support/text.js";
import { isProse } from "../../diff/file-kinds.js";
import type { ReviewOptions } from "../review.js";
import { isOversized, selectFiles } from "../select.js";

export interface Skip {
  kind: "draft" | "closed" | "trivial" | "large";
  /** Completes "Skipped #12: …". */
  reason: string;
}

type Scope = Pick<ReviewOptions, "paths" | "exclude">;

const TRIVIAL_PROSE_LINES = 10;
/** Prose that steers an agent or a reviewer. */
const INSTRUCTIONS = /(^|\/)((CLAUDE(\.local)?|AGENTS|REVIEW|SKILL)\.md$|\.claude\/)/i;

const changedLines = ({ additions, deletions }: ChangedFile): number => additions + deletions;

/** Indentation counts, since it is syntax in some languages. So does a rename, which can break an import. */
function changesOnlyBlanks({ status, hunks }: ChangedFile): boolean {
  const side = (other: "added" | "removed"): string =>
    hunks
      .flatMap(({ lines }) => lines.filter(({ kind }) => kind !== other).map(({ text }) => text.trimEnd()))
      .filter(Boolean)
      .join("\n");
  return status === "modified" && side("added") === side("removed");
}

function triviality(files: readonly ChangedFile[]): string | null {
  const real = files.filter((file) => !changesOnlyBlanks(file));
  if (real.length === 0) return "it is trivial, as it changes only blank lines and line ends";
  const isDocs = real.every(({ path }) => isProse(path) && !INSTRUCTIONS.test(path));
  return isDocs && sum(real, changedLines) <= TRIVIAL_PROSE_LINES
    ? "it is trivial, as it changes only a few lines of prose"
    : null;
}

export function skipByState({ state, draft }: PullRequest): Skip | null {
  if (state !== "open") return { kind: "closed", reason: `it is ${state}` };
  return draft ? { kind: "draft", reason: "it is a draft" } : null;
}

/** Why reviewers would get no file at all. Null when they would get one. */
export function whyUnread(change: Pick<Change, "files">, { review }: Config, scope: Scope): string | null {
  const { files, skipped } = selectFiles(change.files, scope, review.maxFileDiffBytes);
  if (files.length > 0) return null;
  const reasons = unique(skipped.map(({ reason }) => reason)).join("; ");
  return reasons ? `it changes no file that a reviewer would read (${reasons})` : "it changes no file";
}

/** Only the files that would be reviewed count, so a lock file does not make a pull request large. */
export function skipByContent(change: Pick<Change, "files">, config: Config, scope: Scope): Skip | null {
  const { files, skipped } = selectFiles(change.files, scope, config.review.maxFileDiffBytes);
  const oversized = new Set(skipped.filter(isOversized).map(({ name }) => name));
  const lines = sum([...files, ...change.files.filter(({ path }) => oversized.has(path))], changedLines);
  const limit = config.forge.maxChangedLines;
  if (limit > 0 && lines > limit)
    return { kind: "large", reason: `it changes ${lines} lines, and the limit is ${limit}` };
  const reason = whyUnread(change, config, scope) ?? triviality(files);
  if (reason === null) return null;
  // What is too large to read may be the whole point of the pull request.
  if (oversized.size > 0)
    return { kind: "large", reason: `${pluralize(oversized.size, "file is", "files are")} too large to read` };
  return { kind: "trivial", reason };
}
