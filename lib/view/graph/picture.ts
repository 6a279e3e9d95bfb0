import { posix } from "node:path";
import type { Connection } from "../../connections/types.js";
import { groupBy } from "../../support/collections.js";
import { truncate, pluralize, escapeControls } from "../../support/text.js";
import { symbolsOf } from "../wording.js";
import { bundlesOf, fold, mostTelling, strongest, type Bundle, type Group } from "./fold.js";
import { layOut, type Layout, type Size } from "./layout.js";

export interface Box extends Group, Size {
  name: string;
  detail: string;
}

export interface Arrow extends Bundle, Size {
  label: string;
  detail: string;
  /** Only shared names speak for it. */
  weak: boolean;
}

export interface Picture extends Layout<Box, Arrow> {
  /** How many arrows there was no room for. */
  omitted: number;
}

export interface Scale {
  nodes: number;
  /** The number of nodes when there are more files than `nodes`. */
  folded: number;
  edges: number;
  /** Whether labels name symbols. */
  detailed: boolean;
}

export const COMPACT: Scale = { nodes: 12, folded: 7, edges: 13, detailed: false };
export const FULL: Scale = { nodes: 20, folded: 16, edges: 28, detailed: true };

/** A picture up to this wide is still readable when it is shrunk to the page's column. */
const MAX_WIDTH = 1150;
const MIN_NODES = 4;
/** A thinned picture has this many more arrows than boxes. */
const SPARE_EDGES = 2;
const NAME_CHARS = 28;
const FOLDER_CHARS = 20;
const SYMBOL_CHARS = 18;
/** Pixels a character, at the sizes in templates/report/graph.css. */
const CHAR = { name: 7.6, detail: 6.4, label: 6.4 };

/** The end of a path says the most. */
function tail(path: string): string {
  const characters = [...escapeControls(path)];
  return characters.length > NAME_CHARS ? `…${characters.slice(1 - NAME_CHARS).join("")}` : characters.join("");
}

/** "src/…/cors/" for "src/middleware/cors/". Narrow boxes leave room for more of them. */
function folderName(path: string): string {
  return tail(path.length > FOLDER_CHARS ? path.replace(/\/.+\/(?=[^/]+\/$)/, "/…/") : path);
}

function boxOf(group: Group): Box {
  const { path, files, partial } = group;
  const [name, detail] =
    files.length === 1
      ? [tail(posix.basename(path)), folderName(path.slice(0, path.lastIndexOf("/") + 1))]
      : [folderName(path || "./"), pluralize(files.length, partial ? "other file" : "file")];
  const width = Math.ceil(Math.max(name.length * CHAR.name, detail.length * CHAR.detail)) + 28;
  return { ...group, name, detail, width, height: 42 };
}

function arrowOf(bundle: Bundle, detailed: boolean): Arrow {
  const strong = bundle.connections.filter(({ basis }) => basis !== "naming");
  const found = strong.filter(({ basis }) => basis === "code");
  const telling = mostTelling([found, strong].find(({ length }) => length > 0) ?? bundle.connections);
  const [commonest] = [...groupBy(telling, ({ label }) => label).values()].sort((a, b) => b.length - a.length);
  const others = bundle.connections.length - 1;
  const label = truncate(escapeControls(commonest?.[0].label ?? ""), NAME_CHARS);
  const symbol = detailed ? symbolsOf(commonest ?? [])[0] : undefined;
  const more = others > 0 ? `+${others} more` : "";
  const detail = symbol && others <= 1 ? truncate(escapeControls(symbol), SYMBOL_CHARS) + (more && " +1") : more;
  const width = Math.ceil(Math.max(label.length * CHAR.label, detail.length * CHAR.detail)) + 8;
  return { ...bundle, label, detail, weak: strong.length === 0, width, height: detail ? 30 : 18 };
}

/** As much as fits. A picture that is too wide loses its symbols, then arrows, and then folds further. */
export function pictureOf(connections: readonly Connection[], scale: Scale): Picture {
  const groups = fold(connections, scale.nodes, scale.folded);
  const bundles = bundlesOf(connections, groups);
  const isFolded = groups.some(({ files }) => files.length > 1);
  // Nearly every folder has something to do with every other, so between them only the main lines tell anything.
  const sparse = groups.length + SPARE_EDGES;
  const drawn = strongest(bundles, isFolded ? Math.min(scale.edges, sparse) : scale.edges);
  const boxes = groups.map(boxOf);
  const arrows = drawn.map((bundle) => arrowOf(bundle, scale.detailed));
  const laidOut = layOut(boxes, arrows, MAX_WIDTH);
  if (laidOut.width <= MAX_WIDTH || groups.length <= MIN_NODES) {
    return { ...laidOut, omitted: bundles.length - drawn.length };
  }
  if (scale.detailed) return pictureOf(connections, { ...scale, detailed: false });
  if (drawn.length > sparse) return pictureOf(connections, { ...scale, edges: sparse });
  const nodes = Math.floor(0.8 * groups.length);
  return pictureOf(connections, { ...scale, nodes, folded: nodes });
}
