import { posix } from "node:path";
import type { Connection } from "../../connect/types.js";
import { groupBy } from "../../support/collections.js";
import { clip, count, visible } from "../../support/text.js";
import { symbolsOf } from "../wording.js";
import { fold, type Bundle, type Group, type Room } from "./fold.js";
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

export type Picture = Layout<Box, Arrow>;

export interface Scale extends Room {
  /** Whether labels name symbols. */
  detailed: boolean;
}

export const COMPACT: Scale = { nodes: 12, edges: 14, detailed: false };
export const FULL: Scale = { nodes: 24, edges: 32, detailed: true };

/** A picture up to this wide is still readable when it is shrunk to the page's column. */
const MAX_WIDTH = 1150;
const MIN_NODES = 6;
const NAME_CHARS = 28;
/** Pixels a character, at the sizes in templates/report/graph.css. */
const CHAR = { name: 7.6, detail: 6.4, label: 6.4 };

/** The end of a path says the most. */
function tail(path: string): string {
  const characters = [...visible(path)];
  return characters.length > NAME_CHARS ? `…${characters.slice(1 - NAME_CHARS).join("")}` : characters.join("");
}

function boxOf(group: Group): Box {
  const { path, files, partial } = group;
  const [name, detail] =
    files.length === 1
      ? [tail(posix.basename(path)), tail(path.slice(0, path.lastIndexOf("/") + 1))]
      : [tail(path || "./"), count(files.length, partial ? "other file" : "file")];
  const width = Math.ceil(Math.max(name.length * CHAR.name, detail.length * CHAR.detail)) + 28;
  return { ...group, name, detail, width, height: 42 };
}

function arrowOf(bundle: Bundle, detailed: boolean): Arrow {
  const strong = bundle.connections.filter(({ basis }) => basis !== "naming");
  const found = strong.filter(({ basis }) => basis === "code");
  const telling = [found, strong].find(({ length }) => length > 0) ?? bundle.connections;
  const [commonest] = [...groupBy(telling, ({ label }) => label).values()].sort((a, b) => b.length - a.length);
  const others = bundle.connections.length - 1;
  const label = clip(visible(commonest?.[0].label ?? ""), NAME_CHARS) + (others > 0 ? ` +${others}` : "");
  const symbols = detailed ? symbolsOf(commonest ?? []) : [];
  const detail = clip(visible(symbols[0] ?? ""), 18) + (symbols.length > 1 ? ", …" : "");
  const width = Math.ceil(Math.max(label.length * CHAR.label, detail.length * CHAR.detail)) + 8;
  return { ...bundle, label, detail, weak: strong.length === 0, width, height: detail ? 30 : 18 };
}

/** Left to right, so that an arrow reads as a sentence; top down if that is too wide; folded further if both are. */
export function pictureOf(connections: readonly Connection[], scale: Scale): Picture {
  const { groups, bundles } = fold(connections, scale);
  const boxes = groups.map(boxOf);
  const arrows = bundles.map((bundle) => arrowOf(bundle, scale.detailed));
  const across = layOut(boxes, arrows, true);
  if (across.width <= MAX_WIDTH) return across;
  const down = layOut(boxes, arrows, false);
  const narrower = down.width < across.width ? down : across;
  if (narrower.width <= MAX_WIDTH || groups.length <= MIN_NODES) return narrower;
  const less = (amount: number): number => Math.max(MIN_NODES, Math.floor(0.7 * amount));
  return pictureOf(connections, { ...scale, nodes: less(groups.length), edges: less(bundles.length) });
}
