import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { claudeFolder, LOCAL_SETTINGS } from "../../agents/claude/folders.js";
import { projectFolderName } from "../../agents/claude/past-sessions.js";
import { isTracked } from "../../git/file-rules/ignore.js";
import type { Project } from "../../git/project.js";
import { messageOf } from "../../support/errors.js";
import { relativePathInside } from "../../support/file-paths.js";
import { listFolder, readJson } from "../../support/files.js";
import { packagePath } from "../../support/package-path.js";
import { isRecord } from "../../support/schema.js";
import { projectKey } from "../state.js";

const FOLDER_NAME_CHARS = 200;

/** Claude Code reads a project's AGENTS.md only if none of these files exists. */
export const CLAUDE_MD_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

export function reliesOnAgentsFile({ root }: Project): boolean {
  return existsSync(join(root, "AGENTS.md")) && !CLAUDE_MD_FILES.some((file) => existsSync(join(root, file)));
}

export function rootMemoryFile({ root }: Project): string {
  return [join(root, "CLAUDE.md"), join(root, ".claude/CLAUDE.md")].find(existsSync) ?? join(root, "CLAUDE.md");
}

/** Reads only the user's own settings, because a repository must not choose where ccr writes. */
function claudeSetting(project: Project, name: string): unknown {
  const local = join(project.root, LOCAL_SETTINGS);
  const isUntracked = existsSync(local) && !(project.repo && isTracked(project.repo, LOCAL_SETTINGS));
  const values = [...(isUntracked ? [local] : []), join(claudeFolder(), "settings.json")].map((path) => {
    try {
      const settings = readJson(path);
      return isRecord(settings) ? settings[name] : undefined;
    } catch (error) {
      return void project.warn(`${messageOf(error)}, so its settings for auto memory do not apply.`);
    }
  });
  return values.find((value) => value !== undefined);
}

export function isAutoMemoryOn(project: Project): boolean {
  const disabled = /^(1|true)$/i.test(process.env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? "");
  return !disabled && claudeSetting(project, "autoMemoryEnabled") !== false;
}

export function isAutoMemory(path: string): boolean {
  return basename(path) === "MEMORY.md";
}

/** Returns the auto memory file that every session loads. All of a repository's work trees share it. */
export function autoMemoryFile(project: Project): string {
  const setting = claudeSetting(project, "autoMemoryDirectory");
  const customFolder = typeof setting === "string" ? setting.replace(/^~(?=\/)/, homedir) : "";
  if (isAbsolute(customFolder)) return join(customFolder, "MEMORY.md");
  const projects = join(claudeFolder(), "projects");
  const name = projectFolderName(projectKey(project));
  const isShortened = (folder: string): boolean => folder.startsWith(name.slice(0, FOLDER_NAME_CHARS));
  const folder = name.length > FOLDER_NAME_CHARS ? (listFolder(projects).find(isShortened) ?? name) : name;
  return join(projects, folder, "memory/MEMORY.md");
}

/** Returns null for a built-in command, and for a plugin's or ccr's skill, which an upgrade would overwrite. */
export function skillFile({ root }: Project, name: string): string | null {
  if (!/^[\w-]+(?::[\w-]+)*$/.test(name)) return null;
  const files = [join(root, ".claude"), claudeFolder()].flatMap((folder) => {
    const isCopy = existsSync(packagePath("skill", name)) && existsSync(join(folder, "skills", name, ".gitignore"));
    const command = `${join(folder, "commands", ...name.split(":"))}.md`;
    return isCopy ? [] : [join(folder, "skills", name, "SKILL.md"), command];
  });
  return files.find(existsSync) ?? null;
}

/** Formats a path for display: relative to the project, or else to the home folder. */
export function displayPath({ root }: Project, path: string): string {
  const inHome = relativePathInside(homedir(), path);
  return relativePathInside(root, path) ?? (inHome ? `~/${inHome}` : path);
}
