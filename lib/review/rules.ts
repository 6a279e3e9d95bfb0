import { posix } from "node:path";
import type { Project } from "../git/project.js";
import { unique } from "../support/collections.js";
import type { Warn } from "../support/errors.js";
import { frontMatterOf, listedGlobs } from "../support/front-matter.js";
import { globMatcher } from "../config/path-rules.js";
import { foldersAbove } from "../support/file-paths.js";
import { REVIEW_LIMITS } from "./limits.js";
import type { RuleFiles } from "./rule-files.js";

export interface Rule {
  file: string;
  text: string;
  /** In words, for a prompt. Null is the whole project. */
  scope: string | null;
  covers: (path: string) => boolean;
}

type Reach = Pick<Rule, "scope" | "covers">;

export const EVERYWHERE: Reach = { scope: null, covers: () => true };

export function reachOf(globs: readonly string[]): Reach {
  return globs.length === 0 ? EVERYWHERE : { scope: globs.join(", "), covers: globMatcher(globs) };
}

const MEMORY_FILE = /^(CLAUDE|CLAUDE\.local|AGENTS)\.md$/i;

/** Each @path outside code, as Claude Code reads them. A name that leads to no file is a mention, not an import. */
function importsOf({ file, text }: Rule): string[] {
  const prose = text.replace(/^\s*(```|~~~)[^]*?^\s*\1/gm, "").replace(/`[^`\n]*`/g, "");
  return [...prose.matchAll(/(?<=^|\s)@((?:\\ |\S)+)/g)]
    .map(([, name = ""]) => name.replaceAll("\\ ", " ").replace(/#.*|[.,;:!?)]+$/, ""))
    .filter((name) => /^[^~/]/.test(name))
    .map((name) => posix.join(posix.dirname(file), name));
}

function withImports(warn: Warn, files: RuleFiles, rule: Rule, seen: Set<string>, depth = 0): Rule[] {
  seen.add(rule.file);
  const imported = (depth < REVIEW_LIMITS.importDepth ? importsOf(rule) : []).flatMap((file) => {
    if (seen.has(file)) return [];
    const text = files.read(file);
    if (text === null && /\.md$/i.test(file))
      warn(`${rule.file} imports ${file}, which is not a readable file in the project.`);
    return text === null ? [] : withImports(warn, files, { ...rule, file, text }, seen, depth + 1);
  });
  return [rule, ...imported];
}

function memoryRules(files: RuleFiles, folder: string): Rule[] {
  const reach: Reach = folder ? { scope: `${folder}/`, covers: (path) => path.startsWith(`${folder}/`) } : EVERYWHERE;
  return [...files.list(folder), ...files.list(posix.join(folder, ".claude"))]
    .filter((path) => MEMORY_FILE.test(posix.basename(path)))
    .map((file) => ({ file, text: files.read(file) ?? "", ...reach }));
}

function scopedRules({ warn }: Project, files: RuleFiles): Rule[] {
  return files
    .list(".claude/rules", true)
    .filter((path) => /\.md$/i.test(path))
    .map((file) => {
      const { fields, body } = frontMatterOf(files.read(file) ?? "");
      if (!fields) warn(`The front matter of ${file} is not valid YAML, so its rules count for all files.`);
      return { file, text: body, ...reachOf(listedGlobs(fields?.paths)) };
    });
}

/** The project's written rules that cover any of `paths`, the most general first. */
export function projectRules(project: Project, files: RuleFiles, paths: readonly string[]): Rule[] {
  const folders = unique(paths.flatMap((path) => foldersAbove(path).reverse()));
  const found = [...folders.flatMap((folder) => memoryRules(files, folder)), ...scopedRules(project, files)]
    .filter(({ covers }) => paths.some(covers))
    .flatMap((rule) => withImports(project.warn, files, rule, new Set()));

  // CLAUDE.md often imports AGENTS.md, or is a link to it.
  const texts = new Set<string>();
  let room: number = REVIEW_LIMITS.rulesBytes;
  return found.filter(({ file, text, scope }) => {
    const isKnown = texts.has(`null ${text}`) || texts.has(`${scope} ${text}`);
    texts.add(`${scope} ${text}`);
    if (isKnown || text.trim() === "") return false;
    room -= Buffer.byteLength(text);
    if (room < 0) project.warn(`The rules are over ${REVIEW_LIMITS.rulesBytes / 1000} kB, so ${file} is left out.`);
    return room >= 0;
  });
}

/** REVIEW.md at the root, which says how to review. `changed` holds all the paths of the diff. */
export function reviewInstructions({ warn }: Project, files: RuleFiles, changed: readonly string[]): Rule | null {
  const isInstructions = (path: string): boolean => /^REVIEW\.md$/i.test(path);
  if (changed.some(isInstructions))
    warn("This change alters REVIEW.md, which steers its review. Read that diff yourself.");
  const file = files.list("").find(isInstructions);
  const text = file && files.read(file);
  if (!file || !text?.trim()) return null;
  if (Buffer.byteLength(text) > REVIEW_LIMITS.instructionsBytes)
    warn(
      `${file} is over ${REVIEW_LIMITS.instructionsBytes / 1000} KB. Every call pays for it, and long rules get lost.`,
    );
  return { file, text, ...EVERYWHERE };
}
