import * as fs from "node:fs";
import { readBlob, writeBlob } from "isomorphic-git";
import { statePath } from "../state/layout.js";

// Stores the original content of edited files where there is no repository or no git. isomorphic-git is slow to load,
// so import this module only when it is needed.

export function storeBlob(stateDir: string, text: string): Promise<string> {
  return writeBlob({ fs, gitdir: statePath(stateDir, "originals.git/"), blob: Buffer.from(text) });
}

export async function loadBlob(stateDir: string, oid: string): Promise<Buffer> {
  return Buffer.from((await readBlob({ fs, gitdir: statePath(stateDir, "originals.git/"), oid })).blob);
}
