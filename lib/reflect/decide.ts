import type { Project } from "../git/project.js";
import { CcrError } from "../support/errors.js";
import { idOf } from "../support/hash.js";
import { truncate } from "../support/text.js";
import { projectKey } from "./home.js";
import { openJournal, type Accepted } from "./journal.js";
import { REFLECT_LIMITS } from "./limits.js";
import { cautionsOf } from "./memory/cautions.js";
import { spliced } from "./memory/splice.js";
import { writeTextFile } from "./memory/text-file.js";
import { findOffer, openOffers, replaceOffers, type Offer } from "./offers.js";
import { planOf, type Choice, type Plan } from "./plan.js";
import { changeQueue } from "./queue/change.js";
import type { Queue } from "./queue/queue.js";
import { shortId, topicsOf } from "./queue/topics.js";

function itemIds(offer: Offer): string[] {
  return offer.kind === "lesson" ? offer.items.map(({ id }) => id) : [];
}

/** Each file is in the journal as soon as it is written, so a failure at the second leaves the first undoable. */
function carryOut(project: Project, offer: Offer, { rule, edits }: Plan, queue: Queue): void {
  const journal = openJournal(project);
  const items = queue.items.filter(({ id }) => itemIds(offer).includes(id));
  const at = new Date().toISOString();
  const accepted: Accepted = { id: offer.id, at, project: projectKey(project), rule, written: [], items };
  journal.data.accepted = [...journal.data.accepted, accepted].slice(-REFLECT_LIMITS.journal);
  for (const { file, splice } of edits) {
    if (!splice) continue;
    const text = spliced(file.text, splice);
    const folder = writeTextFile(file, text);
    accepted.written.push({ path: file.path, splice, after: idOf(text), created: !file.exists, folder });
    journal.save();
  }
}

/** Writes an offer into its files as they are now, whatever happened to them since it was shown. */
export function accept(project: Project, id: string, choice: Choice): Promise<Plan & { cautions: string[] }> {
  return changeQueue(project, (queue) => {
    const offer = findOffer(project, id);
    const plan = planOf(project, offer, choice);
    const cautions = plan.edits.flatMap((edit) => cautionsOf(project, edit));
    carryOut(project, offer, plan, queue);
    queue.settle(itemIds(offer));
    return { ...plan, cautions };
  });
}

/**
 * Discards offers or topics by their ids, or with none all that waits in the project. Returns how many items left.
 * `everywhere` takes those of the user's other projects too.
 */
export function skip(project: Project, ids: readonly string[], everywhere = false): Promise<number> {
  return changeQueue(project, (queue) => {
    const key = projectKey(project);
    const { offers } = openOffers(project).data;
    const topics = ids.length > 0 ? topicsOf(key, queue.itemsOf(key)) : [];
    const named = ids.flatMap((id) => {
      const isMeant = (one: { id: string }): boolean => shortId(one.id) === id.toLowerCase();
      const [offer, topic] = [offers.find(isMeant), topics.find(({ items }) => items.some(isMeant))];
      if (!offer && !topic)
        throw new CcrError(
          "NOT_FOUND",
          `Nothing waits under the id "${truncate(id, 40)}". ccr reflect queue lists the ids.`,
        );
      return [...(offer ? itemIds(offer) : []), ...(topic?.items.map((item) => item.id) ?? [])];
    });
    const all = (everywhere ? queue.items : queue.itemsOf(key)).map(({ id }) => id);
    const skipped = queue.settle(ids.length > 0 ? named : all);
    replaceOffers(project, (offer) => ids.length === 0 || ids.some((id) => id.toLowerCase() === offer.id));
    return skipped.length;
  });
}
