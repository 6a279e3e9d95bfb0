import { existsSync, lstatSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { MANIFEST, REPORTS } from "../../state/layout.js";
import { CcrError } from "../../support/errors.js";
import { realPath, relativePathInside } from "../../support/file-paths.js";
import { readText, remove, removeIfEmpty, replaceUserFile, writeAtomic, writeIfMissing } from "../../support/files.js";
import { withoutBom } from "../../support/text.js";
import type { ProjectLocation } from "../locate.js";
import type { Repo } from "../run.js";
import { isTracked } from "./ignore.js";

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

// Uninstalling finds each of these by its exact text, so none may change.
const EXCLUDE_BLOCK = `# ccr begin\n/${MANIFEST}*\n/${REPORTS}/\n/.claude/settings.local.json\n# ccr end\n`;
const FOLDER_IGNORE = "# Written by ccr.\n/.gitignore\n/.session-manifest.json*\n/settings.local.json\n";
const NPM_EXCLUDE_BLOCK = "# ccr begin\n/.claude/.npmignore\n# ccr end\n";
const NPM_IGNORE_HEADER = "# Written by ccr, from .gitignore, which npm does not read beside this file.\n";

const GIT_IGNORE = ".claude/.gitignore";
const NPM_IGNORE = ".claude/.npmignore";

/** Null for anything but a regular file: a link from a stranger's repository may lead anywhere. */
function readIgnoreFile(path: string): string | null {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readText(path) : null;
}

function addExcludeBlock({ commonDir }: Repo, block: string): void {
  const path = join(commonDir, "info/exclude");
  const text = readText(path) ?? "";
  if (text.includes(block)) return;
  mkdirSync(dirname(path), { recursive: true });
  // The block goes first, so that removing it restores the file exactly, with or without a final newline.
  replaceUserFile(path, block + text);
}

/** Tools such as `npm pack` read the ignore files of the work tree, and not git's `info/exclude`. */
function writeIgnoreFiles({ root, repo }: ProjectLocation): void {
  const gitIgnore = readIgnoreFile(join(root, GIT_IGNORE));
  if (gitIgnore === FOLDER_IGNORE) return;
  const folder = dirname(join(root, GIT_IGNORE));
  if (!existsSync(folder) || relativePathInside(root, realPath(folder)) === null) return;
  if (gitIgnore === null && writeIfMissing(join(root, GIT_IGNORE), FOLDER_IGNORE)) return;
  // The project has a .gitignore of its own there, which may be tracked.
  const npmIgnore = readIgnoreFile(join(root, NPM_IGNORE));
  const wanted = `${NPM_IGNORE_HEADER}${withoutBom(gitIgnore ?? "")}\n${FOLDER_IGNORE}`;
  if (npmIgnore === wanted || (npmIgnore !== null && !npmIgnore.startsWith(NPM_IGNORE_HEADER))) return;
  if (repo && npmIgnore !== null && isTracked(repo, NPM_IGNORE)) return;
  if (repo) addExcludeBlock(repo, NPM_EXCLUDE_BLOCK);
  writeAtomic(join(root, NPM_IGNORE), wanted);
}

/** Whether `npm pack` reads an ignore file of the project's own beside the manifest, and so none of ccr's. */
export function isManifestPacked({ root }: ProjectLocation): boolean {
  const path = join(root, NPM_IGNORE);
  const isPackage = existsSync(path) && existsSync(join(root, "package.json"));
  return isPackage && !/^\/?\.session-manifest\.json\*\r?$/m.test(readIgnoreFile(path) ?? "");
}

/** Keeps ccr's files out of `git status` and out of packages, without changing a tracked file. */
export function hideOwnFiles(location: ProjectLocation): void {
  if (location.repo) addExcludeBlock(location.repo, EXCLUDE_BLOCK);
  writeIgnoreFiles(location);
}

export function stopHidingOwnFiles({ root, repo }: ProjectLocation): void {
  if (repo) {
    const path = join(repo.commonDir, "info/exclude");
    const text = readText(path) ?? "";
    const rest = text.replace(EXCLUDE_BLOCK, "").replace(NPM_EXCLUDE_BLOCK, "");
    if (rest !== text && rest === "") remove(path);
    else if (rest !== text) replaceUserFile(path, rest);
  }
  for (const file of [GIT_IGNORE, NPM_IGNORE]) {
    const text = readIgnoreFile(join(root, file));
    const isOwn = text === FOLDER_IGNORE || text?.startsWith(NPM_IGNORE_HEADER);
    if (!isOwn || (repo && isTracked(repo, file))) continue;
    remove(join(root, file));
    removeIfEmpty(dirname(join(root, file)));
  }
}
