import { basename } from "node:path";
import type { ProjectLocation } from "../../git/locate.js";
import { readCacheFile } from "../../state/json-file.js";
import { statePath } from "../../state/layout.js";
import { newestIn, remove } from "../../support/files.js";
import { isRecord } from "../../support/schema.js";
import { reviewPages } from "../output/folder.js";

/**
 * A finding may repeat a reason in any words, so this removes each review whose models saw one of these entries.
 * Returns the paths of their pages.
 */
export function removeReviewsOfEntries(place: ProjectLocation, entryIds: readonly string[]): string[] {
  const sawOne = (path: string): boolean =>
    [readCacheFile(path)?.entries].flat().some((entry) => isRecord(entry) && entryIds.includes(String(entry.id)));
  const results = newestIn(statePath(place.stateDir, "review/results/"))
    .flatMap((folder) => newestIn(folder))
    .filter(sawOne);
  const pages = results.flatMap((path) => reviewPages(place, basename(path, ".json")));
  // Cached answers and a job's output do not record which reasons they used, so all of them go.
  const caches = [statePath(place.stateDir, "review/answers/"), statePath(place.stateDir, "review/jobs/")];
  for (const path of [...results, ...pages, ...caches]) remove(path);
  return pages;
}
