import { posix } from "node:path";
import type { Change, ChangedFile, Hunk } from "../change/change.js";
import type { Project } from "../git/project.js";
import { unique } from "../support/collections.js";
import { treeAt } from "./copy.js";
import { isProse, isTest } from "../diff/file-kinds.js";
import { publicNameIn } from "./public-names.js";

/** The other files that hold the name of something whose body or value changed. */
export interface Mention {
  name: string;
  declaredIn: string;
  files: string[];
}

const MAX_NAMES = 200;

/** Files that can call each other. */
const FAMILIES = [
  [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"],
  [".java", ".kt", ".scala"],
  [".c", ".h", ".cc", ".cpp", ".hpp"],
];

/** The name in `const LIMIT = `, `static final int LIMIT = `, `limit: ` and the like. */
const ASSIGNED = /^\s*(?:[\w<>[\]]+ +){0,5}?(?:self\.|this\.)?(\w+) *(?::|=(?!=))/;

function endingsLike(path: string): string[] {
  const ending = posix.extname(path);
  return FAMILIES.find((family) => family.includes(ending)) ?? [ending];
}

/** Constants and fields that were given another value. An indented name of one word is most often a local. */
function reassignedIn({ lines }: Hunk): string[] {
  const names = (kind: "added" | "removed"): string[] =>
    lines.flatMap((line) => {
      const name = line.kind === kind && ASSIGNED.exec(line.text.slice(0, 300))?.[1];
      return name && (/^\S/.test(line.text) || /.[A-Z_]/.test(name)) ? [name] : [];
    });
  const added = new Set(names("added"));
  return names("removed").filter((name) => added.has(name));
}

/** A hunk's scope is the first function that it changes. Any other begins within the hunk. */
function functionsIn(path: string, { scope, lines }: Hunk): string[] {
  const lastChange = lines.findLastIndex(({ kind }) => kind !== "context");
  const begun = lines.slice(0, lastChange + 1).filter(({ kind }) => kind !== "added");
  return [...(scope?.split(".") ?? []), ...begun.flatMap(({ text }) => publicNameIn(path, text) ?? [])];
}

/**
 * A Change's impact covers only signatures, yet a new return value breaks a caller as well. These go by name alone,
 * so they tell a model where to look, and are shown to nobody as a connection.
 */
export function mentionsOf(project: Project, change: Change, files: readonly ChangedFile[]): Mention[] {
  const altered = files
    .filter(({ status, path }) => status !== "added" && !isTest(path) && !isProse(path) && posix.extname(path))
    .flatMap(({ path, hunks }) =>
      unique(hunks.flatMap((hunk) => [...functionsIn(path, hunk), ...reassignedIn(hunk)]))
        .filter((name) => /^[A-Za-z_]\w{2,}$/.test(name))
        .map((name) => ({ name, declaredIn: path })),
    )
    .slice(0, MAX_NAMES);
  if (altered.length === 0) return [];
  const found = treeAt(project, change.target.head).search(
    unique(altered.map(({ name }) => name)),
    unique(altered.flatMap(({ declaredIn }) => endingsLike(declaredIn))),
    (path) => !project.rules.isSensitive(path) && !project.rules.isLeftOut(path),
  );
  return altered.flatMap(({ name, declaredIn }) => {
    const endings = endingsLike(declaredIn);
    const holders = [...found]
      .filter(([path, names]) => names.has(name) && path !== declaredIn && endings.includes(posix.extname(path)))
      .map(([path]) => path);
    return holders.length > 0 ? [{ name, declaredIn, files: holders }] : [];
  });
}
