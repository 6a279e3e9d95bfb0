import { join } from "node:path";
import { contentOfBytes, newReadBudget, readDiskContent, type FileContent } from "../../diff/content.js";
import { diffFile, opaqueFile, readDiff, type FileDiff } from "../../diff/files.js";
import { resolveCommit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { compareText, unique } from "../../support/collections.js";
import { realPath, relativePathInside } from "../../support/file-paths.js";
import type { Store } from "./store.js";

/** Without a repository, keeps what files held before their first recorded edit. */
export async function keepOriginals(
  { stateDir }: Project,
  { history }: Store,
  originals: ReadonlyMap<string, readonly string[] | null>,
): Promise<void> {
  for (const [file, lines] of originals) {
    if (Object.hasOwn(history.originals, `/${file}`)) continue;
    const { storeBlob } = await import("../../git/object-store.js");
    history.originals[`/${file}`] = lines && (await storeBlob(stateDir, lines.map((line) => `${line}\n`).join("")));
  }
}

async function originalOf({ stateDir }: Project, store: Store, file: string): Promise<FileContent | null> {
  const blob = store.history.originals[`/${file}`];
  if (!blob) return null;
  const { loadBlob } = await import("../../git/object-store.js");
  return contentOfBytes(await loadBlob(stateDir, blob));
}

/** Each file from its first recorded content to what it holds now. One with none counts as new, and so shows whole. */
async function folderDiff(project: Project, store: Store, paths: readonly string[]): Promise<FileDiff[]> {
  const budget = newReadBudget();
  const read = (file: string): FileContent | null => {
    const path = join(project.root, file);
    return relativePathInside(project.root, realPath(path)) === null ? null : readDiskContent(path, budget);
  };
  const origins = new Map<string, string>();
  for (const { file, moved_from } of store.entriesIn(project)) {
    if (moved_from !== undefined && !read(moved_from)) origins.set(file, origins.get(moved_from) ?? moved_from);
  }
  const movedAway = new Set([...origins].flatMap(([file, origin]) => (read(file) ? [origin] : [])));
  const files: FileDiff[] = [];
  for (const path of unique(paths).sort(compareText)) {
    if (movedAway.has(path) || project.rules.isLeftOut(path)) continue;
    const after = read(path);
    const origin = (after && origins.get(path)) || path;
    const before = await originalOf(project, store, origin);
    if (!before && !after) continue;
    const oldPath = before && origin !== path ? origin : null;
    const name = {
      path,
      oldPath,
      status: oldPath ? "renamed" : !before ? "added" : after ? "modified" : "deleted",
    } as const;
    const file = project.rules.isSensitive(path) ? opaqueFile(name, "sensitive") : diffFile(name, before, after);
    if (file.status !== "modified" || file.opaque || file.blocks.length > 0) files.push(file);
  }
  return files;
}

/**
 * The work tree against `base`, by default `HEAD`, for the files in `paths`; with `everything`, for all that changed.
 * Without a repository, `paths` is all that can be known to have changed.
 */
export async function uncommittedDiff(
  project: Project,
  store: Store,
  paths: readonly string[],
  { base, everything = false }: { base?: string | null; everything?: boolean } = {},
): Promise<FileDiff[]> {
  const { repo, rules } = project;
  if (!repo) return folderDiff(project, store, paths);
  const sides = { base: base === undefined ? resolveCommit(repo, "HEAD") : base, head: null };
  return readDiff(repo, sides, rules, everything ? undefined : paths);
}
