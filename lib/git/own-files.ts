import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { MANIFEST, REPORTS } from "../state/layout.js";
import { CcrError } from "../support/errors.js";
import { realPath, relativePathInside } from "../support/file-paths.js";
import { readText, remove, replaceUserFile, writeIfMissing } from "../support/files.js";
import type { ProjectLocation } from "./locate.js";

/** The absolute path of `file` in a project. It throws if a symlinked folder leads outside the project. */
export function pathInProject({ root }: ProjectLocation, file: string): string {
  const path = join(root, file);
  if (relativePathInside(root, join(realPath(dirname(path)), "file")) !== null) return path;
  throw new CcrError("UNWRITABLE", `${dirname(path)} is a link that leads out of the project`);
}

/** Creates the folder for one of ccr's files in a project, and hides the file from git. Returns its path. */
export function prepareOwnFile(location: ProjectLocation, file: string): string {
  const path = pathInProject(location, file);
  mkdirSync(dirname(path), { recursive: true });
  hideOwnFiles(location);
  return path;
}

// Uninstalling finds both of these by their exact text, so neither may change.
const EXCLUDE_BLOCK = `# ccr begin\n/${MANIFEST}*\n/${REPORTS}/\n/.claude/settings.local.json\n# ccr end\n`;
const FOLDER_IGNORE = "# Written by ccr.\n/.gitignore\n/.session-manifest.json*\n/settings.local.json\n";

/** Keeps ccr's files out of `git status`, without changing a tracked file. `.claude` must exist. */
export function hideOwnFiles({ root, repo }: ProjectLocation): void {
  // A plain folder may become a repository later, and its first `git add` must skip ccr's files.
  if (!repo) return void writeIfMissing(join(root, ".claude/.gitignore"), FOLDER_IGNORE);
  const path = join(repo.commonDir, "info/exclude");
  const text = readText(path) ?? "";
  if (text.includes(EXCLUDE_BLOCK)) return;
  mkdirSync(dirname(path), { recursive: true });
  // The block goes first, so that removing it restores the file exactly, with or without a final newline.
  replaceUserFile(path, EXCLUDE_BLOCK + text);
}

export function stopHidingOwnFiles({ root, repo }: ProjectLocation): void {
  if (repo) {
    const path = join(repo.commonDir, "info/exclude");
    const text = readText(path);
    if (text === EXCLUDE_BLOCK) remove(path);
    else if (text?.includes(EXCLUDE_BLOCK)) replaceUserFile(path, text.replace(EXCLUDE_BLOCK, ""));
  }
  const ignoreFile = join(root, ".claude/.gitignore");
  if (readText(ignoreFile) === FOLDER_IGNORE) remove(ignoreFile);
}
