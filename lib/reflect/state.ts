import { mainWorkTreeRoot, type ProjectLocation } from "../git/locate.js";
import { statePath, userStatePath } from "../state/layout.js";
import { withLock } from "../state/lock.js";
import { makePrivateFolder } from "../support/files.js";

/** Identifies a project in the queue and the journal. All of a repository's work trees have the same key. */
export const projectKey = mainWorkTreeRoot;

/** Runs `work` under the lock for the queue, the journal, the offers, the reminders and the memory files. */
export function withReflectLock<T>(location: ProjectLocation, work: () => T): Promise<T> {
  makePrivateFolder(userStatePath("reflect/"));
  makePrivateFolder(statePath(location.stateDir, "reflect/"));
  return withLock(userStatePath("reflect/lock"), work);
}
