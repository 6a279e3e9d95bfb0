import { posix } from "node:path";
import type { Change, CodePlace } from "../../change/change.js";
import { heaviestFirst, isPlainMember, itemsOf, shortName, type ChangedItem } from "../../change/outline/items.js";
import { testedItems } from "../../change/outline/tested.js";
import { isDropped, PieceIndex } from "../../change/piece-index.js";
import type { ChangedSymbol, Side } from "../../connections/types.js";
import { groupBy, unique } from "../../support/collections.js";
import { pluralize } from "../../support/text.js";
import { partsOfChapter, type SubchapterHeading } from "./subchapters.js";
import { treesOf, type OutlineNode } from "./tree.js";

/** A chapter or a subchapter shows at least this many rows. */
const MIN_ROWS = 2;
const MAX_NAMED_USES = 3;

export const CHANGE_SIGNS = { added: "+", removed: "-", renamed: "→", moved: "→", signature: "!", body: "~" };
export const CHANGE_WORDS = {
  added: "added",
  removed: "removed",
  renamed: "renamed",
  moved: "moved",
  signature: "new signature",
  body: "changed",
};

interface OutlineTest {
  name: string;
  change: ChangedItem["change"];
  place: CodePlace;
}

/** One line of the outline, in words that each view only has to format. */
export interface OutlineRow {
  label: string;
  change: ChangedItem["change"];
  /** What follows a new symbol's name in its signature. */
  parameters: string;
  /** Set when the signature changed. */
  signatures: Record<Side, string> | null;
  /** Facts such as "was oldName" and "no longer uses wait". */
  notes: string[];
  /** The short name of a symbol's file. Null for a file, and where the row above has told it. */
  fileName: string | null;
  /** Where it is declared. Null for a file. */
  declaration: CodePlace | null;
  /** A line of its diff. */
  place: CodePlace;
  tests: OutlineTest[];
  children: OutlineRow[];
}

/** The outline of a subchapter, or of a chapter that has none. */
export interface OutlinePart {
  subchapter: SubchapterHeading | null;
  /** The rows that tell the most. */
  rows: OutlineRow[];
  /** How many rows there was no room for. */
  omitted: number;
  omittedRows: () => OutlineRow[];
}

function parametersOf(symbol: ChangedSymbol): string {
  const [name, signature] = [shortName(symbol), symbol.signature ?? ""];
  const at = [...signature.matchAll(/[\p{L}\p{N}_$#]+[?!]?/gu)].find(({ 0: word, index }) => {
    return word === name && /^[(<[]/.test(signature.slice(index + word.length));
  });
  return at ? signature.slice(at.index + name.length) : "";
}

function usesNote(verb: string, all: readonly string[]): string[] {
  const names = unique(all);
  const more = names.length > MAX_NAMED_USES ? ` and ${names.length - MAX_NAMED_USES} more` : "";
  return names.length > 0 ? [`${verb} ${names.slice(0, MAX_NAMED_USES).join(", ")}${more}`] : [];
}

function notesOf(
  { item: { symbol, files, change }, alsoUses }: OutlineNode,
  isMerged: (used: ChangedSymbol) => boolean,
  nameOf: (used: ChangedSymbol) => string,
): string[] {
  const [file] = files;
  if (files.length > 1) return [`${pluralize(files.length, "file")} ${change === "removed" ? "deleted" : change}`];
  if (!symbol)
    return [file?.old_path ? `from ${file.old_path}` : "", file?.generated ? "generated" : ""].filter(Boolean);
  const { old } = symbol;
  return [
    ...(old && old.name !== symbol.name ? [`was ${old.name}`] : []),
    ...(old && change === "moved" && old.file !== symbol.file ? [`from ${old.file}`] : []),
    ...usesNote("no longer uses", alsoUses.filter((used) => isDropped(symbol, used)).map(nameOf)),
    ...usesNote(
      "uses",
      alsoUses.filter((used) => change !== "removed" && !isDropped(symbol, used) && !isMerged(used)).map(nameOf),
    ),
  ];
}

/** Shares `total` evenly, and gives what a small part leaves to the larger ones. */
function shareRows(sizes: readonly number[], total: number): number[] {
  const shares = sizes.map(() => 0);
  let left = total;
  for (const [rank, [at, size]] of [...sizes.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    const share = Math.max(MIN_ROWS, Math.floor(left / (sizes.length - rank)));
    // A line that says "1 more" takes the room of the row that it hides.
    left -= shares[at] = size <= share + 1 ? size : share;
  }
  return shares;
}

/** The changed symbols of each chapter, as trees from the entry points down, with their tests. */
export class ChangeOutline {
  readonly index: PieceIndex;
  private readonly parts: { chapter: number; subchapter: SubchapterHeading | null; items: ChangedItem[] }[];
  private readonly tests = new Map<ChangedItem, OutlineTest[]>();
  /** The names of the fields, keys and headings that came or went with an item, and the symbols that they are. */
  private readonly members = new Map<ChangedItem, string[]>();
  private readonly merged = new Set<ChangedSymbol | null>();
  private readonly byShortName: Map<string, ChangedSymbol[]>;

  constructor(private readonly change: Change) {
    this.index = new PieceIndex(change);
    this.byShortName = groupBy(change.symbols, shortName);
    const parts = change.chapters.flatMap((chapter, at) =>
      partsOfChapter(chapter).map(({ subchapter, pieces }) => ({
        chapter: at,
        subchapter,
        items: itemsOf(pieces, this.index),
      })),
    );
    const tested = testedItems(
      parts.flatMap(({ items }) => items),
      this.index,
    );
    this.parts = parts.map((part) => ({ ...part, items: this.mergeMembers(this.placeTests(part.items, tested)) }));
  }

  /** Puts each test under what it tests, or else under its file. Returns the items that need a row. */
  private placeTests(items: readonly ChangedItem[], tested: ReadonlyMap<ChangedItem, ChangedItem>): ChangedItem[] {
    const listed = new Set(items);
    const fileItems = new Map(items.flatMap((item) => (item.symbol ? [] : item.files.map(({ path }) => [path, item]))));
    const [placed, emptied] = [new Set<ChangedItem>(), new Set<ChangedItem | undefined>()];
    for (const test of items.filter(({ symbol }) => symbol?.kind === "test")) {
      const [subject, file] = [tested.get(test), fileItems.get(test.place.file)];
      const isHere = subject !== undefined && listed.has(subject);
      if (isHere) emptied.add(file);
      for (const owner of [subject, isHere ? undefined : file].flatMap((one) => one ?? [])) {
        const { change, place } = test;
        // The outer suites of a test repeat its file's name.
        const name = test.name.split(" > ").slice(-2).join(" > ");
        this.tests.set(owner, [...(this.tests.get(owner) ?? []), { name, change, place }]);
        if (listed.has(owner)) placed.add(test);
      }
    }
    const rest = items.filter((item) => !placed.has(item));
    const containers = new Set(rest.map(({ container }) => container));
    return rest.filter((item) => !emptied.has(item) || this.tests.has(item) || containers.has(item));
  }

  /** Returns the items without the members that only need to be named in the row of their container. */
  private mergeMembers(items: readonly ChangedItem[]): ChangedItem[] {
    const containers = new Set(items.map(({ container }) => container));
    return items.filter((item) => {
      const { symbol, container } = item;
      if (!symbol || !container || !isPlainMember(item) || containers.has(item)) return true;
      this.members.set(container, [...(this.members.get(container) ?? []), shortName(symbol)]);
      this.merged.add(symbol);
      return false;
    });
  }

  /** A member is named with its type where the change has another symbol of its name. */
  private readonly nameOf = (symbol: ChangedSymbol): string => {
    const name = shortName(symbol);
    const isShared = this.byShortName.get(name)?.some(({ owner }) => owner !== symbol.owner);
    return isShared && symbol.owner !== null ? `${symbol.owner}.${name}` : name;
  };

  private rowOf(node: OutlineNode, parent?: OutlineNode): OutlineRow {
    const { symbol, change, place } = node.item;
    const { signature, old_signature } = symbol ?? {};
    const members = this.members.get(node.item);
    const hasNewSignature = change !== "body" && signature && old_signature && signature !== old_signature;
    return {
      label: node.label,
      fileName: symbol && parent?.item.place.file !== place.file ? this.index.fileName(place.file) : null,
      declaration: symbol && { file: symbol.file, line: symbol.line, side: symbol.lines ? "new" : "old" },
      change,
      parameters: symbol && change === "added" ? parametersOf(symbol) : "",
      signatures: hasNewSignature ? { old: old_signature, new: signature } : null,
      notes: [
        ...notesOf(node, (used) => this.merged.has(used), this.nameOf),
        ...(members ? [`with ${members.join(", ")}`] : []),
      ],
      place,
      tests: this.tests.get(node.item) ?? [],
      children: node.children.map((child) => this.rowOf(child, node)),
    };
  }

  /** The parts of each chapter. Together they show about `maxRows` rows. */
  chapters(maxRows = Infinity): OutlinePart[][] {
    const shares = shareRows(
      this.parts.map(({ items }) => items.length),
      maxRows,
    );
    const rowsOf = (items: readonly ChangedItem[]): OutlineRow[] =>
      treesOf(items, this.index).map((tree) => this.rowOf(tree));
    const chapters = this.change.chapters.map((): OutlinePart[] => []);
    for (const [at, { chapter, subchapter, items }] of this.parts.entries()) {
      const kept = new Set(heaviestFirst(items).slice(0, shares[at]));
      const omitted = items.filter((item) => !kept.has(item));
      const rows = rowsOf(items.filter((item) => kept.has(item)));
      chapters[chapter]?.push({ subchapter, rows, omitted: omitted.length, omittedRows: () => rowsOf(omitted) });
    }
    return chapters;
  }
}

/** Rows in the order of their lines, each with its depth. */
export function flattenRows(rows: readonly OutlineRow[], depth = 0): { row: OutlineRow; depth: number }[] {
  return rows.flatMap((row) => [{ row, depth }, ...flattenRows(row.children, depth + 1)]);
}

/** "retry.ts:12", or "retry.ts:12 (old)" for a removed line. */
export function placeText({ file, line, side }: CodePlace, path = posix.basename(file)): string {
  return line === null ? path : `${path}:${line}${side === "old" ? " (old)" : ""}`;
}
