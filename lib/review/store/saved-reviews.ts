import { join } from "node:path";
import type { Change } from "../../change/change.js";
import type { ChangedFile } from "../../change/changed-file.js";
import type { ShownEntry } from "../../change/shown-entry.js";
import { workTreeName, type ProjectLocation } from "../../git/locate.js";
import type { Goal } from "../../intent/store/goal.js";
import { readCacheFile, writeCacheFile } from "../../state/json-file.js";
import { statePath } from "../../state/layout.js";
import { uniqueById } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { keepNewest, newestIn } from "../../support/files.js";
import { hashId } from "../../support/hash.js";
import { isRecord } from "../../support/schema.js";
import { matchesId, type Finding } from "../findings/finding.js";
import { REVIEW_LIMITS } from "../limits.js";
import type { Review } from "../review.js";

/** A finished review, with everything needed to show or post it later without a model. */
export interface SavedReview {
  review: Review;
  /** How its target was named, such as "#12". */
  name: string;
  /** The diff. */
  files: ChangedFile[];
  /** The entries whose reasons a model saw. A finding may repeat a reason that must not be shared. */
  entries: (Pick<ShownEntry, "id" | "source" | "via"> & { goal?: string | null })[];
  /** The goals that a model saw, without their text. */
  goals?: Pick<Goal, "id" | "source">[];
  /** The git tree or commit that was reviewed, from which a later delta starts. */
  tree: string | null;
}

/** Each work tree has its own reviews. */
function resultsFolder(place: ProjectLocation): string {
  return join(statePath(place.stateDir, "review/results/"), hashId(workTreeName(place)));
}

/** `earlier` is the review whose findings this one verified again. */
export function toSavedReview(
  review: Review,
  change: Change,
  name: string,
  tree: string | null,
  earlier?: SavedReview,
): SavedReview {
  const [paths, reasons] = [new Set(review.files), new Set(review.reasons)];
  const replaced = change.replaces.map(({ entry, source, via }) => ({ id: entry, source, via, goal: null }));
  const seen = uniqueById([...replaced, ...change.entries])
    .filter(({ id }) => reasons.has(id))
    .map(({ id, source, via, goal }) => ({ id, source, via, goal }));
  const entries = [...(earlier?.entries ?? []).filter(({ id }) => !reasons.has(id)), ...seen];
  const seenGoals = change.goals
    .filter(({ id }) => review.goals?.includes(id))
    .map(({ id, source }) => ({ id, source }));
  const goals = [...(earlier?.goals ?? []), ...seenGoals];
  return { review, name, files: change.files.filter(({ path }) => paths.has(path)), entries, goals, tree };
}

export function saveReview(place: ProjectLocation, saved: SavedReview): void {
  writeCacheFile(join(resultsFolder(place), `${saved.review.id}.json`), saved);
  keepNewest(resultsFolder(place), REVIEW_LIMITS.savedReviews);
}

/** Yields the saved reviews, the newest first. */
export function* savedReviews(place: ProjectLocation): Generator<SavedReview> {
  for (const path of newestIn(resultsFolder(place), /\.json$/)) {
    const stored = readCacheFile(path);
    if (isRecord(stored?.review) && stored.review.schema === 1) yield stored as unknown as SavedReview;
  }
}

interface SavedFinding {
  saved: SavedReview;
  finding: Finding;
}

/** Looks up findings by prefixes of their ids, each in the latest review that has it. */
export function findSavedFindings(place: ProjectLocation, ids: readonly string[]): SavedFinding[] {
  const found = ids.map((id) => findSavedFinding(place, id));
  return [...new Map(found.map((one) => [one.finding.id, one])).values()];
}

function findSavedFinding(place: ProjectLocation, id: string): SavedFinding {
  for (const saved of savedReviews(place)) {
    const { findings, unverified, appendix } = saved.review;
    const [finding, another] = [...findings, ...unverified, ...appendix].filter((one) => matchesId(one.id, id));
    if (another) throw new CcrError("USAGE", `More than one finding's id starts with "${id}". Give more of it.`);
    if (finding) return { saved, finding };
  }
  throw new CcrError("NOT_FOUND", `No saved review has a finding "${id}". ccr review show prints the ids.`);
}
