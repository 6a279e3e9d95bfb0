import { lstatSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Warn } from "../support/errors.js";
import { ifPresent, listFolder, readText, remove, removeIfEmpty, writeAtomic } from "../support/files.js";
import { packagePath } from "../support/package-path.js";
import { withCommandName } from "./command-name.js";

/** As a skill's .gitignore, it keeps the copy out of `git status` and marks it as ccr's. */
const MARK =
  "# Written by ccr init, which overwrites this folder's SKILL.md. Delete this file to make it your own.\n*\n";

export function isOwnSkill(folder: string): boolean {
  return readText(join(folder, ".gitignore")) === MARK;
}

function skillFolders(parent: string): { name: string; folder: string }[] {
  return listFolder(packagePath("skill")).map((name) => ({ name, folder: join(parent, name) }));
}

/** The front matter allows both of the command's names. The text gets the one that reaches this tool. */
function skillText(name: string): string {
  const text = readText(packagePath("skill", name, "SKILL.md")) ?? "";
  const bodyStart = text.indexOf("\n---");
  return text.slice(0, bodyStart) + withCommandName(text.slice(bodyStart));
}

function copySkill(name: string, folder: string): void {
  const files = { ".gitignore": MARK, "SKILL.md": skillText(name) };
  mkdirSync(folder, { recursive: true });
  try {
    for (const [file, text] of Object.entries(files))
      if (readText(join(folder, file)) !== text) writeAtomic(join(folder, file), text);
  } catch (error) {
    // Without its mark, the folder would pass for someone else's from now on.
    removeIfEmpty(folder);
    throw error;
  }
}

/** Copies the slash commands into an agent's folder of skills. A skill of the same name that someone else wrote stays. */
export function installSkills(parent: string, warn: Warn): void {
  for (const { name, folder } of skillFolders(parent)) {
    if (!ifPresent(() => lstatSync(folder)) || isOwnSkill(folder)) copySkill(name, folder);
    else warn(`${folder} is not ccr's, so it was left alone and /${name} stays as it is.`);
  }
}

export function uninstallSkills(parent: string): void {
  for (const { folder } of skillFolders(parent).filter(({ folder }) => isOwnSkill(folder))) {
    for (const file of ["SKILL.md", ".gitignore"]) remove(join(folder, file));
    removeIfEmpty(folder);
    removeIfEmpty(dirname(folder));
  }
}
