import * as fs from "node:fs";
import { join } from "node:path";
import { readBlob, writeBlob } from "isomorphic-git";

// Holds the earlier content of files where there is no repository or no git. The library is slow to load, so import
// this module only when it is needed.

function gitdir(stateDir: string): string {
  return join(stateDir, "originals.git");
}

export function storeBlob(stateDir: string, text: string): Promise<string> {
  return writeBlob({ fs, gitdir: gitdir(stateDir), blob: Buffer.from(text) });
}

export async function loadBlob(stateDir: string, oid: string): Promise<Buffer> {
  return Buffer.from((await readBlob({ fs, gitdir: gitdir(stateDir), oid })).blob);
}
