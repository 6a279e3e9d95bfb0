import { join } from "node:path";
import type { Change } from "../../change/change.js";
import { CcrError } from "../../support/errors.js";
import { writeAtomic } from "../../support/files.js";
import { readCacheFile } from "../../state/cache-file.js";

export interface FileFacts {
  path: string;
  /** The same for the same diff, wherever in the file it has moved to. */
  print: string;
  /** How many lines the new side has. */
  length: number;
}

/** Two git trees, and what lies between them. `facts` is in the order of the Change's files. */
export interface Comparison {
  base: string;
  head: string;
  change: Change;
  facts: FileFacts[];
}

/** A branch of a stack, or the uncommitted work. */
export interface Section extends Comparison {
  branch: string | null;
  parent: string | null;
  /** The last commit that it builds on or holds. */
  tip: string | null;
  /** What changed in it since the version before. */
  since: Comparison | null;
}

/** The reasons are kept with it, since entries leave the manifest when their lines are committed or undone. */
export interface Version {
  v: 1;
  number: number;
  at: string;
  /** The connections in its code have been worked out. That takes the most time, so the page does not wait for it. */
  connected: boolean;
  sections: Section[];
}

export function versionFile(folder: string, number: number): string {
  return join(folder, `version-${number}.json`);
}

export function comparisonsOf({ sections }: Version): Comparison[] {
  return sections.flatMap((section) => (section.since ? [section, section.since] : [section]));
}

/** How the refs that hold a review's trees begin. Like the stash they lie right below refs/, where `--mirror` skips them. */
export function refPrefix(review: string): string {
  return `refs/ccr-live-${review}-`;
}

export function saveVersion(folder: string, version: Version): void {
  writeAtomic(versionFile(folder, version.number), `${JSON.stringify(version)}\n`, 0o600);
}

export function readVersion(folder: string, number: number): Version {
  const path = versionFile(folder, number);
  const json = readCacheFile(path);
  if (Array.isArray(json?.sections)) return json as unknown as Version;
  throw new CcrError("BAD_FILE", `${path} is missing or damaged. Run ccr live start --new.`);
}
