// Finished reviews, a file for each, so that a run resumes and can be scored again for free.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import * as z from "zod/mini";
import type { Review } from "../../lib/review/review.js";
import { CcrError } from "../../lib/support/errors.js";
import { readJson, writeAtomic } from "../../lib/support/files.js";
import { hashId } from "../../lib/support/hash.js";
import { checkout, filesBelow } from "../support/sandbox.js";
import type { Setup, Trial } from "./trial.js";

export interface Result {
  v: 1;
  /** The case's fingerprint. */
  case: string;
  /** See `reviewerId`. */
  reviewer: string;
  review: Review;
}

const Findings = z.array(z.looseObject({ also: z.array(z.unknown()), axes: z.array(z.string()) }));
const Stored = z.object({
  v: z.literal(1),
  case: z.string(),
  reviewer: z.string(),
  review: z.looseObject({ findings: Findings, unverified: Findings, usage: z.looseObject({}) }),
});

/** Changes with the review engine, its prompts and its settings, so that one score never mixes two reviewers. */
export function reviewerId({ config, flags }: Setup): string {
  const sources = ["lib/review", "templates/review"].flatMap((folder) => filesBelow(join(checkout, folder))).sort();
  return hashId(
    config ?? "",
    ...flags,
    ...sources.flatMap((path) => [relative(checkout, path), readFileSync(path, "utf8")]),
  );
}

function pathOf(folder: string, trial: Trial): string {
  return join(folder, trial.case.id, `${trial.run}-${trial.arm}.json`);
}

/** Null when the trial has not been run, or its case has changed since. */
export function readResult(folder: string, trial: Trial): Result | null {
  const path = pathOf(folder, trial);
  const stored = readJson(path);
  if (stored === undefined) return null;
  if (!Stored.safeParse(stored).success) {
    throw new CcrError("BAD_FILE", `${path} is not a saved review. Delete it to have that review run again.`);
  }
  const result = stored as Result;
  return result.case === trial.case.fingerprint ? result : null;
}

export function saveResult(folder: string, trial: Trial, reviewer: string, review: Review): void {
  const path = pathOf(folder, trial);
  const result: Result = { v: 1, case: trial.case.fingerprint, reviewer, review };
  mkdirSync(dirname(path), { recursive: true });
  writeAtomic(path, `${JSON.stringify(result, null, 2)}\n`);
}
