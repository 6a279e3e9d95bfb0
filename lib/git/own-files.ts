import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { CcrError } from "../support/errors.js";
import { pathBelow, realPath } from "../support/files.js";
import { excludeOwnFiles } from "./ignore.js";
import type { Place } from "./locate.js";

/** The absolute path of `file` in a project. A link that came with the repository cannot lead it elsewhere. */
export function pathInProject({ root }: Place, file: string): string {
  const path = join(root, file);
  if (pathBelow(root, join(realPath(dirname(path)), "file")) !== null) return path;
  throw new CcrError("UNWRITABLE", `${dirname(path)} is a link that leads out of the project`);
}

/** Makes ready to write one of ccr's own files in a project, out of sight of `git status`. Returns its path. */
export function prepareOwnFile(place: Place, file: string): string {
  const path = pathInProject(place, file);
  if (place.repo) excludeOwnFiles(place.repo);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}
