import { groupBy } from "../../support/collections.js";
import { touches } from "../load/changed-version.js";
import type { ProjectSides } from "../load/project-side.js";
import type { CodeDeclaration, ParsedFile } from "../parse/parsed-file.js";
import type { Definition } from "../symbols/definition.js";
import type { Pairing } from "../symbols/pairing.js";

/** A change to a declaration of the old side that can break the code that uses it. */
type BreakingChange = "removed" | "renamed" | "signature";
export type BreakingChanges = ReadonlyMap<CodeDeclaration, BreakingChange>;

export function isGone(breakingChanges: BreakingChanges, declaration: CodeDeclaration): boolean {
  return (breakingChanges.get(declaration) ?? "signature") !== "signature";
}

/** The type and what stands between the name and the body, without white space and the commas that a formatter adds. */
function signatureOf(declaration: CodeDeclaration): string {
  const { facts, file, value, end, kind } = declaration;
  if (kind !== "function" && kind !== "variable") return "";
  const body = value?.kind === "function" ? value.facts.body : facts.body;
  const nameEnd = facts.name?.endIndex ?? end;
  // Some languages put the type before the name.
  const type = facts.result ?? facts.type;
  const isBefore = type && "id" in type && type.endIndex <= nameEnd && type.id !== facts.body?.id;
  const before = isBefore ? file.textOf(type) : "";
  const text = before + file.text.slice(nameEnd, body?.startIndex ?? end);
  return text.replace(/\/\*[^]*?\*\/|(\/\/|#\s).*|\s+/g, "").replace(/,(?=[)>\]}])|[,;]$/g, "");
}

/** The declarations to compare. Those inside a function, like the keys of its options, count as part of its signature. */
function comparable(file: ParsedFile | null): CodeDeclaration[] {
  return file?.declarations.filter((declaration) => declaration.isReachable && !declaration.isInFunction) ?? [];
}

function keyOf({ qualifiedName, scope }: CodeDeclaration): string {
  // A file's namespace may follow its folder, and a move of the whole file is not a removal.
  return scope?.scope && scope.kind === "namespace" ? `${scope.name}.${qualifiedName}` : qualifiedName;
}

function renamedDeclarations(pairing: Pairing): Set<CodeDeclaration> {
  const isRenamed = (old: Definition): boolean => (pairing.partnerOf(old) ?? old).ownName !== old.ownName;
  return new Set(
    pairing.files.flatMap((file) => file.old.definitions.filter(isRenamed).flatMap((old) => old.declarations)),
  );
}

/** Finds the declarations of the old side that are gone from their file, or whose signature changed. */
export function findBreakingChanges(sides: ProjectSides, pairing: Pairing): BreakingChanges {
  const renamed = renamedDeclarations(pairing);
  const breakingChanges = new Map<CodeDeclaration, BreakingChange>();
  for (const version of sides.old.versions.values()) {
    const { diff, path } = version;
    const newer = sides.new.parsed(diff.path);
    if (!newer && diff.status !== "deleted") continue;
    const before = groupBy(comparable(sides.old.parsed(path)), keyOf);
    const after = groupBy(comparable(newer), keyOf);

    for (const [key, declarations] of before) {
      const successors = after.get(key) ?? [];
      for (const old of declarations) {
        if (old.isAlias || old.kind === "namespace") continue;
        if (successors.every(({ kind }) => kind === "import")) {
          breakingChanges.set(old, renamed.has(old) ? "renamed" : "removed");
        } else if (touches(version, old.firstLine, old.lastLine)) {
          if (!successors.map(signatureOf).includes(signatureOf(old))) breakingChanges.set(old, "signature");
        }
      }
    }
  }
  return breakingChanges;
}
