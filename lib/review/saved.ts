import { join } from "node:path";
import type { Change, ChangedFile, ShownEntry } from "../change/change.js";
import { workTreeName, type ProjectLocation } from "../git/locate.js";
import { keepNewest, newestIn } from "../support/age.js";
import { CcrError } from "../support/errors.js";
import { idOf } from "../support/hash.js";
import { isRecord } from "../support/schema.js";
import { readCacheFile, writeCacheFile } from "../state/cache-file.js";
import { isIdOf, type Finding } from "./finding.js";
import { REVIEW_LIMITS } from "./limits.js";
import type { Review } from "./review.js";
import { reviewState } from "./store.js";

/** A finished review, with all that it takes to show or post it later with no model. */
export interface Saved {
  review: Review;
  /** How its target was named, such as "#12". */
  name: string;
  /** The diff. */
  files: ChangedFile[];
  /** Where the reasons came from that a model saw, since a finding may repeat one that must not be shared. */
  entries: Pick<ShownEntry, "id" | "source" | "via">[];
  /** The git tree or commit that was reviewed, from which a later delta starts. */
  tree: string | null;
}

/** Each work tree has its own reviews. */
function folderOf(place: ProjectLocation): string {
  return reviewState(place, "results", idOf(workTreeName(place)));
}

/** `earlier` is the review whose findings this one carries on. */
export function savedOf(review: Review, change: Change, name: string, tree: string | null, earlier?: Saved): Saved {
  const [paths, reasons] = [new Set(review.files), new Set(review.reasons)];
  const seen = change.entries.filter(({ id }) => reasons.has(id)).map(({ id, source, via }) => ({ id, source, via }));
  const entries = [...(earlier?.entries ?? []).filter(({ id }) => !reasons.has(id)), ...seen];
  return { review, name, files: change.files.filter(({ path }) => paths.has(path)), entries, tree };
}

export function saveReview(place: ProjectLocation, saved: Saved): void {
  writeCacheFile(join(folderOf(place), `${saved.review.id}.json`), saved);
  keepNewest(folderOf(place), REVIEW_LIMITS.savedReviews);
}

/** The newest first. */
export function* savedReviews(place: ProjectLocation): Generator<Saved> {
  for (const path of newestIn(folderOf(place), /\.json$/)) {
    const stored = readCacheFile(path);
    if (isRecord(stored?.review) && stored.review.schema === 1) yield stored as unknown as Saved;
  }
}

/** The latest review, or the latest of the target called `name`. */
export function loadReview(place: ProjectLocation, name?: string): Saved | null {
  for (const saved of savedReviews(place)) if (name === undefined || saved.name === name) return saved;
  return null;
}

/** A finding by its id or the start of it, from the latest review that has it. */
export function savedFinding(place: ProjectLocation, id: string): { saved: Saved; finding: Finding } {
  for (const saved of savedReviews(place)) {
    const { findings, unverified, appendix } = saved.review;
    const [finding, rival] = [...findings, ...unverified, ...appendix].filter((one) => isIdOf(one.id, id));
    if (rival) throw new CcrError("USAGE", `More than one finding's id starts with "${id}". Give more of it.`);
    if (finding) return { saved, finding };
  }
  throw new CcrError("NOT_FOUND", `No saved review has a finding "${id}". ccr review show prints the ids.`);
}
