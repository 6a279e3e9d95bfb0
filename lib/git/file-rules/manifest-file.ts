import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { MANIFEST } from "../../state/layout.js";
import { realPath } from "../../support/file-paths.js";
import { listFolder, remove, writeAtomic, writeIfMissing } from "../../support/files.js";
import type { ProjectLocation } from "../locate.js";
import { isManifestPacked, pathInProject, prepareOwnFile } from "./own-files.js";

// Where a project's own .claude/.npmignore would let npm pack the manifest, ccr cannot hide it without changing a
// tracked file. There the manifest is a link, which npm never packs, to a file in a folder that ignores itself.

const LINKED_MANIFEST = `${MANIFEST}.d/.session-manifest.json`;

/** The file that holds the manifest's text. Any link but ccr's own is not followed. */
export function manifestFile({ root }: Pick<ProjectLocation, "root">): string {
  const [path, target] = [join(root, MANIFEST), join(root, LINKED_MANIFEST)];
  return realPath(path) === join(realPath(dirname(path)), relative(dirname(path), target)) ? target : path;
}

/** `current` is the text that the manifest has now. */
export function writeManifestFile(location: ProjectLocation, text: string, current: string | null): void {
  const path = prepareOwnFile(location, MANIFEST);
  const folder = dirname(join(location.root, LINKED_MANIFEST));
  if (!existsSync(folder) && !isManifestPacked(location)) return text === current ? undefined : writeAtomic(path, text);
  const target = pathInProject(location, LINKED_MANIFEST);
  const isLinked = manifestFile(location) === target;
  if (isLinked && text === current) return;
  mkdirSync(folder, { recursive: true });
  writeIfMissing(join(folder, ".gitignore"), "*\n");
  writeAtomic(target, text);
  if (isLinked) return;
  remove(path);
  symlinkSync(relative(dirname(path), target), path);
}

/** Damaged copies that were set aside stay. */
export function removeManifestFile({ root }: ProjectLocation): void {
  const folder = dirname(join(root, LINKED_MANIFEST));
  remove(manifestFile({ root }));
  remove(join(root, MANIFEST));
  if (listFolder(folder).join() === ".gitignore") remove(folder);
}
