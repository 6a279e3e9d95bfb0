import { join } from "node:path";
import { reflectFolder } from "../events/switch.js";
import { mainRoot, type ProjectLocation } from "../git/locate.js";
import { makePrivateFolder } from "../support/files.js";
import { withLock } from "../state/lock.js";
import { userStateFolder } from "../state/layout.js";

/** The queue is the user's, not a repository's: no one else can read it, and it knows what was said elsewhere. */
export function userFile(name: string): string {
  return join(reflectFolder(userStateFolder()), name);
}

export function projectFile({ stateDir }: ProjectLocation, name: string): string {
  return join(reflectFolder(stateDir), name);
}

/** What an item calls its project. All the work trees of a repository are one. */
export const projectKey = mainRoot;

/** It covers the queue, the journal, the offers, the reminders and the memory files. */
export function locked<T>(place: ProjectLocation, work: () => T): Promise<T> {
  for (const folder of [userStateFolder(), place.stateDir]) makePrivateFolder(reflectFolder(folder));
  return withLock(userFile("lock"), work);
}
