import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { sum } from "../../support/collections.js";
import { ifPresent, listFolder } from "../../support/files.js";
import type { PastSession } from "../events.js";
import { claudeFolder } from "./folders.js";

/** The client names a project's folder after its path. It cuts a name short at 200 characters, and adds a hash. */
export function projectFolderName(root: string): string {
  return root.replace(/[^a-zA-Z0-9]/g, "-");
}

function transcriptsIn(folder: string): string[] {
  return listFolder(folder)
    .filter((file) => file.endsWith(".jsonl"))
    .map((file) => join(folder, file));
}

export function sessionFiles(transcript: string): string[] {
  return [transcript, ...transcriptsIn(join(transcript.replace(/\.jsonl$/, ""), "subagents"))];
}

/** The sessions that began in `root` or below it. */
export function pastSessions(root: string): PastSession[] {
  const projects = join(claudeFolder(), "projects");
  const name = projectFolderName(root);
  const folders = listFolder(projects).filter((folder) => `${folder}-`.startsWith(`${name}-`.slice(0, 200)));
  return folders
    .flatMap((folder) => transcriptsIn(join(projects, folder)))
    .map((path) => {
      const files = sessionFiles(path);
      const stats = files.flatMap((file) => ifPresent(() => statSync(file)) ?? []);
      const bytes = sum(stats, ({ size }) => size);
      const modifiedMs = Math.max(...stats.map(({ mtimeMs }) => mtimeMs));
      return { agent: "claude", id: basename(path, ".jsonl"), files, bytes, modifiedMs };
    });
}
