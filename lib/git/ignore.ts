import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText, remove, replaceUserFile } from "../support/files.js";
import { LOCAL_SETTINGS } from "../agents/claude/folders.js";
import { MANIFEST, REPORTS } from "../state/layout.js";
import { git, gitQuery, splitNul, type Repo } from "./run.js";

function checkIgnore(repo: Repo, paths: readonly string[], flags: readonly string[]): string[] {
  if (paths.length === 0) return [];
  // check-ignore refuses literal pathspecs. "./" keeps a leading colon from being read as magic.
  const options = { input: paths.map((path) => `./${path}\0`).join(""), env: { GIT_LITERAL_PATHSPECS: "0" } };
  return splitNul(gitQuery(repo, ["check-ignore", ...flags, "-z", "--stdin"], options)).map((path) => path.slice(2));
}

/** Those of `paths` that git ignores. A tracked file is never ignored. */
export function ignoredPaths(repo: Repo, paths: readonly string[]): Set<string> {
  // git goes through the whole index for each path, so it is asked that only of those that a pattern matches.
  return new Set(checkIgnore(repo, checkIgnore(repo, paths, ["--no-index"]), []));
}

export function isTracked(repo: Repo, path: string): boolean {
  return git(repo, ["ls-files", "--", path]) !== "";
}

const BLOCK = `# ccr begin\n/${MANIFEST}*\n/${REPORTS}/\n/${LOCAL_SETTINGS}\n# ccr end\n`;

function excludeFile(repo: Repo): string {
  return join(repo.commonDir, "info/exclude");
}

/** Keeps what ccr writes out of `git status`, without touching a tracked file. */
export function excludeOwnFiles(repo: Repo): void {
  const path = excludeFile(repo);
  const text = readText(path) ?? "";
  if (text.includes(BLOCK)) return;
  mkdirSync(dirname(path), { recursive: true });
  // In front, so that taking it out again leaves the file as it was, with or without a last newline.
  replaceUserFile(path, BLOCK + text);
}

export function stopExcludingOwnFiles(repo: Repo): void {
  const path = excludeFile(repo);
  const text = readText(path);
  if (text === BLOCK) remove(path);
  else if (text?.includes(BLOCK)) replaceUserFile(path, text.replace(BLOCK, ""));
}
