import type { Change } from "../../../lib/change/change.js";
import type { Project } from "../../../lib/git/project.js";
import type { PublishResult } from "../../../lib/review/pull/publish.js";
import type { Review, ReviewOptions } from "../../../lib/review/review.js";
import { runReview } from "../../../lib/review/run.js";
import { saveReview, toSavedReview, type SavedReview } from "../../../lib/review/store/saved-reviews.js";
import { reviewedTree } from "../../../lib/review/target/load.js";
import { describeFileError } from "../../../lib/support/errors.js";
import { showProgress } from "../../../lib/support/progress.js";

/** The result of --comment. */
export interface PostOutcome {
  posted: PublishResult | null;
  lines: string[];
  failure: Error | null;
}

/** A review that is ready to run. */
export interface PreparedReview {
  project: Project;
  change: Change;
  name: string;
  options: ReviewOptions;
  /** For a delta, the review that it follows. */
  earlier?: SavedReview;
  /** Posts the review, for --comment. It is called once the review is saved, and does not throw. */
  post?: (review: Review) => Promise<PostOutcome>;
}

/** Runs the review and saves it. A failure to save is only a warning. */
export async function runAndSave(
  prepared: PreparedReview,
  onProgress: ReviewOptions["onProgress"] = showProgress,
): Promise<SavedReview> {
  const { project, change, name, options, earlier } = prepared;
  const orWarn = <T>(what: string, step: () => T): T | null => {
    try {
      return step();
    } catch (error) {
      project.warn(`${what}: ${describeFileError(error)}.`);
      return null;
    }
  };
  const tree = orWarn("A later --delta cannot start from this review", () => reviewedTree(project, change));
  const review = await runReview(project, change, { ...options, onProgress });
  const saved = toSavedReview(review, change, name, tree, earlier);
  if (review.files.length > 0) orWarn("The review could not be saved", () => saveReview(project, saved));
  return saved;
}
