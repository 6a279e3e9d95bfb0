import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { claudeFolder } from "../../agents/claude/folders.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { messageOf } from "../../support/errors.js";
import { ancestors, pathBelow } from "../../support/file-paths.js";
import { ifPresent } from "../../support/files.js";
import { acceptedIn } from "../journal.js";
import type { Item } from "../queue/item.js";
import { openMemoryFile } from "./edit.js";
import { passagesOf } from "./markdown.js";
import { autoMemoryFile, HIDE_AGENTS_FILE, skillFile } from "./places.js";

/** A rule that a memory file holds today. */
export interface ExistingRule {
  path: string;
  line: number;
  text: string;
  /** When its file last changed, which is the latest that it can have been written. */
  modifiedMs: number;
}

function rulesFilesIn(claudeDir: string): string[] {
  const folder = join(claudeDir, "rules");
  const names = ifPresent(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return names.filter((name) => name.endsWith(".md")).map((name) => join(folder, name));
}

function memoryFiles(project: Project, items: readonly Item[]): string[] {
  const folders = unique(items.flatMap(({ files }) => files).flatMap((file) => ancestors(posix.dirname(file))));
  const inFolders = folders.flatMap((folder) => [`${folder}/CLAUDE.md`, `${folder}/AGENTS.md`]);
  return [
    ...[...HIDE_AGENTS_FILE, "AGENTS.md", "REVIEW.md", ...inFolders].map((file) => join(project.root, file)),
    ...rulesFilesIn(join(project.root, ".claude")),
    ...unique(items.flatMap(({ skill }) => skill ?? [])).flatMap((name) => skillFile(project, name) ?? []),
    join(claudeFolder(), "CLAUDE.md"),
    ...rulesFilesIn(claudeFolder()),
    autoMemoryFile(project),
  ];
}

/** The project's own documents that a memory file takes in with @path. */
function importsOf({ root }: Project, path: string, text: string): string[] {
  const named = [...text.matchAll(/(?<!\S)@(\S+\.md)\b/g)].map(([, file = ""]) => resolve(dirname(path), file));
  return named.filter((file) => pathBelow(root, file) !== null);
}

/** The rules in all the files that apply where `items` were said, and wherever else one was accepted. */
export function existingRules(project: Project, items: readonly Item[]): ExistingRule[] {
  const accepted = acceptedIn(project).flatMap(({ rule, written }) => (rule ? written : []));
  const paths = new Set([...memoryFiles(project, items), ...accepted.map(({ path }) => path)]);
  const byFile = new Map<string, ExistingRule[]>();
  // A set's loop also visits what is added on the way.
  for (const named of paths) {
    if (!existsSync(named)) continue;
    try {
      const { path, text } = openMemoryFile(project, named);
      const modifiedMs = statSync(path).mtimeMs;
      const rules = passagesOf(text).map(({ text, from }) => ({ path, line: from + 1, text, modifiedMs }));
      byFile.set(path, rules);
      for (const imported of importsOf(project, path, text)) paths.add(imported);
    } catch (error) {
      project.warn(`${messageOf(error)} Its rules were not compared.`);
    }
  }
  return [...byFile.values()].flat();
}
