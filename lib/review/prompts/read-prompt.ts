import { readFileSync } from "node:fs";
import { packagePath } from "../../support/package-path.js";

/** Reads a prompt that comes with ccr, by its name below templates/review. */
export function readPrompt(name: string): string {
  return readFileSync(packagePath("templates/review", `${name}.md`), "utf8")
    .replaceAll("\r\n", "\n")
    .trim();
}
