import { join } from "node:path";
import { workTreeName, type ProjectLocation } from "../../git/locate.js";
import type { Project } from "../../git/project.js";
import { readCacheFile, writeCacheFile } from "../../state/json-file.js";
import { statePath } from "../../state/layout.js";
import { listFolder, remove, removeIfEmpty } from "../../support/files.js";
import { hashId } from "../../support/hash.js";
import type { RecordedBatch } from "../record/batch.js";
import { recordable } from "./import-manifest.js";
import { applyRevisions } from "./revise.js";
import type { Store } from "./store.js";
import { keepOriginals } from "./uncommitted-diff.js";

// Stores what the recorder found, in the store of the work tree that owns each file.

/** What another project's sync leaves in this one's inbox. */
type Delivery = Pick<RecordedBatch, "entries" | "revisions" | "goals" | "runs">;

/**
 * Returns the commits whose notes got a better reason from it. `tracked` has files that are known not to be ignored,
 * which saves asking git.
 */
export async function saveBatch(
  project: Project,
  store: Store,
  { entries, revisions, goals, runs, originals, since }: Delivery & Partial<RecordedBatch>,
  tracked?: ReadonlySet<string>,
): Promise<string[]> {
  const unknown = entries.filter(({ id }) => !store.knows(id));
  const added = recordable(project, unknown, tracked);
  // Start the scan for missed commits at the HEAD seen before these edits.
  if (since && added.length > 0 && store.pendingIn(project).length === 0) store.checked[workTreeName(project)] = since;
  for (const entry of added) store.add(project, entry);
  store.addGoalsAndRuns(goals, runs);
  if (originals) await keepOriginals(project, store, originals);
  return applyRevisions(project, store, revisions);
}

function inboxFiles(location: ProjectLocation): string[] {
  const folder = statePath(location.stateDir, "inbox/");
  const names = listFolder(folder).filter((name) => name.endsWith(`-${hashId(workTreeName(location))}.json`));
  return names.sort().map((name) => join(folder, name));
}

export function hasDeliveries(location: ProjectLocation): boolean {
  return inboxFiles(location).length > 0;
}

/** Leaves a batch for the next sync of `owner`. It takes no lock, so two projects cannot wait for each other. */
export function deliverBatch(owner: Project, { entries, revisions, goals, runs }: Delivery): void {
  const name = `${Date.now()}-${process.hrtime.bigint()}-${hashId(workTreeName(owner))}.json`;
  writeCacheFile(join(statePath(owner.stateDir, "inbox/"), name), { entries, revisions, goals, runs });
}

/** Call `finish` once the store is saved. */
export async function saveDeliveries(
  project: Project,
  store: Store,
): Promise<{ revised: string[]; finish: () => void }> {
  const paths = inboxFiles(project);
  const revised: string[] = [];
  for (const path of paths) {
    const delivery = readCacheFile(path) as Delivery | null;
    if (!delivery) project.warn(`${path} was damaged, so some edits have no reason.`);
    else revised.push(...(await saveBatch(project, store, delivery)));
    // This work tree's own hooks could not see these entries, so its latest commits need another look.
    delete store.checked[workTreeName(project)];
    delete store.checkedInReflog[workTreeName(project)];
  }
  const finish = (): void => {
    paths.forEach(remove);
    if (paths.length > 0) removeIfEmpty(statePath(project.stateDir, "inbox/"));
  };
  return { revised, finish };
}
