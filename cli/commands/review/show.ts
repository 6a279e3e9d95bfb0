import { locateProject } from "../../../lib/git/locate.js";
import { savedReviews, type SavedReview } from "../../../lib/review/store/saved-reviews.js";
import { CcrError } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { refuseFlags, type ReviewFlags } from "./flags.js";
import { printReview, writeOutFile } from "./print.js";

function lastReview({ cwd }: Context): SavedReview {
  const [saved] = savedReviews(locateProject(cwd));
  if (saved) return saved;
  throw new CcrError("NOT_FOUND", "There is no saved review here. Run ccr review first.");
}

/** An agent may run this unasked, so it writes nothing. */
export async function show(flags: ReviewFlags, context: Context): Promise<void> {
  refuseFlags(flags, "ccr review show; see ccr review export", ["out", "open", "comment"]);
  await printReview(lastReview(context), flags, context);
}

async function exportReview(flags: ReviewFlags & { file: string }, context: Context): Promise<void> {
  refuseFlags(flags, "ccr review export", ["out", "open", "comment"]);
  const path = await writeOutFile(lastReview(context), { ...flags, out: flags.file }, context);
  await context.print({ report: path }, () => [escapeControls(`Written to ${path}`)]);
}

export { exportReview as export };
