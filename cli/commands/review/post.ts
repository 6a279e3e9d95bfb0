import { findForgeRemote } from "../../../lib/forge/pull/find.js";
import { projectAt } from "../../../lib/git/project.js";
import { postSavedReview } from "../../../lib/review/pull/post-saved.js";
import { refuseLocalReasons, withoutOwnRules } from "../../../lib/review/pull/private.js";
import { publishedLines } from "../../../lib/review/pull/publish.js";
import { openTickets } from "../../../lib/review/pull/ticket.js";
import { findSavedFindings } from "../../../lib/review/store/saved-reviews.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { refuseFlags, type ReviewFlags } from "./flags.js";

type PostFlags = ReviewFlags & { shareReasons?: boolean };

/** `ccr review post`. */
export async function post(options: PostFlags & { pull: string[] }, context: Context): Promise<void> {
  refuseFlags(options, "ccr review post", ["dryRun"]);
  const project = projectAt(context);
  const posted = await postSavedReview(project, options.pull.join(" "), options.shareReasons);
  await context.print({ posted, warnings: context.warnings }, () => publishedLines(posted));
}

/** `ccr review ticket`, which posts saved findings as issues. */
export async function ticket(options: PostFlags & { ids: string[] }, context: Context): Promise<void> {
  refuseFlags(options, "ccr review ticket", ["dryRun"]);
  const project = projectAt(context);
  const chosen = findSavedFindings(project, options.ids);
  const hosting = await findForgeRemote(project);
  if (!options.shareReasons) for (const { saved } of chosen) refuseLocalReasons(project, hosting, saved);
  const findings = chosen.map(({ finding }) => finding);
  const tickets = await openTickets(hosting.forge, withoutOwnRules(hosting.repo, ["HEAD"], findings));
  const lines = tickets.map((one) => `${one.finding}: ${one.created ? "opened" : "is open already as"} ${one.url}`);
  await context.print({ tickets }, () => lines.map(escapeControls));
}
