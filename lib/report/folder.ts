import { dirname, join } from "node:path";
import { shortId } from "../git/commits.js";
import { prepareOwnFile } from "../git/file-rules/own-files.js";
import type { Project } from "../git/project.js";
import { REPORTS, statePath } from "../state/layout.js";
import { describeFileError } from "../support/errors.js";
import { realPath, relativePathInside } from "../support/file-paths.js";
import { listFolder, makePrivateFolder, readText, writeIfMissing } from "../support/files.js";
import { packagePath } from "../support/package-path.js";
import { formatLocalTimestamp, parseLocalTimestamp } from "../support/time.js";

/** Where reports go when the work tree cannot take them. */
function fallbackFolder({ stateDir }: Project): string {
  return statePath(stateDir, "reviews/");
}

function reserveIn(folder: string, commit: string | null): string {
  const placeholder = readText(packagePath("templates/placeholder.html")) ?? "";
  // Two reports in one second: the later one takes the next second's name.
  for (let time = Date.now(); ; time += 1000) {
    const path = join(
      folder,
      `${formatLocalTimestamp(new Date(time))}${commit ? `-${shortId(commit)}` : ""}-review.html`,
    );
    if (writeIfMissing(path, placeholder)) return path;
  }
}

/** Picks a new report's path, and puts a page there that waits for it. */
export function reserveReport(project: Project, commit: string | null): string {
  try {
    const ignoreFile = prepareOwnFile(project, `${REPORTS}/.gitignore`);
    // Keeps reports out of `git status` also after an uninstall, and in a folder that becomes a repository later.
    writeIfMissing(ignoreFile, "*\n");
    return reserveIn(dirname(ignoreFile), commit);
  } catch (error) {
    project.warn(
      `Cannot write to ${join(project.root, REPORTS)}: ${describeFileError(error)}. Reports go to ${fallbackFolder(project)}.`,
    );
    makePrivateFolder(fallbackFolder(project));
    return reserveIn(fallbackFolder(project), commit);
  }
}

export function isPlaceholder(path: string): boolean {
  return /^<!doctype html>\s*<html lang="en" data-ccr-placeholder>/.test(readText(path) ?? "");
}

/** The folders that may hold a project's reports. */
export function reportFolders(project: Project): string[] {
  const usual = join(project.root, REPORTS);
  return relativePathInside(project.root, realPath(usual)) === null
    ? [fallbackFolder(project)]
    : [usual, fallbackFolder(project)];
}

/** When a report was begun. Null for a name that ccr did not pick. */
export function timeInName(name: string): Date | null {
  return parseLocalTimestamp(/^(\d{8}-\d{6})-/.exec(name)?.[1] ?? "");
}

export function isReportOf(name: string, commit: string): boolean {
  return name.endsWith(`-${shortId(commit)}-review.html`) && timeInName(name) !== null;
}

/** The reports of a commit, oldest first. */
export function reportsOf(project: Project, commit: string): string[] {
  return reportFolders(project).flatMap((folder) =>
    listFolder(folder)
      .filter((name) => isReportOf(name, commit))
      .sort()
      .map((name) => join(folder, name)),
  );
}
