import { basename } from "node:path";
import type { ProjectLocation } from "../git/locate.js";
import { newestIn } from "../support/age.js";
import { remove } from "../support/files.js";
import { isRecord } from "../support/schema.js";
import { readCacheFile } from "../state/cache-file.js";
import { reviewPages } from "./output/folder.js";
import { reviewState } from "./store.js";

/**
 * A finding may repeat a reason in any words, so this removes each review whose models saw one of these entries.
 * Returns the paths of their pages.
 */
export function removeReviewsWith(place: ProjectLocation, entryIds: readonly string[]): string[] {
  const sawOne = (path: string): boolean =>
    [readCacheFile(path)?.entries].flat().some((entry) => isRecord(entry) && entryIds.includes(String(entry.id)));
  const results = newestIn(reviewState(place, "results"))
    .flatMap((folder) => newestIn(folder))
    .filter(sawOne);
  const pages = results.flatMap((path) => reviewPages(place, basename(path, ".json")));
  // Single answers and a job's output do not say which reasons they saw.
  for (const path of [...results, ...pages, reviewState(place, "answers"), reviewState(place, "jobs")]) remove(path);
  return pages;
}
