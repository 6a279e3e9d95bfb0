import type { Connection } from "../../connections/types.js";
import { groupBy, sum, unique } from "../../support/collections.js";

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

/** Tests use much and explain little, so they count only where nothing else does. */
export function mostTelling(connections: readonly Connection[]): readonly Connection[] {
  const ofCode = connections.filter(({ kind, basis }) => kind !== "tests" && basis !== "naming");
  return ofCode.length > 0 ? ofCode : connections;
}

/** Files and folders, first those that hold the most files and have the most connections with the outside. */
function byWeight(files: readonly string[], connections: readonly Connection[]): string[] {
  const ends = mostTelling(connections).flatMap(({ from, to }) => [
    ...prefixesOf(from).filter((prefix) => !isBelow(to, prefix)),
    ...prefixesOf(to).filter((prefix) => !isBelow(from, prefix)),
  ]);
  const votes = groupBy([...files.flatMap(prefixesOf), ...ends], (prefix) => prefix);
  return [...votes.values()].sort((a, b) => b.length - a.length).map(([prefix]) => prefix);
}

/** A group for each connected file, up to `room`. Past that, `folded` groups for the weightiest files and folders. */
export function fold(connections: readonly Connection[], room: number, folded: number): Group[] {
  const files = unique(connections.flatMap(({ from, to }) => [from, to]));
  if (files.length <= room) return files.map((path) => ({ path, files: [path], partial: false }));

  // Each file goes to the deepest of the chosen paths that holds it.
  const homes = new Map(files.map((file) => [file, ""]));
  for (const path of byWeight(files, connections)) {
    for (const [file, home] of homes) if (path.length > home.length && isBelow(file, path)) homes.set(file, path);
    if (new Set(homes.values()).size >= folded) break;
  }
  return [...groupBy(files, (file) => homes.get(file)).values()].map((members) => groupOf(members, files));
}

export function bundlesOf(connections: readonly Connection[], groups: readonly Group[]): Bundle[] {
  const positions = new Map(groups.flatMap((group, index) => group.files.map((file) => [file, index])));
  const at = (file: string): number => positions.get(file) ?? 0;
  const crossing = connections.filter(({ from, to }) => at(from) !== at(to));
  const pairs = groupBy(crossing, ({ from, to }) => at(from) * groups.length + at(to));
  return [...pairs.values()].map((same) => ({ from: at(same[0].from), to: at(same[0].to), connections: same }));
}

/** Up to `room` bundles: first the heaviest that keep joined what is joined, then the heaviest of the rest. */
export function strongest(bundles: readonly Bundle[], room: number): Bundle[] {
  const weight = ({ connections }: Bundle): number =>
    sum(connections, ({ basis, kind, evidence }) =>
      basis === "naming" ? 1 : kind === "tests" ? 3 : 10 + evidence.length,
    );
  const heaviest = bundles.toSorted((a, b) => weight(b) - weight(a));
  const parents = new Map<number, number>();
  const rootOf = (group: number): number => (parents.has(group) ? rootOf(parents.get(group) ?? group) : group);
  const joining = heaviest.filter(({ from, to }) => {
    const joins = rootOf(from) !== rootOf(to);
    if (joins) parents.set(rootOf(from), rootOf(to));
    return joins;
  });
  const kept = new Set(unique([...joining, ...heaviest]).slice(0, room));
  return bundles.filter((bundle) => kept.has(bundle));
}
