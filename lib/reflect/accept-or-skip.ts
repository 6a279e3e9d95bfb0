import type { Project } from "../git/project.js";
import { debug } from "../support/debug.js";
import { CcrError } from "../support/errors.js";
import { hashId } from "../support/hash.js";
import { truncate } from "../support/text.js";
import { openJournal, type AcceptedOffer } from "./journal.js";
import { REFLECT_LIMITS } from "./limits.js";
import { applySplice } from "./memory/splice.js";
import { writeTextFile } from "./memory/text-file.js";
import { findOffer, itemsOfOffer, openOffers, replaceOffers, type Offer } from "./offers.js";
import { planAccept, type AcceptOptions, type AcceptPlan } from "./plan.js";
import { summarizePlan, type PlanSummary } from "./preview.js";
import { changeQueue } from "./queue/change.js";
import type { QueueItem } from "./queue/item.js";
import { groupIntoTopics, shortId } from "./queue/topics.js";
import { projectKey } from "./state.js";

/** The journal is saved after each file, so the first write can be undone even if the second fails. */
function applyPlan(project: Project, offer: Offer, { rule, edits }: AcceptPlan, items: QueueItem[]): void {
  const journal = openJournal(project);
  const at = new Date().toISOString();
  const accepted: AcceptedOffer = { id: offer.id, at, project: projectKey(project), rule, written: [], items };
  journal.data.accepted = [...journal.data.accepted, accepted].slice(-REFLECT_LIMITS.journal);
  for (const { file, splice } of edits) {
    if (!splice) continue;
    const text = applySplice(file.text, splice);
    const folder = writeTextFile(file, text);
    accepted.written.push({ path: file.path, splice, after: hashId(text), created: !file.exists, folder });
    journal.save();
    debug("reflect", () => `${offer.id}: wrote ${file.path} at offset ${splice.at}`);
  }
}

/** Applies an offer to the current text of its files, which may have changed since the preview. */
export function accept(project: Project, id: string, choice: AcceptOptions): Promise<PlanSummary> {
  return changeQueue(project, (queue) => {
    const offer = findOffer(project, id);
    const plan = planAccept(project, offer, choice);
    const summary = summarizePlan(project, plan);
    applyPlan(project, offer, plan, queue.markSettled(itemsOfOffer(offer)));
    return summary;
  });
}

/** Discards offers or topics by id, or with no ids the project's whole queue. Returns how many items were removed. */
export function skip(project: Project, ids: readonly string[], allProjects = false): Promise<number> {
  return changeQueue(project, (queue) => {
    const key = projectKey(project);
    const { offers } = openOffers(project).data;
    const topics = ids.length > 0 ? groupIntoTopics(key, queue.itemsOf(key)) : [];
    const named = ids.flatMap((id) => {
      const hasId = (one: { id: string }): boolean => shortId(one.id) === id.toLowerCase();
      const [offer, topic] = [offers.find(hasId), topics.find(({ items }) => items.some(hasId))];
      if (offer || topic) return [...(offer ? itemsOfOffer(offer) : []), ...(topic?.items ?? [])];
      const message = `Nothing waits under the id "${truncate(id, 40)}". ccr reflect queue lists the ids.`;
      throw new CcrError("NOT_FOUND", message);
    });
    const skipped = queue.markSettled(ids.length > 0 ? named : allProjects ? queue.items : queue.itemsOf(key));
    replaceOffers(project, (offer) => ids.length === 0 || ids.some((id) => id.toLowerCase() === offer.id));
    return skipped.length;
  });
}
