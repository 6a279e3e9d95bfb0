import { join } from "node:path";
import { statePath } from "../state/layout.js";
import { isOlderThan, listFolder, makePrivateFolder, remove, writeIfMissing } from "../support/files.js";
import { hashId } from "../support/hash.js";

const SAME_EVENT_MS = 5000;

/** With two installations, two hooks get each event at the same moment. Only one of them gets true. */
export function claimEvent(stateDir: string, event: string): boolean {
  const folder = statePath(stateDir, "heard/");
  makePrivateFolder(folder);
  for (const path of listFolder(folder).map((name) => join(folder, name))) {
    if (isOlderThan(path, SAME_EVENT_MS)) remove(path);
  }
  return writeIfMissing(join(folder, hashId(event)), "");
}
