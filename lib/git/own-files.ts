import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { CcrError } from "../support/errors.js";
import { pathBelow, realPath } from "../support/file-paths.js";
import { readText, remove, writeNew } from "../support/files.js";
import { excludeOwnFiles, stopExcludingOwnFiles } from "./ignore.js";
import type { ProjectLocation } from "./locate.js";

/** The absolute path of `file` in a project. A link that came with the repository cannot lead it elsewhere. */
export function pathInProject({ root }: ProjectLocation, file: string): string {
  const path = join(root, file);
  if (pathBelow(root, join(realPath(dirname(path)), "file")) !== null) return path;
  throw new CcrError("UNWRITABLE", `${dirname(path)} is a link that leads out of the project`);
}

/** Makes ready to write one of ccr's own files in a project, out of sight of `git status`. Returns its path. */
export function prepareOwnFile(place: ProjectLocation, file: string): string {
  const path = pathInProject(place, file);
  mkdirSync(dirname(path), { recursive: true });
  hideOwnFiles(place);
  return path;
}

/** A plain folder may become a repository, and its first `git add` must not take ccr's files along. */
const FOLDER_IGNORE = "# Written by ccr.\n/.gitignore\n/.session-manifest.json*\n/settings.local.json\n";

/** `.claude` must exist. */
export function hideOwnFiles({ root, repo }: ProjectLocation): void {
  if (repo) excludeOwnFiles(repo);
  else writeNew(join(root, ".claude/.gitignore"), FOLDER_IGNORE);
}

export function stopHidingOwnFiles({ root, repo }: ProjectLocation): void {
  if (repo) stopExcludingOwnFiles(repo);
  const path = join(root, ".claude/.gitignore");
  if (readText(path) === FOLDER_IGNORE) remove(path);
}
