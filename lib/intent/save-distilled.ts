import type { Project } from "../git/project.js";
import type { Revision } from "./record/batch.js";
import { applyRevisions } from "./store/revise.js";
import { updateRecord } from "./sync.js";

/**
 * Gives entries their distilled reasons, except where they have a better one by now. `notedIn` has the commits whose
 * notes hold each entry, which the store remembers only for recent ones. Returns the commits whose notes changed.
 */
export function saveDistilled(
  project: Project,
  revisions: readonly Revision[],
  notedIn: ReadonlyMap<string, readonly string[]>,
): Promise<string[]> {
  return updateRecord(project, ({ store }) => {
    for (const { id } of revisions) {
      const commits = notedIn.get(id) ?? [];
      if (commits.length > 0) store.addCommitsOf(id, commits);
    }
    return applyRevisions(project, store, revisions);
  });
}
