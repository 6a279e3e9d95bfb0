import { statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { createColors } from "picocolors";
import { isTracked } from "../../../lib/git/ignore.js";
import { locate } from "../../../lib/git/locate.js";
import type { Project } from "../../../lib/git/project.js";
import { writeReviewPage } from "../../../lib/review/output/folder.js";
import { reviewMarkdown } from "../../../lib/review/output/markdown.js";
import { isBlankOrReview } from "../../../lib/review/output/recognise.js";
import { reviewSarif } from "../../../lib/review/output/sarif.js";
import { reviewLines } from "../../../lib/review/output/terminal.js";
import type { Saved } from "../../../lib/review/saved.js";
import { causeOf, CcrError } from "../../../lib/support/errors.js";
import { pathBelow, realPath } from "../../../lib/support/file-paths.js";
import { ifPresent, readText } from "../../../lib/support/files.js";
import { printableJson, escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import type { Flags, Format } from "./flags.js";

const ENDINGS: Record<string, Format> = {
  ".md": "markdown",
  ".html": "html",
  ".sarif": "sarif",
  ".json": "json",
  ".txt": "text",
};

async function rendered({ review, files }: Saved, format: Format): Promise<string> {
  if (format === "html") return (await import("../../../lib/review/output/html.js")).reviewHtml(review, files);
  if (format === "markdown") return reviewMarkdown(review);
  if (format === "text") return `${reviewLines(review, createColors(false)).join("\n")}\n`;
  return `${printableJson(format === "sarif" ? reviewSarif(review) : review, 2)}\n`;
}

/** The format of `--out`, or else of stdout. */
function formatOf({ format, out, json }: Flags): Format {
  if (out === undefined && json && format && format !== "json")
    throw new CcrError("USAGE", `--json and --format ${format} cannot share stdout. Add --out FILE.`);
  if (out === undefined) return format ?? "text";
  const chosen = format ?? (/\.sarif\.json$/i.test(out) ? "sarif" : ENDINGS[extname(out).toLowerCase()]);
  if (chosen) return chosen;
  throw new CcrError("USAGE", `End the file's name in one of ${Object.keys(ENDINGS).join(", ")}, or add --format.`);
}

/** A review is no source file, so a tracked one in its place is a slip, and so is any other but an earlier review. */
function outPath({ out }: Flags, { cwd }: Context): string | null {
  if (out === undefined) return null;
  const path = resolve(cwd, out);
  const { root, repo } = locate(cwd);
  const inProject = pathBelow(root, realPath(path));
  if (repo && inProject !== null && isTracked(repo, inProject))
    throw new CcrError("USAGE", `${out} is tracked by git, so ccr does not overwrite it. Choose another name.`);
  if (ifPresent(() => statSync(path).isFile()) && !isBlankOrReview(readText(path) ?? ""))
    throw new CcrError("USAGE", `${out} is not an earlier review, so ccr does not overwrite it. Choose another name.`);
  return path;
}

/** For before a review, so that a mistake costs no tokens. */
export function checkOutput(flags: Flags, context: Context): void {
  formatOf(flags);
  outPath(flags, context);
}

/** Returns the path that `--out` names, if any. */
export async function writeOut(saved: Saved, flags: Flags, context: Context): Promise<string | null> {
  const path = outPath(flags, context);
  if (path === null) return null;
  (await import("../../../lib/report/write.js")).saveOutput(path, await rendered(saved, formatOf(flags)));
  return path;
}

/** Returns its path, or null if there is none. */
export async function writePage(project: Project, saved: Saved): Promise<string | null> {
  if (saved.review.files.length === 0) return null;
  try {
    return writeReviewPage(project, saved.review, await rendered(saved, "html"));
  } catch (error) {
    project.warn(`The review's page could not be written: ${causeOf(error)}.`);
    return null;
  }
}

/** `more` adds fields to the JSON document, and lines to the text. */
export async function printReview(
  saved: Saved,
  flags: Flags,
  context: Context,
  more: { fields?: object; lines?: readonly string[] } = {},
): Promise<void> {
  const format = flags.out === undefined ? formatOf(flags) : "text";
  const document = { ...saved.review, ...more.fields };
  const text = format === "json" ? printableJson(document, 2) : format !== "text" && (await rendered(saved, format));
  await context.print(document, () =>
    text ? [text.trimEnd()] : [...reviewLines(saved.review, context.colors), ...(more.lines ?? []).map(escapeControls)],
  );
}
