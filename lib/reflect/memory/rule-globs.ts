import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { ifPresent, listFolder, readUserText } from "../../support/files.js";
import { parseFrontMatter, parseGlobList } from "../../support/front-matter.js";

const NAME_CHARS = 40;

function escapeGlob(path: string): string {
  return path.replace(/[[\]*?\\]|^[!#]/g, "\\$&");
}

/** Returns a glob for each file's folder. A file at the root gets its own, since its folder is the whole project. */
export function globsForFiles(files: readonly string[]): string[] {
  const folders = unique(files.map((file) => posix.dirname(file))).filter((folder) => folder !== ".");
  const outermost = folders.filter((folder) => !folders.some((other) => folder.startsWith(`${other}/`)));
  const atRoot = files.filter((file) => !file.includes("/"));
  return [...outermost.map((folder) => `${escapeGlob(folder)}/**`), ...atRoot.map(escapeGlob)].sort();
}

/** Parses what a user typed after `rules:`. A folder becomes a glob for everything in it. */
export function parseGlobs({ root }: Project, input: string): string[] {
  const parts = parseGlobList(input).map((part) => part.replace(/^\.\/|\/$/g, ""));
  const isFolder = (path: string): boolean => ifPresent(() => statSync(join(root, path)))?.isDirectory() === true;
  return unique(parts.filter(Boolean).map((part) => (isFolder(part) ? `${escapeGlob(part)}/**` : part))).sort();
}

function readRuleGlobs(file: string): string[] | null {
  try {
    const { fields } = parseFrontMatter(readUserText(file) ?? "");
    return fields && parseGlobList(fields.paths).sort();
  } catch {
    // The file's globs are unknown, so no rule is added to it.
    return null;
  }
}

/** Finds the rules file with exactly these globs, or else an unused name. No globs means all files. */
export function rulesFileFor(folder: string, globs: readonly string[]): string {
  const hasSameGlobs = (path: string): boolean => readRuleGlobs(path)?.join("\n") === globs.join("\n");
  const files = listFolder(folder).filter((name) => name.endsWith(".md"));
  const existing = globs.length > 0 && files.map((name) => join(folder, name)).find(hasSameGlobs);
  if (existing) return existing;
  const words = (globs[0] ?? "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["learned"];
  const name = words.join("-").slice(0, NAME_CHARS);
  for (let number = 1; ; number++) {
    const path = join(folder, number === 1 ? `${name}.md` : `${name}-${number}.md`);
    if (!existsSync(path) || hasSameGlobs(path)) return path;
  }
}

export function scopeFrontMatter(globs: readonly string[]): string {
  const items = globs.map((glob) => `  - ${JSON.stringify(glob)}\n`);
  return globs.length > 0 ? `---\npaths:\n${items.join("")}---\n\n` : "";
}
