import { statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { canAccess } from "./files.js";

export function isProgram(path: string): boolean {
  return canAccess(path, "run") && statSync(path).isFile();
}

/** The file that a shell would run for `name`. Relative folders on PATH are skipped, since a project can fill them. */
export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(isProgram);
}
