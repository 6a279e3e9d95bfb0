import { shortestNames } from "../../change/file-names.js";
import { groupBy, sum } from "../../support/collections.js";
import { escapeControls } from "../../support/text.js";
import type { GraphArrow, GraphNode, SymbolGraph } from "./symbol-graph.js";

// Lays out a graph as up to three columns of files, with a row for each symbol. A file's column follows from its
// shortest distance to an entry point, so an arrow that runs forwards never skips a column and never crosses a box. An
// arrow within a column is an arc at its side.

const MAX_COLUMNS = 3;
const NAME_CHARS = 32;
/** In pixels. `char` and `labelChar` fit the font sizes in templates/report/graph.css. */
const SIZE = { header: 26, row: 22, char: 7.25, labelChar: 6, padding: 36, gap: 124, spacing: 16, margin: 4, arc: 48 };

interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are its top left corner. */
export interface FileBox extends Point {
  file: string;
  name: string;
  width: number;
  height: number;
  /** `y` is the middle of the row, from the top of the box. */
  rows: { node: GraphNode; text: string; y: number }[];
}

export interface DrawnArrow {
  arrow: GraphArrow;
  /** An SVG path. */
  path: string;
  /** The centre of its label. Null where there is no room for one. */
  labelAt: Point | null;
}

export interface GraphDrawing {
  width: number;
  height: number;
  boxes: FileBox[];
  arrows: DrawnArrow[];
}

/** Shortens from the start, since the end of a name or a path is its most specific part. */
function truncateStart(text: string): string {
  const characters = [...escapeControls(text)];
  return characters.length > NAME_CHARS ? `…${characters.slice(1 - NAME_CHARS).join("")}` : characters.join("");
}

/** A long name goes without its owner. */
function rowText(name: string): string {
  return truncateStart(name.length > NAME_CHARS ? name.replace(/^[^ ]*\.(?=[^ .]+$)/, "") : name);
}

/** How many arrows lie between an entry point and each item. */
function depthsOf<T>(items: readonly T[], arrows: readonly (readonly [T, T])[]): Map<T, number> {
  const crossing = arrows.filter(([from, to]) => from !== to);
  const entries = items.filter((item) => !crossing.some(([, to]) => to === item));
  const depths = new Map<T, number>();
  // Each of the later starts is a cycle that no entry point leads to.
  for (const starts of [entries, ...items.map((item) => [item])]) {
    if (starts.some((start) => depths.has(start))) continue;
    for (const start of starts) depths.set(start, 0);
    for (const [item, depth] of depths)
      for (const [from, to] of crossing) if (from === item && !depths.has(to)) depths.set(to, depth + 1);
  }
  return depths;
}

function boxOf(file: string, nodes: readonly GraphNode[], names: Map<string, string>): FileBox {
  const name = truncateStart(names.get(file) ?? file);
  const rows = nodes
    .filter((node) => node.name)
    .map((node, at) => ({ node, text: rowText(node.name), y: SIZE.header + (at + 0.5) * SIZE.row + 2 }));
  const width = Math.ceil(Math.max(name.length, ...rows.map(({ text }) => text.length)) * SIZE.char) + SIZE.padding;
  const height = SIZE.header + (rows.length > 0 ? rows.length * SIZE.row + 4 : 0);
  return { file, name, rows, width, height, x: 0, y: 0 };
}

/** The height at which arrows meet a node. */
function portOf(box: FileBox, node: GraphNode): number {
  return box.y + (box.rows.find((row) => row.node === node)?.y ?? SIZE.header / 2);
}

/** Gives each column one width, and puts each box near the height of the arrows that come from the left. */
function placeColumns(columns: readonly FileBox[][], arrows: readonly GraphArrow[]): void {
  const placed = new Map<string, FileBox>();
  const heightOf = (boxes: readonly FileBox[]): number => sum(boxes, ({ height }) => height + SIZE.spacing);
  const tallest = Math.max(...columns.map(heightOf));
  let x = SIZE.arc;
  for (const column of columns) {
    const pull = ({ file }: FileBox): number => {
      const heights = arrows.flatMap(({ from, to }) => {
        const source = to.file === file ? placed.get(from.file) : undefined;
        return source ? portOf(source, from) : [];
      });
      return heights.length > 0 ? sum(heights, Number) / heights.length : tallest;
    };
    const width = Math.max(...column.map((box) => box.width));
    let y = SIZE.margin + Math.round((tallest - heightOf(column)) / 2);
    for (const box of column.toSorted((a, b) => pull(a) - pull(b))) {
      Object.assign(box, { x, y, width });
      y += box.height + SIZE.spacing;
    }
    for (const box of column) placed.set(box.file, box);
    x += width + SIZE.gap;
  }
}

function route(arrow: GraphArrow, source: FileBox, target: FileBox): DrawnArrow {
  const [fromY, toY] = [portOf(source, arrow.from), portOf(target, arrow.to)];
  if (source.x === target.x) {
    // No other arrow meets the first column on its left.
    const [x, direction] = source.x === SIZE.arc ? [source.x, -1] : [source.x + source.width, 1];
    const reach = x + direction * Math.min(SIZE.arc, Math.round(22 + Math.abs(toY - fromY) / 3));
    // An arc leaves below the middle of a row and arrives above it, so that the two ends can be told apart.
    return {
      arrow,
      path: `M${x} ${fromY + 3}C${reach} ${fromY + 3} ${reach} ${toY - 3} ${x} ${toY - 3}`,
      labelAt: null,
    };
  }
  const [fromX, toX] = source.x < target.x ? [source.x + source.width, target.x] : [source.x, target.x + target.width];
  const middle = (fromX + toX) / 2;
  const labelAt = Math.abs(toX - fromX) === SIZE.gap ? { x: middle, y: (fromY + toY) / 2 } : null;
  return { arrow, path: `M${fromX} ${fromY}C${middle} ${fromY} ${middle} ${toY} ${toX} ${toY}`, labelAt };
}

/** Keeps a label only where it covers no other, and does not repeat one between the same two columns. */
function thinLabels(arrows: readonly DrawnArrow[]): DrawnArrow[] {
  const kept: DrawnArrow[] = [];
  return arrows.map((drawn) => {
    const { arrow, labelAt } = drawn;
    const clashes = ({ arrow: other, labelAt: at }: DrawnArrow): boolean =>
      at?.x === labelAt?.x && (other.label === arrow.label || Math.abs((at?.y ?? 0) - (labelAt?.y ?? 0)) < SIZE.row);
    if (!labelAt || arrow.label.length * SIZE.labelChar > SIZE.gap || kept.some(clashes))
      return { ...drawn, labelAt: null };
    kept.push(drawn);
    return drawn;
  });
}

export function drawGraph({ nodes, arrows }: SymbolGraph): GraphDrawing {
  const nodeDepths = depthsOf(
    nodes,
    arrows.map(({ from, to }) => [from, to] as const),
  );
  const byFile = groupBy(nodeDepths.keys(), ({ file }) => file);
  const depths = depthsOf(
    [...byFile.keys()],
    arrows.map(({ from, to }) => [from.file, to.file] as const),
  );
  const names = shortestNames([...byFile.keys()]);
  const boxes = new Map([...depths.keys()].map((file) => [file, boxOf(file, byFile.get(file) ?? [], names)]));
  const levels = Math.max(...depths.values()) + 1;
  const columnOf = ({ file }: FileBox): number =>
    Math.floor(((depths.get(file) ?? 0) * Math.min(MAX_COLUMNS, levels)) / levels);
  const columns = [...groupBy(boxes.values(), columnOf)].sort(([a], [b]) => a - b).map(([, column]) => column);
  placeColumns(columns, arrows);
  const routed = arrows.flatMap((arrow) => {
    const [source, target] = [boxes.get(arrow.from.file), boxes.get(arrow.to.file)];
    return source && target ? route(arrow, source, target) : [];
  });
  const all = [...boxes.values()];
  return {
    width: Math.max(...all.map(({ x, width }) => x + width)) + SIZE.arc,
    height: Math.max(...all.map(({ y, height }) => y + height)) + SIZE.margin,
    boxes: all,
    arrows: thinLabels(routed),
  };
}
