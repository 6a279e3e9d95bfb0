import { groupBy } from "../support/collections.js";
import { touches, type Version } from "./changed-file.js";
import type { Declaration, Outline } from "./outline.js";
import type { Project } from "./project.js";

/** What became of a declaration of the old side, where that can break its users. */
export type Fate = "removed" | "renamed" | "signature";

/** The type and what stands between the name and the body, without white space and the commas that a formatter adds. */
function signatureOf(declaration: Declaration): string {
  const { facts, outline, value, end, kind } = declaration;
  if (kind !== "function" && kind !== "variable") return "";
  const body = value?.kind === "function" ? value.facts.body : facts.body;
  const nameEnd = facts.name?.endIndex ?? end;
  // Some languages put the type before the name.
  const type = facts.result ?? facts.type;
  const isBefore = type && "id" in type && type.endIndex <= nameEnd && type.id !== facts.body?.id;
  const before = isBefore ? outline.textOf(type) : "";
  const text = before + outline.text.slice(nameEnd, body?.startIndex ?? end);
  return text.replace(/\/\*[^]*?\*\/|(\/\/|#\s).*|\s+/g, "").replace(/,(?=[)>\]}])|[,;]$/g, "");
}

/** Leaves out what is declared inside a function, like the keys of its options: its signature stands for those. */
function comparable(outline: Outline | null): Declaration[] {
  const isInFunction = ({ scope }: Declaration): boolean =>
    scope !== null && (scope.kind === "function" || isInFunction(scope));
  return outline?.declarations.filter((declaration) => declaration.isReachable && !isInFunction(declaration)) ?? [];
}

function keyOf({ title, scope }: Declaration): string {
  // A file's namespace may follow its folder, and a move of the whole file is not a removal.
  return scope?.scope && scope.kind === "namespace" ? `${scope.name}.${title}` : title;
}

/** A new name of the same kind and owner, in the lines that replaced the old one. */
function isRenamed(old: Declaration, added: readonly Declaration[], { diff }: Version): boolean {
  const block = diff.blocks.find(({ oldStart, oldEnd }) => oldStart < old.line && old.line <= oldEnd);
  return added.some(
    (other) =>
      block !== undefined &&
      block.newStart < other.line &&
      other.line <= block.newEnd &&
      other.kind === old.kind &&
      other.scope?.name === old.scope?.name &&
      (signatureOf(other) === signatureOf(old) || other.line - block.newStart === old.line - block.oldStart),
  );
}

/** The declarations of the old side that are gone from their file, or that take or give something else now. */
export function findFates(project: Project): Map<Declaration, Fate> {
  const fates = new Map<Declaration, Fate>();
  for (const version of project.old.versions.values()) {
    const { diff, path } = version;
    const newer = project.new.outline(diff.path);
    if (!newer && diff.status !== "deleted") continue;
    const isTouched = (declaration: Declaration): boolean =>
      touches(version, declaration.firstLine, declaration.lastLine);
    const before = groupBy(comparable(project.old.outline(path)), keyOf);
    const after = groupBy(comparable(newer), keyOf);
    const added = [...after].flatMap(([key, declarations]) => (before.has(key) ? [] : declarations));

    for (const [key, declarations] of before) {
      const signatures = (): string[] => after.get(key)?.map(signatureOf) ?? [];
      for (const old of declarations) {
        if (old.isAlias || old.kind === "namespace") continue;
        if (!after.get(key)?.some(({ kind }) => kind !== "import")) {
          fates.set(old, isRenamed(old, added, version) ? "renamed" : "removed");
        } else if (isTouched(old) && !signatures().includes(signatureOf(old))) fates.set(old, "signature");
      }
    }
  }
  return fates;
}
