import { touches, type Version } from "./changed-file.js";
import type { Declaration, Outline } from "./outline.js";
import type { Scope } from "./types.js";

function isNamedCode({ kind, name, value, facts }: Declaration): boolean {
  const isTypeParameter = facts.place === "local" && !facts.body;
  return name !== "" && (kind === "function" || kind === "type" || value?.kind === "function") && !isTypeParameter;
}

/** The functions, methods and classes that hold a changed line, or the place of lines that the other side has. */
export function changedScopes(version: Version | undefined, outline: Outline | null): Scope[] {
  if (!version || !outline) return [];
  return outline.declarations
    .filter(isNamedCode)
    .map(({ title, firstLine, lastLine }) => ({ name: title, start: firstLine, end: lastLine }))
    .filter(({ start, end }) => touches(version, start, end));
}
