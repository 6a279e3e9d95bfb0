import { workTreeName } from "../git/locate.js";
import type { Project } from "../git/project.js";
import { StateFile } from "../state/json-file.js";
import { statePath } from "../state/layout.js";
import { CcrError } from "../support/errors.js";
import { hashId } from "../support/hash.js";
import { truncate } from "../support/text.js";
import type { Lesson } from "./lessons/lesson.js";
import type { QueueItem } from "./queue/item.js";
import type { SkillDraft } from "./skills/draft.js";

/** A lesson or a skill draft that the user can accept. */
export type Offer = Lesson | SkillDraft;

export function itemsOfOffer(offer: Offer): QueueItem[] {
  return offer.kind === "lesson" ? offer.items : [];
}

/** Opens this work tree's latest offers, saved so that accepting needs no model. Hold the lock to change them. */
export function openOffers(project: Project): StateFile<{ offers: Offer[] }> {
  const tree = workTreeName(project);
  const path = statePath(project.stateDir, tree ? "reflect/offers-*.json" : "reflect/offers.json", hashId(tree ?? ""));
  return new StateFile<{ offers: Offer[] }>(path, { offers: [] }, project.warn);
}

export function replaceOffers(project: Project, isOutdated: (offer: Offer) => boolean, added: Offer[] = []): void {
  const file = openOffers(project);
  file.data.offers = [...file.data.offers.filter((offer) => !isOutdated(offer)), ...added];
  file.save();
}

export function findOffer(project: Project, id: string): Offer {
  const offer = openOffers(project).data.offers.find((one) => one.id === id.toLowerCase());
  if (offer) return offer;
  throw new CcrError("NOT_FOUND", `Nothing was proposed under the id "${truncate(id, 40)}". Run ccr reflect propose.`);
}
