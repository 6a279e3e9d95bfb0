import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Change } from "../../change/change.js";
import { globMatcher } from "../../config/path-rules.js";
import { treeAt } from "../../diff/tree.js";
import { resolveCommit } from "../../git/commits.js";
import { findObjects } from "../../git/objects.js";
import type { Project } from "../../git/project.js";
import { CcrError } from "../../support/errors.js";
import { realPath, relativePathInside } from "../../support/file-paths.js";

/** Targets that take several words. */
const PHRASES = [/^last \S+ commits?$/i, /^last commit$/i, /^vs\.? \S+$/i, /^pr #?\d+$/i, /^pull request #?\d+$/i];

/** A single word that only a target can be: a keyword, a pull request, a range, or a quoted phrase. */
const TARGET_WORD =
  /^(uncommitted|session|staged|unstaged|pr|HEAD|#\d+)$|^https?:|^(last|vs\.?|pr|pull) |(?<!\/)\.\.(?!\/)[^.]|[^./]\.{2,3}$/i;

const TARGETS = 'Targets are "last commit", "last N commits", "vs BRANCH", A..B, a commit, a branch and "#N".';

/**
 * Returns a glob for the file or folder that `word` names, even a deleted one, or null if there is none. With
 * `mustBePath` an unknown path is accepted, since only the target may have it; `requireMatches` checks it later.
 */
function globOfPath({ root, repo }: Project, cwd: string, word: string, mustBePath = false): string | null {
  const full = realPath(resolve(cwd, word.replaceAll("\\", "/")));
  if (full === root) return "**";
  const path = relativePathInside(root, full);
  if (path === null) return null;
  const exists = existsSync(full) || (repo && !path.includes("\n") && findObjects(repo, [`HEAD:${path}`])[0]);
  if (!exists && word.includes("*")) return word;
  return exists || mustBePath ? `/${path.replace(/[()[\]{}*?|]/g, "[$&]")}` : null;
}

/** Parses `[target] [paths...]`. The paths are returned as globs. */
export function parseTargetAndPaths(
  project: Project,
  cwd: string,
  words: readonly string[],
): { target?: string; paths: string[] } {
  const [first] = words;
  if (first === undefined) return { paths: [] };
  const phrase = [2, 3].find(
    (length) => length <= words.length && PHRASES.some((form) => form.test(words.slice(0, length).join(" "))),
  );
  const isPath = !phrase && globOfPath(project, cwd, first) !== null;
  if (isPath && project.repo && resolveCommit(project.repo, first))
    throw new CcrError("USAGE", `"${first}" is both a path and a commit. Write ./${first} or heads/${first}.`);
  const isNamed = phrase || isPath || TARGET_WORD.test(first) || (project.repo && resolveCommit(project.repo, first));
  if (!isNamed && /^vs\.?$/i.test(first)) throw new CcrError("BAD_TARGET", '"vs" needs a branch, as in: vs main');
  if (!isNamed)
    throw new CcrError("BAD_TARGET", `"${first}" is neither a path in this project nor a target. ${TARGETS}`);
  const length = isPath ? 0 : (phrase ?? 1);
  const paths = words.slice(length).map((word) => {
    const glob = globOfPath(project, cwd, word, true);
    if (glob === null) throw new CcrError("BAD_TARGET", `"${word}" is not a file or folder in this project.`);
    return glob;
  });
  return { target: isPath ? undefined : words.slice(0, length).join(" "), paths };
}

/** Throws if a glob matches no file of the project, since a misspelt one would review nothing and pass a gate. */
export function requireMatches(project: Project, { target, files }: Change, globs: readonly string[]): void {
  const unmatched = globs.filter((glob) => !files.map(({ path }) => path).some(globMatcher([glob])));
  const all = unmatched.length > 0 ? treeAt(project, target.head).list() : [];
  const unknown = unmatched.find((glob) => !all.some(globMatcher([glob])));
  if (unknown !== undefined)
    throw new CcrError("BAD_TARGET", `No file in this project matches "${unknown.replace(/^\//, "")}".`);
}
