import { partsOfName } from "../../connections/parse/words.js";
import type { ChangedSymbol, Side } from "../../connections/types.js";
import { isProse, isTest } from "../../diff/file-kinds.js";
import { groupBy } from "../../support/collections.js";
import type { CodePlace, Piece } from "../change.js";
import type { ChangedFile, DiffLine, Hunk } from "../changed-file.js";
import { placeOfLine, sideOf, type PieceIndex } from "../piece-index.js";

// Titles, the main facts and the outline all name the same things, and rank them by the same weight.

/** A symbol, a file or a folder that some pieces change. */
export interface ChangedItem {
  /** A symbol's name, a file's path, or a folder's path with its last slash. */
  name: string;
  symbol: ChangedSymbol | null;
  /** More than one for a folder. */
  files: ChangedFile[];
  change: ChangedSymbol["change"];
  /** A line that the diff shows: the declaration, or else the first change. */
  place: CodePlace;
  /** How much it tells of the change. */
  weight: number;
  isTest: boolean;
  /** The item that it is a part of. */
  container: ChangedItem | null;
}

/** This many files that are added, deleted or moved in one folder are told as that folder. */
const MIN_FOLDER_FILES = 8;

const FILE_CHANGES = { added: "added", deleted: "removed", renamed: "moved", modified: "body" } as const;
const CHANGE_WEIGHTS = { added: 3, removed: 3, renamed: 3, signature: 3, body: 2, moved: 2 };
const KIND_FACTORS = new Map(
  Object.entries({ struct: 0.8, type: 0.8, constant: 0.7, variable: 0.7, field: 0.6, key: 0.5, heading: 0.5 }),
);
const MAX_USERS = 12;
/** A longer name is told without its owner, if it says enough alone. */
const NAME_CHARS = 28;
const FACTORS = { member: 0.5, editedFile: 0.5, docs: 0.4, test: 0.15, unread: 0.05 };

export const isData = ({ kind }: ChangedSymbol): boolean => kind === "key" || kind === "heading";

const isUnread = ({ generated, untouched }: ChangedFile): boolean => generated || untouched;

export const heaviestFirst = <T extends { weight: number }>(items: readonly T[]): T[] =>
  items.toSorted((a, b) => b.weight - a.weight);

function weightOf(change: ChangedItem["change"], lines: number): number {
  return CHANGE_WEIGHTS[change] * Math.log2(2 + lines);
}

function factorOf(file: ChangedFile): number {
  if (isUnread(file)) return FACTORS.unread;
  return isTest(file.path) ? FACTORS.test : isProse(file.path) ? FACTORS.docs : 1;
}

function fileItem(file: ChangedFile, pieces: readonly Piece[], index: PieceIndex): ChangedItem {
  const lines = pieces.flatMap((piece) => index.changedLines(piece));
  // Another chapter may have made most of a new file.
  const isWhole = file.status !== "added" || 2 * lines.length >= file.additions;
  const change = isWhole ? FILE_CHANGES[file.status] : "body";
  const first = file.status === "modified" && !file.generated ? lines[0] : undefined;
  const hasLine = first && !file.hunks.some(({ readable }) => readable);
  return {
    name: file.path,
    symbol: null,
    files: [file],
    change,
    place: hasLine ? placeOfLine(file.path, first) : { file: file.path, line: null, side: "new" },
    weight: weightOf(change, lines.length) * factorOf(file) * (change === "body" ? FACTORS.editedFile : 1),
    isTest: isTest(file.path),
    container: null,
  };
}

function folderItem(members: readonly [ChangedItem, ...ChangedItem[]]): ChangedItem {
  const parts = members[0].name.split("/").slice(0, -1);
  const folders = parts.map((_, at) => `${parts.slice(0, at + 1).join("/")}/`);
  return {
    ...members[0],
    name: folders.findLast((folder) => members.every(({ name }) => name.startsWith(folder))) ?? "./",
    files: members.flatMap(({ files }) => files),
    weight: (heaviestFirst(members)[0]?.weight ?? 0) * Math.log2(members.length),
    isTest: members.every((member) => member.isTest),
  };
}

/** Merges the items of files that come, go or move in large numbers. */
export function mergeByFolder(items: readonly ChangedItem[]): ChangedItem[] {
  const groups = groupBy(items, ({ change, name }) =>
    change === "body" ? name : `${change} ${name.slice(0, name.indexOf("/") + 1)}`,
  );
  return [...groups.values()].flatMap((same) => (same.length >= MIN_FOLDER_FILES ? [folderItem(same)] : same));
}

/** An item for each file of some pieces. */
export function fileItemsOf(pieces: readonly Piece[], index: PieceIndex): ChangedItem[] {
  return [...groupBy(pieces, ({ file }) => file)].flatMap(([path, own]) => {
    const file = index.file(path);
    return file ? [fileItem(file, own, index)] : [];
  });
}

const shows = (hunks: readonly Hunk[], side: Side, line: number): boolean =>
  hunks.some((hunk) => hunk[`${side}_start`] <= line && line < hunk[`${side}_start`] + hunk[`${side}_lines`]);

/** The changed lines of some pieces, by each symbol that holds them. */
function linesBySymbol(
  path: string,
  pieces: readonly Piece[],
  index: PieceIndex,
): Map<ChangedSymbol, [DiffLine, ...DiffLine[]]> {
  const found = new Map<ChangedSymbol, [DiffLine, ...DiffLine[]]>();
  const add = (line: DiffLine): void =>
    index
      .symbolsAt(placeOfLine(path, line))
      .forEach((symbol) => found.get(symbol)?.push(line) ?? found.set(symbol, [line]));
  for (const piece of pieces) index.changedLines(piece).forEach(add);
  return found;
}

function symbolItems(file: ChangedFile, pieces: readonly Piece[], index: PieceIndex): ChangedItem[] {
  const hunks = pieces.flatMap(({ hunk }) => file.hunks[hunk ?? -1] ?? []);
  // A symbol that moved to another file is told there, and a suite by its tests.
  const held = [...linesBySymbol(file.path, pieces, index)].filter(
    ([symbol]) => symbol.file === file.path && symbol.kind !== "suite",
  );
  return held.map(([symbol, lines]) => {
    const side = symbol.change === "removed" ? "old" : "new";
    const isDeclaredHere = shows(hunks, side, symbol.line);
    // Where another chapter has its declaration, this one only changes its body.
    const change = side === "new" && !isDeclaredHere && shows(file.hunks, "new", symbol.line) ? "body" : symbol.change;
    const first = lines.find((line) => sideOf(line) === side) ?? lines[0];
    // A symbol that comes, goes or changes its signature makes its users change, and so explains them.
    const users = change === "body" ? 0 : Math.min(index.userCount(symbol), MAX_USERS);
    const factor = (KIND_FACTORS.get(symbol.kind) ?? 1) * (symbol.test ? FACTORS.test : factorOf(file));
    return {
      name: symbol.name,
      symbol,
      files: [file],
      change,
      place: isDeclaredHere ? { file: file.path, line: symbol.line, side } : placeOfLine(file.path, first),
      weight: (weightOf(change, lines.length) + CHANGE_WEIGHTS[change] * users) * factor,
      isTest: symbol.test,
      container: null,
    };
  });
}

/**
 * What some pieces change. Code is told by its symbols. A file has an item where it has no symbols, where it is deleted
 * or moved, and where it holds tests, keys or headings; its symbols are then its parts.
 */
export function itemsOf(pieces: readonly Piece[], index: PieceIndex): ChangedItem[] {
  const piecesByFile = groupBy(pieces, ({ file }) => file);
  const files = fileItemsOf(pieces, index).map((item) => {
    const symbols = item.files
      .filter((file) => !isUnread(file))
      .flatMap((file) => symbolItems(file, piecesByFile.get(file.path) ?? [], index));
    const isCode = symbols.some(({ symbol }) => symbol && !isData(symbol) && !symbol.test);
    return { item, symbols, isCode, isListed: !isCode || item.change === "removed" || item.change === "moved" };
  });
  const listed = new Set(mergeByFolder(files.flatMap(({ item, isListed }) => (isListed ? item : []))));

  const symbols = files.flatMap(({ item, symbols: own, isCode }) => {
    const isInFolder = !listed.has(item) && (item.change === "removed" || (!isCode && !item.isTest));
    const bySymbol = new Map(own.map((one) => [one.symbol, one]));
    for (const one of own) {
      const inFile = listed.has(item) && (!isCode || item.change === "removed") ? item : null;
      one.container = (one.symbol && bySymbol.get(index.ownerOf(one.symbol) ?? null)) ?? inFile;
    }
    return isInFolder ? [] : own;
  });
  // A part never ranks above its container, so that a short outline never shows it alone.
  const depthOf = ({ container }: ChangedItem): number => (container ? 1 + depthOf(container) : 0);
  for (const item of symbols.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const { container } = item;
    if (container?.change === "body") container.weight = Math.max(container.weight, item.weight);
    else if (container) item.weight = Math.min(item.weight, container.weight * FACTORS.member);
  }
  return [...listed, ...symbols];
}

/** A field, a key or a heading that came or went with its container. It needs no place of its own. */
export function isPlainMember({ symbol, container, change }: ChangedItem): boolean {
  const isPlain = symbol !== null && (symbol.kind === "field" || isData(symbol));
  return isPlain && container?.change === change && (change === "added" || change === "removed");
}

/** "add" for "Router.add", and for its overload "Router.add (2)". */
export function shortName({ name, owner }: ChangedSymbol): string {
  return (owner === null ? name : name.slice(owner.length).replace(/^(\.| > )/, "")).replace(/ \(\d+\)$/, "");
}

/** Items that have one name and changed in the same way, such as a method of an interface and its implementations. */
export interface Highlight extends ChangedItem {
  count: number;
}

/** The items that stand for the others, the heaviest first. What came or went with its container is left out. */
export function highlightsOf(items: readonly ChangedItem[]): Highlight[] {
  const standsAlone = ({ container, symbol }: ChangedItem): boolean =>
    !container || (container.change === "body" && symbol !== null && !isData(symbol) && !symbol.test);
  const alike = groupBy(heaviestFirst(items.filter(standsAlone)), ({ change, name, symbol }) =>
    change === "body" || !symbol ? `${change} ${name}` : `${change} ${shortName(symbol)}`,
  );
  return heaviestFirst(
    [...alike.values()].map((same) => {
      const [first] = same;
      const short = first.symbol ? shortName(first.symbol) : first.name;
      const isLong = first.name.length > NAME_CHARS && partsOfName(short).length > 1;
      const name = isLong || same.some((one) => one.name !== first.name) ? short : first.name;
      return { ...first, name, count: same.length, weight: first.weight * Math.sqrt(same.length) };
    }),
  );
}
