import { projectAt } from "../../../lib/git/project.js";
import * as decide from "../../../lib/reflect/accept-or-skip.js";
import { reasonsOf } from "../../../lib/reflect/lessons/reasons.js";
import { displayPath } from "../../../lib/reflect/memory/paths.js";
import { findOffer, itemsOfOffer } from "../../../lib/reflect/offers.js";
import { planAccept, type AcceptOptions } from "../../../lib/reflect/plan.js";
import { previewOf, type PlanSummary } from "../../../lib/reflect/preview.js";
import { undo as undoAccepted, type UndoOutcome } from "../../../lib/reflect/undo.js";
import { unique } from "../../../lib/support/collections.js";
import { CcrError } from "../../../lib/support/errors.js";
import { escapeControls, pluralize } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { acceptedLines, diffLines, previewLines } from "./format.js";
import { refreshQueue } from "./refresh-queue.js";

export async function preview({ id, ...choice }: AcceptOptions & { id: string }, context: Context): Promise<void> {
  const project = projectAt(context);
  const offer = findOffer(project, id);
  const shown = previewOf(project, offer, reasonsOf(project, itemsOfOffer(offer)), choice);
  if (shown.problem) throw new CcrError("USAGE", shown.problem);
  await context.print(shown, () => previewLines(shown, context.colors));
}

export async function accept({ ids, ...choice }: AcceptOptions & { ids: string[] }, context: Context): Promise<void> {
  const project = projectAt(context);
  if (ids.length > 1 && (choice.rule ?? choice.name) !== undefined) {
    throw new CcrError("USAGE", "--rule and --name are for one id at a time.");
  }
  // All ids are checked first, so that an error in the last does not leave the first written.
  for (const id of ids) planAccept(project, findOffer(project, id), choice);
  const accepted: (PlanSummary & { id: string })[] = [];
  for (const id of unique(ids)) accepted.push({ id, ...(await decide.accept(project, id, choice)) });
  const written = accepted.flatMap(({ changes }) => changes).filter(({ diff }) => diff !== "");
  await context.print({ accepted }, () => [
    ...accepted.flatMap(({ changes, cautions }) => [
      ...acceptedLines(changes, cautions),
      ...changes.filter((change) => written.includes(change)).flatMap((change) => diffLines(change, context.colors)),
    ]),
    ...(written.length > 0 ? ["ccr reflect undo takes the latest change back."] : []),
  ]);
}

export async function skip({ ids, all }: { ids: string[]; all?: boolean }, context: Context): Promise<void> {
  if (all && ids.length > 0) throw new CcrError("USAGE", "Give either ids or --all.");
  const project = projectAt(context);
  await refreshQueue(project);
  const skipped = await decide.skip(project, ids, all);
  const what = ids.length > 0 ? escapeControls(ids.join(", ")) : pluralize(skipped, "queued remark");
  const line = skipped + ids.length > 0 ? `Discarded ${what}.` : "No lessons wait in this project.";
  await context.print({ skipped }, () => [line]);
}

const OUTCOMES: Record<UndoOutcome, string> = {
  restored: "is as it was before",
  deleted: "is deleted, since ccr had made it",
  removed: "was edited since, so only the rule was taken out",
  left: "was left alone: what ccr wrote has been changed or removed since",
};

export async function undo({ id }: { id?: string }, context: Context): Promise<void> {
  const project = projectAt(context);
  const { files: paths, ...undone } = await undoAccepted(project, id);
  const files = paths.map(({ path, outcome }) => ({ file: displayPath(project, path), outcome }));
  await context.print({ ...undone, files }, () => [
    ...files.map(({ file, outcome }) => `${escapeControls(file)} ${OUTCOMES[outcome]}.`),
    ...(undone.rule ? [`Back in the queue: ${escapeControls(undone.rule)}`] : []),
  ]);
}
