import { projectAt } from "../../../lib/git/project.js";
import { planEdits, writeEdits } from "../../../lib/review/apply.js";
import { replacementDiff } from "../../../lib/review/output/terminal.js";
import { formatPlace } from "../../../lib/review/output/wording.js";
import { findSavedFindings } from "../../../lib/review/store/saved-reviews.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import type { ReviewFlags } from "./flags.js";

export async function apply({ ids, dryRun = false }: ReviewFlags & { ids: string[] }, context: Context): Promise<void> {
  const project = projectAt(context);
  const findings = findSavedFindings(project, ids).map(({ finding }) => finding);
  const edits = planEdits(project, findings);
  if (!dryRun) writeEdits(edits);
  const results = edits.flatMap((edit) => edit.applied);
  const applied = results.map(({ finding: { id, file, line }, already }) => ({ id, file, line, already }));
  await context.print({ applied, dry_run: dryRun }, () =>
    results.flatMap(({ finding, already }) => {
      const verb = already ? "Applied already" : dryRun ? "Would apply" : "Applied";
      const heading = escapeControls(`${verb} at ${formatPlace(finding)}: ${finding.title}`);
      return [heading, ...(already ? [] : replacementDiff(finding, context.colors))];
    }),
  );
}
