import type { Connection } from "../../connect/types.js";
import { groupBy, unique } from "../../support/collections.js";

/** One file, or several of one folder. */
export interface Group {
  /** The file's path, or the folder's with its last slash. The root folder is "". */
  path: string;
  files: string[];
  /** Other files below this folder are in other groups. */
  partial: boolean;
}

/** All the connections from one group to another. `from` and `to` are positions among the groups. */
export interface Bundle {
  from: number;
  to: number;
  connections: Connection[];
}

export interface Folded {
  groups: Group[];
  bundles: Bundle[];
}

export interface Room {
  nodes: number;
  edges: number;
}

/** How many more paths than there is room for are tried as nodes. */
const TRIES_PER_NODE = 4;

/** "a/", "a/b/" and "a/b/c.ts" for "a/b/c.ts". */
function prefixesOf(path: string): string[] {
  return Array.from(path.matchAll(/\/|$/g), ({ index }) => path.slice(0, index + 1));
}

function groupOf(files: [string, ...string[]], all: readonly string[]): Group {
  const path = prefixesOf(files[0]).findLast((prefix) => files.every((file) => isBelow(file, prefix))) ?? "";
  return { path, files, partial: all.filter((file) => isBelow(file, path)).length > files.length };
}

function isBelow(file: string, prefix: string): boolean {
  return prefix === "" || prefix.endsWith("/") ? file.startsWith(prefix) : file === prefix;
}

/** Each file goes to the deepest of the `chosen` paths that holds it. */
function foldInto(chosen: ReadonlySet<string>, files: readonly string[], connections: readonly Connection[]): Folded {
  const members = groupBy(files, (file) => prefixesOf(file).findLast((prefix) => chosen.has(prefix)));
  const groups = [...members.values()].map((ofGroup) => groupOf(ofGroup, files));
  const positions = new Map(groups.flatMap((group, index) => group.files.map((file) => [file, index])));
  const at = (file: string): number => positions.get(file) ?? 0;
  const crossing = connections.filter(({ from, to }) => at(from) !== at(to));
  const bundles = [...groupBy(crossing, ({ from, to }) => at(from) * groups.length + at(to)).values()];
  return {
    groups,
    bundles: bundles.map((same) => ({ from: at(same[0].from), to: at(same[0].to), connections: same })),
  };
}

/** Files and folders, first those that hold the most files and have the most connections with the outside. */
function byWeight(files: readonly string[], connections: readonly Connection[]): string[] {
  const ends = connections.flatMap(({ from, to }) => [
    ...prefixesOf(from).filter((prefix) => !isBelow(to, prefix)),
    ...prefixesOf(to).filter((prefix) => !isBelow(from, prefix)),
  ]);
  const votes = groupBy([...files.flatMap(prefixesOf), ...ends], (prefix) => prefix);
  return [...votes.values()].sort((a, b) => b.length - a.length).map(([prefix]) => prefix);
}

/** A node for each connected file if there is room. Otherwise the weightiest files and folders get one. */
export function fold(connections: readonly Connection[], room: Room): Folded {
  const files = unique(connections.flatMap(({ from, to }) => [from, to]));
  const fits = ({ groups, bundles }: Folded): boolean => groups.length <= room.nodes && bundles.length <= room.edges;
  const whole = foldInto(new Set(files), files, connections);
  if (fits(whole)) return whole;

  const chosen = new Set<string>();
  let best = foldInto(chosen, files, connections);
  for (const path of byWeight(files, connections).slice(0, TRIES_PER_NODE * room.nodes)) {
    const next = foldInto(chosen.add(path), files, connections);
    if (fits(next)) best = next;
    else chosen.delete(path);
    if (best.groups.length === room.nodes || best.bundles.length === room.edges) break;
  }
  return best;
}
