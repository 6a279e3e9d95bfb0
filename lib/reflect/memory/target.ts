import { statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { claudeFolder } from "../../agents/claude/folders.js";
import type { Project } from "../../git/project.js";
import { CcrError } from "../../support/errors.js";
import { ancestors, pathBelow } from "../../support/file-paths.js";
import { ifPresent } from "../../support/files.js";
import { looseName } from "../../support/schema.js";
import { truncate } from "../../support/text.js";
import { autoMemoryFile, rootMemoryFile, skillFile } from "./places.js";
import { globsAround, globsOf, rulesFileFor, scopeFrontMatter } from "./scope.js";

export const TARGETS = {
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

/** People also name the file. */
const ALIASES = new Map([
  ["project", "root"],
  ["claude.md", "root"],
  ["claude.local.md", "local"],
  ["agents.md", "agents"],
  ["review.md", "review"],
  ["automemory", "memory"],
]);

/** What a lesson knows of where it was taught. */
export interface Occasion {
  files: string[];
  skill: string | null;
}

export interface TargetFile {
  path: string;
  /** What a new file begins with. */
  opening?: string;
}

function folderFile({ root }: Project, written: string, { files }: Occasion): string {
  const [first] = files;
  const holdsAll = (folder: string): boolean => files.every((file) => file.startsWith(`${folder}/`));
  const folder = written || (first && (ancestors(posix.dirname(first)).find(holdsAll) ?? "."));
  if (!folder) throw new CcrError("USAGE", "This lesson corrects no known file. Name the folder, as in dir:src/api.");
  const path = resolve(root, folder, "CLAUDE.md");
  if (pathBelow(root, path) && ifPresent(() => statSync(resolve(root, folder)))?.isDirectory()) return path;
  throw new CcrError("NOT_FOUND", `${folder} is not a folder of this project. Give its path from ${root}.`);
}

function scopedFile(project: Project, written: string, { files }: Occasion): TargetFile {
  const globs = written ? globsOf(project, written) : globsAround(files);
  return { path: rulesFileFor(join(project.root, ".claude/rules"), globs), opening: scopeFrontMatter(globs) };
}

function namedSkillFile(project: Project, name: string | null): string {
  if (!name) throw new CcrError("USAGE", "This lesson followed no skill. Name one, as in skill:deploy.");
  const path = skillFile(project, name.replace(/^\//, ""));
  if (path) return path;
  throw new CcrError("NOT_FOUND", `Neither you nor this project has a skill "${name}" that ccr may change.`);
}

/** The file that a target such as `root` or `dir:src/api` stands for. */
export function fileOfTarget(project: Project, target: string, occasion: Occasion): TargetFile {
  const [written = "", ...rest] = target.trim().split(":");
  const detail = rest.join(":").trim();
  const name = ALIASES.get(looseName(written)) ?? looseName(written);
  if (name === "dir") return { path: folderFile(project, detail, occasion) };
  if (name === "rules") return scopedFile(project, detail, occasion);
  if (name === "skill") return { path: namedSkillFile(project, detail || occasion.skill) };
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
  throw new CcrError(
    "USAGE",
    `"${truncate(target, 100)}" is not a target. Choose from: ${Object.keys(TARGETS).join(", ")}.`,
  );
}
