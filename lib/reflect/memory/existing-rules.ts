import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { claudeFolder } from "../../agents/claude/folders.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { messageOf } from "../../support/errors.js";
import { foldersAbove, relativePathInside } from "../../support/file-paths.js";
import { ifPresent, readUserText } from "../../support/files.js";
import { importedPaths, MAX_IMPORT_DEPTH } from "../../support/markdown-imports.js";
import { acceptedIn } from "../journal.js";
import { REFLECT_LIMITS } from "../limits.js";
import type { QueueItem } from "../queue/item.js";
import { resolveMemoryPath } from "./edit.js";
import { textBlocksOf } from "./markdown.js";
import { autoMemoryFile, CLAUDE_MD_FILES, skillFile } from "./paths.js";

/** A rule that is in a memory file now. */
export interface ExistingRule {
  path: string;
  line: number;
  text: string;
  /** The file's modification time. The rule was written no later than this. */
  modifiedMs: number;
}

function rulesFilesIn(claudeDir: string): string[] {
  const folder = join(claudeDir, "rules");
  const names = ifPresent(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return names.filter((name) => name.endsWith(".md")).map((name) => join(folder, name));
}

function memoryFiles(project: Project, items: readonly QueueItem[]): string[] {
  const folders = unique(items.flatMap(({ files }) => files).flatMap(foldersAbove));
  const inFolders = folders.flatMap((folder) => [`${folder}/CLAUDE.md`, `${folder}/AGENTS.md`]);
  return [
    ...[...CLAUDE_MD_FILES, "AGENTS.md", "REVIEW.md", ...inFolders].map((file) => join(project.root, file)),
    ...rulesFilesIn(join(project.root, ".claude")),
    ...unique(items.flatMap(({ skill }) => skill ?? [])).flatMap((name) => skillFile(project, name) ?? []),
    join(claudeFolder(), "CLAUDE.md"),
    ...rulesFilesIn(claudeFolder()),
    autoMemoryFile(project),
  ];
}

/** Reads the rules of every memory file that applies to `items`, and of every file that a rule was accepted into. */
export function existingRules(project: Project, items: readonly QueueItem[]): ExistingRule[] {
  const accepted = acceptedIn(project).flatMap(({ rule, written }) => (rule ? written.map(({ path }) => path) : []));
  const importDepths = new Map([...memoryFiles(project, items), ...accepted].map((path) => [path, 0]));
  const byFile = new Map<string, ExistingRule[]>();
  // A loop over a map also visits the keys that are added during it.
  for (const [unresolved, depth] of importDepths) {
    if (!existsSync(unresolved)) continue;
    try {
      const path = resolveMemoryPath(project, unresolved);
      const text = readUserText(path, REFLECT_LIMITS.memoryFileBytes) ?? "";
      const modifiedMs = statSync(path).mtimeMs;
      const rules = textBlocksOf(text).map(({ text, from }) => ({ path, line: from + 1, text, modifiedMs }));
      byFile.set(path, rules);
      for (const file of depth < MAX_IMPORT_DEPTH ? importedPaths(path, text) : []) {
        const isProjectDocument = /\.md$/i.test(file) && relativePathInside(project.root, file) !== null;
        if (isProjectDocument && !importDepths.has(file)) importDepths.set(file, depth + 1);
      }
    } catch (error) {
      project.warn(`${messageOf(error).replace(/\.$/, "")}. Its rules were not compared.`);
    }
  }
  return [...byFile.values()].flat();
}
