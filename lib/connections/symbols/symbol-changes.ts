import { groupBy } from "../../support/collections.js";
import { touches } from "../load/changed-version.js";
import type { ChangedSymbol } from "../types.js";
import { comparedSignature, comparedText } from "./compared-text.js";
import { familyOf, linesOf, type Definition } from "./definition.js";
import type { Pairing, SymbolFile } from "./pairing.js";

/** What became of one symbol. */
export interface SymbolChange {
  change: ChangedSymbol["change"];
  old: Definition | null;
  new: Definition | null;
  /** The new definition, or the old one if there is no other. */
  latest: Definition;
}

function isTouched(definition: Definition, pairing: Pairing): boolean {
  const { diff, old } = pairing.fileOf(definition);
  const { start, end } = linesOf(definition);
  return touches({ diff, side: definition.source === old ? "old" : "new" }, start, end);
}

/** Indentation can change what code means, so the same words may still make another syntax tree. */
function isSameCode(old: Definition, next: Definition): boolean {
  const hasMembers = old.children.length + next.children.length > 0;
  const isCompound = hasMembers || old.declarations.length > 1;
  if (comparedText(old, isCompound) !== comparedText(next, isCompound)) return false;
  const shapeOf = ({ declarations }: Definition): string =>
    declarations.map(({ kind, node }) => (kind === "function" ? node.toString() : "")).join();
  return hasMembers || !next.source.parsed?.language.isIndented || shapeOf(old) === shapeOf(next);
}

/** For each definition of a file, how many before it stay on their line. One whose count changes has moved past them. */
function countAligned(file: SymbolFile, pairing: Pairing): Map<Definition, number> {
  const counts = new Map<Definition, number>();
  for (const source of [file.old, file.new]) {
    let count = 0;
    for (const definition of source.definitions) {
      counts.set(definition, count);
      const partner = pairing.partnerOf(definition);
      if (
        partner &&
        (source === file.old ? pairing.isAligned(definition, partner) : pairing.isAligned(partner, definition))
      )
        count++;
    }
  }
  return counts;
}

/** Null if the symbol is the same, or only its layout changed. A member is not moved or renamed along with its parent. */
function changeBetween(
  old: Definition,
  next: Definition,
  pairing: Pairing,
  isReordered: (next: Definition) => boolean,
): ChangedSymbol["change"] | null {
  if (old.ownName !== next.ownName && next.kind !== "constructor") return "renamed";
  if (!pairing.isInSamePlace(old, next)) return "moved";
  if (!isTouched(old, pairing) && !isTouched(next, pairing)) return null;
  if (comparedSignature(old) !== comparedSignature(next)) return "signature";
  if (!isSameCode(old, next)) return "body";
  return isReordered(next) && !(next.parent && isReordered(next.parent)) ? "moved" : null;
}

/** The changed symbols of one file: those of its new side in order, then those that were removed. */
export function changesIn(file: SymbolFile, pairing: Pairing): SymbolChange[] {
  let aligned: Map<Definition, number> | undefined;
  const isReordered = (next: Definition): boolean => {
    const old = pairing.partnerOf(next);
    if (old?.source !== file.old || pairing.isAligned(old, next)) return false;
    aligned ??= countAligned(file, pairing);
    return aligned.get(old) !== aligned.get(next);
  };
  // A syntax error can hide an untouched definition on one side. The keys inside a new or removed key are its value.
  const isListedAlone = (definition: Definition): boolean =>
    isTouched(definition, pairing) &&
    !(definition.kind === "key" && definition.parent && !pairing.partnerOf(definition.parent));

  const present = file.new.definitions.flatMap((next): SymbolChange | [] => {
    const old = pairing.partnerOf(next) ?? null;
    const change = old ? changeBetween(old, next, pairing, isReordered) : isListedAlone(next) ? "added" : null;
    return change ? { change, old, new: next, latest: next } : [];
  });
  const removed = file.old.definitions.filter((old) => !pairing.partnerOf(old) && isListedAlone(old));
  const changes = [
    ...present,
    ...removed.map((old): SymbolChange => ({ change: "removed", old, new: null, latest: old })),
  ];
  // A variable that is assigned in several places is one symbol.
  const keyOf = ({ latest, change }: SymbolChange): unknown =>
    familyOf(latest) === "variable" ? `${change} ${latest.name}` : latest;
  return [...groupBy(changes, keyOf).values()].map(([first]) => first);
}
