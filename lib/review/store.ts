import { createHash } from "node:crypto";
import { join } from "node:path";
import type { ProjectLocation } from "../git/locate.js";

// What reviews keep in ccr's state folder. docs/guide/review.md has the formats.

export function reviewState({ stateDir }: ProjectLocation, ...parts: string[]): string {
  return join(stateDir, "review", ...parts);
}

/** The code under review may be written to collide with something else, so this is not `idOf`. */
export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}
