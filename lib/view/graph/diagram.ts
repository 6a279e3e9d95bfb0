import { posix } from "node:path";
import type { Connection } from "../../connections/types.js";
import { groupBy } from "../../support/collections.js";
import { escapeControls, pluralize, truncate } from "../../support/text.js";
import { symbolsOf } from "../wording.js";
import { layOut, type BoxSize, type GraphLayout } from "./layout.js";
import { mergeEdges, mergeNodes, preferCode, strongestEdges, type FileGroup, type MergedEdge } from "./merge.js";

export interface DiagramNode extends FileGroup, BoxSize {
  name: string;
  detail: string;
}

interface DiagramEdge extends MergedEdge, BoxSize {
  label: string;
  detail: string;
  /** Its only evidence is a shared name. */
  weak: boolean;
}

export interface Diagram extends GraphLayout<DiagramNode, DiagramEdge> {
  /** How many arrows there was no room for. */
  omitted: number;
}

export interface DiagramLimits {
  nodes: number;
  /** The number of nodes when there are more files than `nodes`. */
  mergedNodes: number;
  edges: number;
  /** Whether labels name symbols. */
  detailed: boolean;
}

export const COMPACT: DiagramLimits = { nodes: 12, mergedNodes: 7, edges: 13, detailed: false };
export const FULL: DiagramLimits = { nodes: 20, mergedNodes: 16, edges: 28, detailed: true };

/** A diagram up to this wide is still readable when it is shrunk to the page's column. */
const MAX_WIDTH = 1150;
const MIN_NODES = 4;
/** A thinned diagram has this many more arrows than boxes. */
const SPARE_EDGES = 2;
const NAME_CHARS = 28;
const FOLDER_CHARS = 20;
const SYMBOL_CHARS = 18;
/** Pixels per character, at the sizes in templates/report/graph.css. */
const CHAR = { name: 7.6, detail: 6.4, label: 6.4 };

/** Shortens a path from the start, since its end is the most specific part. */
function truncateStart(path: string): string {
  const characters = [...escapeControls(path)];
  return characters.length > NAME_CHARS ? `…${characters.slice(1 - NAME_CHARS).join("")}` : characters.join("");
}

/** "src/…/cors/" for "src/middleware/cors/". Narrow boxes leave room for more of them. */
function folderName(path: string): string {
  return truncateStart(path.length > FOLDER_CHARS ? path.replace(/\/.+\/(?=[^/]+\/$)/, "/…/") : path);
}

function boxOf(group: FileGroup): DiagramNode {
  const { path, files, partial } = group;
  const [name, detail] =
    files.length === 1
      ? [truncateStart(posix.basename(path)), folderName(path.slice(0, path.lastIndexOf("/") + 1))]
      : [folderName(path || "./"), pluralize(files.length, partial ? "other file" : "file")];
  const width = Math.ceil(Math.max(name.length * CHAR.name, detail.length * CHAR.detail)) + 28;
  return { ...group, name, detail, width, height: 42 };
}

function arrowOf(edge: MergedEdge, detailed: boolean): DiagramEdge {
  const strong = edge.connections.filter(({ basis }) => basis !== "naming");
  const found = strong.filter(({ basis }) => basis === "code");
  const relevant = preferCode([found, strong].find(({ length }) => length > 0) ?? edge.connections);
  const [commonest] = [...groupBy(relevant, ({ label }) => label).values()].sort((a, b) => b.length - a.length);
  const others = edge.connections.length - 1;
  const label = truncate(escapeControls(commonest?.[0].label ?? ""), NAME_CHARS);
  const symbol = detailed ? symbolsOf(commonest ?? [])[0] : undefined;
  const more = others > 0 ? `+${others} more` : "";
  const detail = symbol && others <= 1 ? truncate(escapeControls(symbol), SYMBOL_CHARS) + (more && " +1") : more;
  const width = Math.ceil(Math.max(label.length * CHAR.label, detail.length * CHAR.detail)) + 8;
  return { ...edge, label, detail, weak: strong.length === 0, width, height: detail ? 30 : 18 };
}

/** Lays out as much as fits. A diagram that is too wide loses its symbols, then arrows, and then merges more nodes. */
export function diagramOf(connections: readonly Connection[], limits: DiagramLimits): Diagram {
  const groups = mergeNodes(connections, limits.nodes, limits.mergedNodes);
  const allEdges = mergeEdges(connections, groups);
  const isMerged = groups.some(({ files }) => files.length > 1);
  // Nearly every folder is connected to every other, so only the strongest edges between folders are drawn.
  const sparse = groups.length + SPARE_EDGES;
  const drawn = strongestEdges(allEdges, isMerged ? Math.min(limits.edges, sparse) : limits.edges);
  const boxes = groups.map(boxOf);
  const arrows = drawn.map((edge) => arrowOf(edge, limits.detailed));
  const laidOut = layOut(boxes, arrows, MAX_WIDTH);
  if (laidOut.width <= MAX_WIDTH || groups.length <= MIN_NODES) {
    return { ...laidOut, omitted: allEdges.length - drawn.length };
  }
  if (limits.detailed) return diagramOf(connections, { ...limits, detailed: false });
  if (drawn.length > sparse) return diagramOf(connections, { ...limits, edges: sparse });
  const nodes = Math.floor(0.8 * groups.length);
  return diagramOf(connections, { ...limits, nodes, mergedNodes: nodes });
}
