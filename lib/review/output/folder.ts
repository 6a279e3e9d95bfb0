import { dirname, join } from "node:path";
import { prepareOwnFile } from "../../git/file-rules/own-files.js";
import type { ProjectLocation } from "../../git/locate.js";
import { realPath, relativePathInside } from "../../support/file-paths.js";
import { keepNewest, newestIn, writeAtomic, writeIfMissing } from "../../support/files.js";
import { formatLocalTimestamp } from "../../support/time.js";
import { REVIEW_LIMITS } from "../limits.js";
import type { Review } from "../review.js";

export const REVIEW_FOLDER = ".claude/review-all";

const PAGE_NAME = /^\d{8}-\d{6}-\w{4}-findings\.html$/;

/** Files are ignored by name, so that the project can commit its prompt files in the same folder. */
const IGNORED = "# Written by ccr.\n/.gitignore\n/gate-verdict.json*\n/*-findings.html*\n";

/** Writes a file that `git status` does not show, and returns its path. */
export function writeReviewFile(place: ProjectLocation, name: string, content: string): string {
  writeIfMissing(prepareOwnFile(place, `${REVIEW_FOLDER}/.gitignore`), IGNORED);
  const path = prepareOwnFile(place, `${REVIEW_FOLDER}/${name}`);
  writeAtomic(path, content);
  return path;
}

export function writeReviewPage(place: ProjectLocation, { at, id }: Review, html: string): string {
  const path = writeReviewFile(place, `${formatLocalTimestamp(new Date(at))}-${id.slice(0, 4)}-findings.html`, html);
  keepNewest(dirname(path), REVIEW_LIMITS.savedReviews, PAGE_NAME);
  return path;
}

/** Returns the paths of the HTML pages of the review with this id. */
export function reviewPages(place: ProjectLocation, id: string): string[] {
  const folder = join(place.root, REVIEW_FOLDER);
  const pages = relativePathInside(place.root, realPath(folder)) === null ? [] : newestIn(folder, PAGE_NAME);
  return pages.filter((path) => path.endsWith(`-${id.slice(0, 4)}-findings.html`));
}
