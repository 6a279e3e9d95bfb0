import { workTreeName } from "../git/locate.js";
import type { Project } from "../git/project.js";
import { CcrError } from "../support/errors.js";
import { idOf } from "../support/hash.js";
import { StateFile } from "../state/json-file.js";
import { truncate } from "../support/text.js";
import { projectFile } from "./home.js";
import type { Lesson } from "./lessons/lesson.js";
import type { SkillDraft } from "./skills/draft.js";

/** What the user can accept. */
export type Offer = Lesson | SkillDraft;

/** What was last shown in this work tree, so that accepting it asks no model again. To change it, hold the lock. */
export function openOffers(project: Project): StateFile<{ offers: Offer[] }> {
  const tree = workTreeName(project);
  const path = projectFile(project, tree ? `offers-${idOf(tree)}.json` : "offers.json");
  return new StateFile<{ offers: Offer[] }>(path, { offers: [] }, project.warn);
}

export function replaceOffers(
  project: Project,
  isOutdated: (offer: Offer) => boolean,
  fresh: readonly Offer[] = [],
): void {
  const file = openOffers(project);
  file.data.offers = [...file.data.offers.filter((offer) => !isOutdated(offer)), ...fresh];
  file.save();
}

export function findOffer(project: Project, id: string): Offer {
  const offer = openOffers(project).data.offers.find((one) => one.id === id.toLowerCase());
  if (offer) return offer;
  throw new CcrError("NOT_FOUND", `Nothing was proposed under the id "${truncate(id, 40)}". Run ccr reflect propose.`);
}
