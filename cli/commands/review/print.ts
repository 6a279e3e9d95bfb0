import { statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { createColors } from "picocolors";
import { isTracked } from "../../../lib/git/file-rules/ignore.js";
import { locateProject } from "../../../lib/git/locate.js";
import type { Project } from "../../../lib/git/project.js";
import { writeReviewPage } from "../../../lib/review/output/folder.js";
import { reviewMarkdown } from "../../../lib/review/output/markdown.js";
import { isBlankOrReview } from "../../../lib/review/output/recognise.js";
import { reviewSarif } from "../../../lib/review/output/sarif.js";
import { reviewLines } from "../../../lib/review/output/terminal.js";
import type { SavedReview } from "../../../lib/review/store/saved-reviews.js";
import { CcrError, describeFileError } from "../../../lib/support/errors.js";
import { realPath, relativePathInside } from "../../../lib/support/file-paths.js";
import { ifPresent, readText } from "../../../lib/support/files.js";
import { escapeControls, printableJson } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import type { ReviewFlags, ReviewFormat } from "./flags.js";

const FORMAT_BY_EXTENSION: Record<string, ReviewFormat> = {
  ".md": "markdown",
  ".html": "html",
  ".sarif": "sarif",
  ".json": "json",
  ".txt": "text",
};

async function render({ review, files }: SavedReview, format: ReviewFormat): Promise<string> {
  if (format === "html") return (await import("../../../lib/review/output/html.js")).reviewHtml(review, files);
  if (format === "markdown") return reviewMarkdown(review);
  if (format === "text") return `${reviewLines(review, createColors(false)).join("\n")}\n`;
  return `${printableJson(format === "sarif" ? reviewSarif(review) : review, 2)}\n`;
}

/** The format of `--out`, or else of stdout. */
function formatOf({ format, out, json }: ReviewFlags): ReviewFormat {
  if (out === undefined && json && format && format !== "json")
    throw new CcrError("USAGE", `--json and --format ${format} cannot share stdout. Add --out FILE.`);
  if (out === undefined) return format ?? "text";
  const chosen = format ?? (/\.sarif\.json$/i.test(out) ? "sarif" : FORMAT_BY_EXTENSION[extname(out).toLowerCase()]);
  if (chosen) return chosen;
  const endings = Object.keys(FORMAT_BY_EXTENSION).join(", ");
  throw new CcrError("USAGE", `End the file's name in one of ${endings}, or add --format.`);
}

/** Resolves --out. It refuses to overwrite a tracked file, or any file that is not an earlier review. */
function outPath({ out }: ReviewFlags, { cwd }: Context): string | null {
  if (out === undefined) return null;
  const path = resolve(cwd, out);
  const { root, repo } = locateProject(cwd);
  const inProject = relativePathInside(root, realPath(path));
  if (repo && inProject !== null && isTracked(repo, inProject))
    throw new CcrError("USAGE", `${out} is tracked by git, so ccr does not overwrite it. Choose another name.`);
  if (ifPresent(() => statSync(path).isFile()) && !isBlankOrReview(readText(path) ?? ""))
    throw new CcrError("USAGE", `${out} is not an earlier review, so ccr does not overwrite it. Choose another name.`);
  return path;
}

/** Validates the output flags before a review, so that a mistake costs no tokens. */
export function checkOutput(flags: ReviewFlags, context: Context): void {
  formatOf(flags);
  outPath(flags, context);
}

/** Writes the file that --out names, if any, and returns its path. */
export async function writeOutFile(saved: SavedReview, flags: ReviewFlags, context: Context): Promise<string | null> {
  const path = outPath(flags, context);
  if (path === null) return null;
  (await import("../../../lib/report/write.js")).saveOutput(path, await render(saved, formatOf(flags)));
  return path;
}

/** Writes the HTML page, and returns its path, or null if none was written. */
export async function writePage(project: Project, saved: SavedReview): Promise<string | null> {
  if (saved.review.files.length === 0) return null;
  try {
    return writeReviewPage(project, saved.review, await render(saved, "html"));
  } catch (error) {
    project.warn(`The review's page could not be written: ${describeFileError(error)}.`);
    return null;
  }
}

/** `more` adds fields to the JSON document, and lines to the text. */
export async function printReview(
  saved: SavedReview,
  flags: ReviewFlags,
  context: Context,
  more: { fields?: object; lines?: readonly string[] } = {},
): Promise<void> {
  const format = flags.out === undefined ? formatOf(flags) : "text";
  const document = { ...saved.review, ...more.fields };
  const text = format === "json" ? printableJson(document, 2) : format !== "text" && (await render(saved, format));
  await context.print(document, () =>
    text ? [text.trimEnd()] : [...reviewLines(saved.review, context.colors), ...(more.lines ?? []).map(escapeControls)],
  );
}
