import type { Connection } from "../../connections/types.js";
import { groupBy, sum, unique } from "../../support/collections.js";

/** One file, or several of one folder. */
export interface FileGroup {
  /** The file's path, or the folder's with its last slash. The root folder is "". */
  path: string;
  files: string[];
  /** Other files below this folder are in other groups. */
  partial: boolean;
}

/** All the connections from one group to another. `from` and `to` are positions among the groups. */
export interface MergedEdge {
  from: number;
  to: number;
  connections: Connection[];
}

/** "a/", "a/b/" and "a/b/c.ts" for "a/b/c.ts". */
function prefixesOf(path: string): string[] {
  return Array.from(path.matchAll(/\/|$/g), ({ index }) => path.slice(0, index + 1));
}

function groupOf(files: [string, ...string[]], all: readonly string[]): FileGroup {
  const path = prefixesOf(files[0]).findLast((prefix) => files.every((file) => isBelow(file, prefix))) ?? "";
  return { path, files, partial: all.filter((file) => isBelow(file, path)).length > files.length };
}

function isBelow(file: string, prefix: string): boolean {
  return prefix === "" || prefix.endsWith("/") ? file.startsWith(prefix) : file === prefix;
}

/** Leaves out connections from tests and from shared names, which explain little, unless there are no others. */
export function preferCode(connections: readonly Connection[]): readonly Connection[] {
  const ofCode = connections.filter(({ kind, basis }) => kind !== "tests" && basis !== "naming");
  return ofCode.length > 0 ? ofCode : connections;
}

/** Sorts files and folders by how many files they hold plus how many connections cross their boundary. */
function byWeight(files: readonly string[], connections: readonly Connection[]): string[] {
  const ends = preferCode(connections).flatMap(({ from, to }) => [
    ...prefixesOf(from).filter((prefix) => !isBelow(to, prefix)),
    ...prefixesOf(to).filter((prefix) => !isBelow(from, prefix)),
  ]);
  const votes = groupBy([...files.flatMap(prefixesOf), ...ends], (prefix) => prefix);
  return [...votes.values()].sort((a, b) => b.length - a.length).map(([prefix]) => prefix);
}

/** Makes a group for each connected file. With over `limit` files, merges them by folder into `mergedCount` groups. */
export function mergeNodes(connections: readonly Connection[], limit: number, mergedCount: number): FileGroup[] {
  const files = unique(connections.flatMap(({ from, to }) => [from, to]));
  if (files.length <= limit) return files.map((path) => ({ path, files: [path], partial: false }));

  // Each file goes to the deepest of the chosen paths that holds it.
  const groupPaths = new Map(files.map((file) => [file, ""]));
  for (const path of byWeight(files, connections)) {
    for (const [file, current] of groupPaths)
      if (path.length > current.length && isBelow(file, path)) groupPaths.set(file, path);
    if (new Set(groupPaths.values()).size >= mergedCount) break;
  }
  return [...groupBy(files, (file) => groupPaths.get(file)).values()].map((members) => groupOf(members, files));
}

export function mergeEdges(connections: readonly Connection[], groups: readonly FileGroup[]): MergedEdge[] {
  const positions = new Map(groups.flatMap((group, index) => group.files.map((file) => [file, index])));
  const at = (file: string): number => positions.get(file) ?? 0;
  const crossing = connections.filter(({ from, to }) => at(from) !== at(to));
  const pairs = groupBy(crossing, ({ from, to }) => at(from) * groups.length + at(to));
  return [...pairs.values()].map((same) => ({ from: at(same[0].from), to: at(same[0].to), connections: same }));
}

/** Keeps up to `limit` edges: first a maximum spanning forest, so that no node is cut off, then the heaviest others. */
export function strongestEdges(edges: readonly MergedEdge[], limit: number): MergedEdge[] {
  const weight = ({ connections }: MergedEdge): number =>
    sum(connections, ({ basis, kind, evidence }) =>
      basis === "naming" ? 1 : kind === "tests" ? 3 : 10 + evidence.length,
    );
  const heaviest = edges.toSorted((a, b) => weight(b) - weight(a));
  const parents = new Map<number, number>();
  const rootOf = (group: number): number => (parents.has(group) ? rootOf(parents.get(group) ?? group) : group);
  const spanning = heaviest.filter(({ from, to }) => {
    const joins = rootOf(from) !== rootOf(to);
    if (joins) parents.set(rootOf(from), rootOf(to));
    return joins;
  });
  const kept = new Set(unique([...spanning, ...heaviest]).slice(0, limit));
  return edges.filter((edge) => kept.has(edge));
}
