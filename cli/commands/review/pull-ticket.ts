import { hostingOf } from "../../../lib/change/pull/find.js";
import { projectAt } from "../../../lib/git/project.js";
import { refuseLocalReasons, withoutOwnRules } from "../../../lib/review/pull/private.js";
import { openTickets } from "../../../lib/review/pull/ticket.js";
import { findSavedFinding } from "../../../lib/review/store/saved-reviews.js";
import { unique } from "../../../lib/support/collections.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { refuseFlags, type ReviewFlags } from "./flags.js";

interface TicketOptions extends ReviewFlags {
  ids: string[];
  shareReasons?: boolean;
}

/** `ccr review ticket`. */
export async function ticket(options: TicketOptions, context: Context): Promise<void> {
  refuseFlags(options, "ccr review ticket", ["dryRun"]);
  const project = projectAt(context);
  const chosen = unique(options.ids.map((id) => id.trim().toLowerCase())).map((id) => findSavedFinding(project, id));
  const hosting = await hostingOf(project);
  if (!options.shareReasons) for (const { saved } of chosen) refuseLocalReasons(project, hosting, saved);
  const findings = chosen.map(({ finding }) => finding);
  const tickets = await openTickets(hosting.forge, withoutOwnRules(hosting.repo, ["HEAD"], findings));
  await context.print({ tickets }, () =>
    tickets.map(({ finding, url, created }) =>
      escapeControls(`${finding}: ${created ? "opened" : "is open already as"} ${url}`),
    ),
  );
}
