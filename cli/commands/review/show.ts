import { locate } from "../../../lib/git/locate.js";
import { loadReview, type Saved } from "../../../lib/review/saved.js";
import { CcrError } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { refuseFlags, type Flags } from "./flags.js";
import { printReview, writeOut } from "./print.js";

function lastReview({ cwd }: Context): Saved {
  const saved = loadReview(locate(cwd));
  if (saved) return saved;
  throw new CcrError("NOT_FOUND", "There is no saved review here. Run ccr review first.");
}

/** An agent may run this unasked, so it writes nothing. */
export async function show(flags: Flags, context: Context): Promise<void> {
  refuseFlags(flags, "ccr review show; see ccr review export", ["out", "open", "comment"]);
  await printReview(lastReview(context), flags, context);
}

export async function exportReview(flags: Flags & { file: string }, context: Context): Promise<void> {
  refuseFlags(flags, "ccr review export", ["out", "open", "comment"]);
  const path = await writeOut(lastReview(context), { ...flags, out: flags.file }, context);
  await context.print({ report: path }, () => [escapeControls(`Written to ${path}`)]);
}
