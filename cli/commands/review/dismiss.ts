import { projectAt } from "../../../lib/git/project.js";
import * as dismissals from "../../../lib/review/store/dismissals.js";
import { findSavedFindings } from "../../../lib/review/store/saved-reviews.js";
import { unique } from "../../../lib/support/collections.js";
import { CcrError } from "../../../lib/support/errors.js";
import { redact } from "../../../lib/support/redact.js";
import { escapeControls, pluralize } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";

interface DismissOptions {
  ids: string[];
  reason?: string;
  share?: boolean;
  undo?: boolean;
}

export async function dismiss({ reason, share, undo, ...options }: DismissOptions, context: Context): Promise<void> {
  const project = projectAt(context);
  const ids = unique(options.ids);
  if (undo) {
    const [unknown] = await dismissals.undismiss(project, ids);
    if (unknown) throw new CcrError("NOT_FOUND", `"${unknown}" was not dismissed.`);
    return context.print({ restored: ids }, () => [`${pluralize(ids.length, "finding")} may be raised again.`]);
  }
  const findings = findSavedFindings(project, ids).map(({ finding }) => finding);
  await dismissals.dismiss(project, findings, { reason, shared: share });
  if (reason && redact(reason) !== reason) context.warn("Part of your reason looked like a secret, and was replaced.");
  await context.print({ dismissed: findings.map(({ id }) => id), shared: share === true }, () => [
    ...findings.map(({ title }) => escapeControls(`Dismissed until its code changes: ${title}`)),
    ...(share ? ["Its title and your reason are in a git note, which ccr push sends."] : []),
  ]);
}
