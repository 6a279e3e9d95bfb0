import { posix } from "node:path";
import type { Change } from "../../change/change.js";
import type { ChangedFile, Hunk } from "../../change/changed-file.js";
import { isProse, isTest } from "../../diff/file-kinds.js";
import { searchWords, treeAt } from "../../diff/tree.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { publicNameIn } from "./public-names.js";

/** The other files that contain the name of a symbol whose body or value changed. */
export interface NameMention {
  name: string;
  declaredIn: string;
  files: string[];
}

const MAX_NAMES = 200;

/** Each row has the extensions of languages that can call each other. */
const LANGUAGE_FAMILIES = [
  [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"],
  [".java", ".kt", ".scala"],
  [".c", ".h", ".cc", ".cpp", ".hpp"],
];

/** Captures the name in `const LIMIT = `, `static final int LIMIT = `, `limit: ` and the like. */
const ASSIGNED = /^\s*(?:[\w<>[\]]+ +){0,5}?(?:self\.|this\.)?(\w+) *(?::|=(?!=))/;

function relatedExtensions(path: string): string[] {
  const extension = posix.extname(path);
  return LANGUAGE_FAMILIES.find((family) => family.includes(extension)) ?? [extension];
}

/** Finds constants and fields with a new value. An indented one-word name is skipped, as it is usually a local. */
function reassignedIn({ lines }: Hunk): string[] {
  const names = (kind: "added" | "removed"): string[] =>
    lines.flatMap((line) => {
      const name = line.kind === kind && ASSIGNED.exec(line.text.slice(0, 300))?.[1];
      return name && (/^\S/.test(line.text) || /.[A-Z_]/.test(name)) ? [name] : [];
    });
  const added = new Set(names("added"));
  return names("removed").filter((name) => added.has(name));
}

/** Finds the functions that a hunk changes: its scope, and any declared in the hunk before its last changed line. */
function functionsIn(path: string, { scope, lines }: Hunk): string[] {
  const lastChange = lines.findLastIndex(({ kind }) => kind !== "context");
  const oldLines = lines.slice(0, lastChange + 1).filter(({ kind }) => kind !== "added");
  return [...(scope?.split(".") ?? []), ...oldLines.flatMap(({ text }) => publicNameIn(path, text) ?? [])];
}

/**
 * A Change's impact covers only signatures, but a new return value can break a caller too. This search matches by name
 * alone, so its results only tell a model where to look, and are never shown as connections.
 */
export async function findMentions(
  project: Project,
  change: Change,
  files: readonly ChangedFile[],
): Promise<NameMention[]> {
  const changedNames = files
    .filter(({ status, path }) => status !== "added" && !isTest(path) && !isProse(path) && posix.extname(path))
    .flatMap(({ path, hunks }) =>
      unique(hunks.flatMap((hunk) => [...functionsIn(path, hunk), ...reassignedIn(hunk)]))
        .filter((name) => /^[A-Za-z_]\w{2,}$/.test(name))
        .map((name) => ({ name, declaredIn: path })),
    )
    .slice(0, MAX_NAMES);
  if (changedNames.length === 0) return [];
  const found = await searchWords(
    treeAt(project, change.target.head),
    unique(changedNames.map(({ name }) => name)),
    unique(changedNames.flatMap(({ declaredIn }) => relatedExtensions(declaredIn))),
    (path) => !project.rules.isSensitive(path) && !project.rules.isLeftOut(path),
  );
  return changedNames.flatMap(({ name, declaredIn }) => {
    const extensions = relatedExtensions(declaredIn);
    const mentioning = [...found]
      .filter(([path, names]) => names.has(name) && path !== declaredIn && extensions.includes(posix.extname(path)))
      .map(([path]) => path);
    return mentioning.length > 0 ? [{ name, declaredIn, files: mentioning }] : [];
  });
}
