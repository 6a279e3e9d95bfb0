import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { claudeFolder } from "../../agents/claude/folders.js";
import type { Project } from "../../git/project.js";
import { CcrError } from "../../support/errors.js";
import { foldersAbove, relativePathInside } from "../../support/file-paths.js";
import { ifPresent } from "../../support/files.js";
import { normalizeKey } from "../../support/schema.js";
import { truncate } from "../../support/text.js";
import { autoMemoryFile, rootMemoryFile, skillFile } from "./paths.js";
import { globsForFiles, parseGlobs, rulesFileFor, scopeFrontMatter } from "./rule-globs.js";

export const MEMORY_TARGETS = {
  root: "the project's CLAUDE.md",
  local: "CLAUDE.local.md, for you alone",
  "dir[:FOLDER]": "the CLAUDE.md of the corrected files' folder",
  "rules[:GLOBS]": ".claude/rules/, for the corrected files' paths",
  global: "~/.claude/CLAUDE.md, for all your projects",
  "user-rules": "~/.claude/rules/learned.md",
  memory: "this project's auto memory",
  agents: "AGENTS.md",
  review: "REVIEW.md, for ccr review alone",
  "skill[:NAME]": "the skill that the correction followed",
};

/** A user may give the file's name instead of the target's. */
const ALIASES = new Map([
  ["project", "root"],
  ["claude.md", "root"],
  ["claude.local.md", "local"],
  ["agents.md", "agents"],
  ["review.md", "review"],
  ["automemory", "memory"],
]);

/** The files that a lesson corrects, and the skill that ran before it. */
export interface LessonOrigin {
  files: string[];
  skill: string | null;
}

export interface MemoryTargetFile {
  path: string;
  /** The front matter for the file, if it has to be created. */
  frontMatter?: string;
}

function folderFile({ root }: Project, input: string, { files }: LessonOrigin): string {
  const [first] = files;
  const containsAllFiles = (folder: string): boolean => files.every((file) => file.startsWith(`${folder}/`));
  const folder = input || (first && (foldersAbove(first).find(containsAllFiles) ?? "."));
  if (!folder) throw new CcrError("USAGE", "This lesson corrects no known file. Name the folder, as in dir:src/api.");
  const path = resolve(root, folder, "CLAUDE.md");
  if (relativePathInside(root, path) && ifPresent(() => statSync(resolve(root, folder)))?.isDirectory()) return path;
  throw new CcrError("NOT_FOUND", `${folder} is not a folder of this project. Give its path from ${root}.`);
}

function namedSkillFile(project: Project, name: string | null): string {
  if (!name) throw new CcrError("USAGE", "This lesson followed no skill. Name one, as in skill:deploy.");
  const path = skillFile(project, name.replace(/^\//, ""));
  if (path) return path;
  throw new CcrError("NOT_FOUND", `Neither you nor this project has a skill "${name}" that ccr may change.`);
}

/** Resolves a value of `--to`, such as `root` or `dir:src/api`, to a file. */
export function resolveMemoryTarget(project: Project, target: string, origin: LessonOrigin): MemoryTargetFile {
  const [input = "", ...rest] = target.trim().split(":");
  const detail = rest.join(":").trim();
  const name = ALIASES.get(normalizeKey(input)) ?? normalizeKey(input);
  if (name === "dir") return { path: folderFile(project, detail, origin) };
  if (name === "rules") {
    const globs = detail ? parseGlobs(project, detail) : globsForFiles(origin.files);
    return { path: rulesFileFor(join(project.root, ".claude/rules"), globs), frontMatter: scopeFrontMatter(globs) };
  }
  if (name === "skill") return { path: namedSkillFile(project, detail || origin.skill) };
  const fixed = new Map([
    ["root", () => rootMemoryFile(project)],
    ["local", () => join(project.root, "CLAUDE.local.md")],
    ["global", () => join(claudeFolder(), "CLAUDE.md")],
    ["userrules", () => rulesFileFor(join(claudeFolder(), "rules"), [])],
    ["memory", () => autoMemoryFile(project)],
    ["agents", () => join(project.root, "AGENTS.md")],
    ["review", () => join(project.root, "REVIEW.md")],
  ]).get(name);
  if (fixed && !detail) return { path: fixed() };
  const choices = Object.keys(MEMORY_TARGETS).join(", ");
  throw new CcrError("USAGE", `"${truncate(target, 100)}" is not a target. Choose from: ${choices}.`);
}
