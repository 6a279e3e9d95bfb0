import { join } from "node:path";
import { ignoredPaths } from "../../git/file-rules/ignore.js";
import type { Project } from "../../git/project.js";
import { relativePathInside } from "../../support/file-paths.js";
import { readUserText } from "../../support/files.js";
import { importedPaths } from "../../support/markdown-imports.js";
import { splitLines } from "../../support/text.js";
import { resolveMemoryPath, type MemoryEdit } from "./edit.js";
import { CLAUDE_MD_FILES, isAutoMemory, isAutoMemoryOn, reliesOnAgentsFile, rootMemoryFile } from "./paths.js";
import { applySplice } from "./splice.js";
import { resolveLinks } from "./text-file.js";

const LOADED_MEMORY_LINES = 200;

function loadsAgentsFile(project: Project): boolean {
  const rootFile = rootMemoryFile(project);
  const isAgentsFile = (path: string): boolean => resolveLinks(path) === resolveLinks(join(project.root, "AGENTS.md"));
  if (isAgentsFile(rootFile)) return true;
  const text = readUserText(resolveMemoryPath(project, rootFile));
  return text === null || importedPaths(rootFile, text).some(isAgentsFile);
}

/** Returns the warnings to show before an edit. Most say why Claude Code may not see the rule. */
export function cautionsOf(project: Project, { file, splice }: MemoryEdit): string[] {
  if (!splice) return [];
  const projectPath = relativePathInside(project.root, file.path) ?? "";
  const cautions: string[] = [];
  if (CLAUDE_MD_FILES.includes(projectPath) && reliesOnAgentsFile(project)) {
    const fix = "Add the line @AGENTS.md to keep it.";
    cautions.push(`Once there is a ${projectPath}, Claude Code stops reading AGENTS.md. ${fix}`);
  }
  if (projectPath === "AGENTS.md" && !loadsAgentsFile(project)) {
    cautions.push("Claude Code reads CLAUDE.md here, and not AGENTS.md. Add the line @AGENTS.md to CLAUDE.md.");
  }
  if (projectPath === "CLAUDE.local.md" && project.repo && ignoredPaths(project.repo, [projectPath]).size === 0) {
    cautions.push("git does not ignore CLAUDE.local.md. Add it to .gitignore to keep it to yourself.");
  }
  if (isAutoMemory(file.path)) {
    const line = splitLines(applySplice(file.text.slice(0, splice.at), splice)).length;
    if (!isAutoMemoryOn(project)) cautions.push("Auto memory is switched off, so Claude Code will not read this.");
    else if (line > LOADED_MEMORY_LINES)
      cautions.push(`Claude Code loads only its first ${LOADED_MEMORY_LINES} lines.`);
  }
  return cautions;
}
