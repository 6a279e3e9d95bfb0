import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";

export interface BoxSize {
  width: number;
  height: number;
}

/** `x` and `y` are its centre. */
export type Positioned<T> = T & Point;

export interface GraphLayout<N, E> extends BoxSize {
  nodes: Positioned<N>[];
  /** An edge's size and place are its label's. `path` is an SVG path. */
  edges: (Positioned<E> & { path: string })[];
}

type Edge = BoxSize & { from: number; to: number };

/** The pixels between two ranks of boxes, not counting the labels. */
const GAP = { horizontal: 76, vertical: 64 };

function centreOf({ x = 0, y = 0 }: Partial<Point>): Point {
  return { x: Math.round(x), y: Math.round(y) };
}

/** A curve through all the points, which runs with the graph's direction at each of them. */
function curveThrough(points: readonly Point[], horizontal: boolean): string {
  const steps = points.map(centreOf).map(({ x, y }, index, all) => {
    const last = all[index - 1];
    if (!last) return `M${x} ${y}`;
    const [midX, midY] = [(last.x + x) / 2, (last.y + y) / 2];
    return horizontal ? `C${midX} ${last.y} ${midX} ${y} ${x} ${y}` : `C${last.x} ${midY} ${x} ${midY} ${x} ${y}`;
  });
  return steps.join("");
}

/** Where a line meets the side of a box that faces `next`. Lines to different boxes meet it at different points. */
function portOf(box: Positioned<BoxSize>, next: Point, horizontal: boolean): Point {
  const lean = (distance: number, side: number): number => (Math.tanh(distance / (3 * side)) * side) / 2.5;
  const [dx, dy] = [next.x - box.x, next.y - box.y];
  return horizontal
    ? { x: box.x + (Math.sign(dx) * box.width) / 2, y: box.y + lean(dy, box.height) }
    : { x: box.x + lean(dx, box.width), y: box.y + (Math.sign(dy) * box.height) / 2 };
}

/** A line runs straight behind its label, so that it plainly goes in at one end and comes out at the other. */
function straightAt(label: Positioned<BoxSize>, points: readonly Point[], horizontal: boolean): Point[] {
  const [axis, length] = horizontal ? (["x", label.width] as const) : (["y", label.height] as const);
  const reach = (Math.sign(label[axis] - (points[0]?.[axis] ?? 0)) * length) / 2;
  const ends = [-reach, reach].map((step) => ({ ...centreOf(label), [axis]: label[axis] + step }));
  return points.flatMap((point) => (Math.round(point[axis]) === label[axis] ? ends : point));
}

function layOutOneWay<N extends BoxSize, E extends Edge>(
  nodes: N[],
  edges: E[],
  horizontal: boolean,
): GraphLayout<N, E> {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  const [rankdir, ranksep] = horizontal ? (["LR", GAP.horizontal] as const) : (["TB", GAP.vertical] as const);
  graph.setGraph({ rankdir, ranksep, nodesep: 14, edgesep: 10, marginx: 4, marginy: 4 });
  for (const [index, { width, height }] of nodes.entries()) graph.setNode(`${index}`, { width, height });
  for (const { from, to, width, height } of edges) graph.setEdge(`${from}`, `${to}`, { width, height, labelpos: "c" });
  layout(graph);

  const placed = nodes.map((node, index) => ({ ...node, ...centreOf(graph.node(`${index}`)) }));
  const routed = edges.map((edge) => {
    const label = graph.edge(`${edge.from}`, `${edge.to}`);
    const bends = label.points?.slice(1, -1) ?? [];
    const port = (node?: Positioned<N>, next?: Point): Point[] =>
      node && next ? [portOf(node, next, horizontal)] : [];
    const box = { ...edge, ...centreOf(label) };
    const points = [...port(placed[edge.from], bends[0]), ...bends, ...port(placed[edge.to], bends.at(-1))];
    return { ...box, path: curveThrough(straightAt(box, points, horizontal), horizontal) };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width: Math.ceil(width), height: Math.ceil(height), nodes: placed, edges: routed };
}

/** How wide the longest chain of arrows is from left to right. An arrow that closes a cycle does not count. */
function longestChain(nodes: readonly BoxSize[], edges: readonly Edge[]): number {
  const widths = new Map<number, number>();
  const widthFrom = (node: number): number => {
    if (!widths.has(node)) {
      widths.set(node, -Infinity);
      const onward = edges
        .filter(({ from }) => from === node)
        .map(({ to, width }) => width + GAP.horizontal + widthFrom(to));
      widths.set(node, (nodes[node]?.width ?? 0) + Math.max(0, ...onward));
    }
    return widths.get(node) ?? 0;
  };
  return Math.max(...nodes.map((_, node) => widthFrom(node)));
}

/** Lays out from left to right, so that an arrow reads as a sentence, or from the top down if that fits better. */
export function layOut<N extends BoxSize, E extends Edge>(nodes: N[], edges: E[], maxWidth: number): GraphLayout<N, E> {
  // A layout takes long, so one that cannot fit is not tried.
  const horizontal = longestChain(nodes, edges) <= maxWidth ? layOutOneWay(nodes, edges, true) : null;
  if (horizontal && horizontal.width <= maxWidth) return horizontal;
  const vertical = layOutOneWay(nodes, edges, false);
  return horizontal && horizontal.width < vertical.width ? horizontal : vertical;
}
