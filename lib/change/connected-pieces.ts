import { groupBy, unique } from "../support/collections.js";
import type { ChangedFile, Piece } from "./change.js";
import { pieceKey, type HunkLink } from "./hunk-links.js";

export interface Cluster {
  /** Null for the pieces that are connected to nothing. */
  title: string | null;
  pieces: Piece[];
}

/** Sets of keys that can be merged. */
class Groups {
  private readonly parents = new Map<string, string>();

  has(key: string): boolean {
    return this.parents.has(key);
  }

  rootOf(key: string): string {
    let root = key;
    for (let parent; (parent = this.parents.get(root) ?? root) !== root;) root = parent;
    if (this.has(key)) this.parents.set(key, root);
    return root;
  }

  join(a: string, b: string): void {
    const root = this.rootOf(b);
    this.parents.set(root, root).set(this.rootOf(a), root);
  }
}

/** The symbols that the most files use. */
function titleOf(links: readonly HunkLink[]): string {
  const named = links.filter(({ symbol, weak }) => symbol !== "" && (!weak || links.every((link) => link.weak)));
  const ranked = [...groupBy(named, ({ symbol }) => symbol)]
    .map(([symbol, uses]) => ({ symbol, users: unique(uses.map(({ effect }) => effect.file)).length }))
    .sort((a, b) => b.users - a.users);
  const names = ranked.slice(0, 2).map(({ symbol }) => symbol);
  return `Around ${names.length > 0 ? names.join(" and ") : links[0]?.cause.file}`;
}

/** Groups pieces that have no reason by what connects them, the largest group first. */
export function clustersOf(
  pieces: readonly Piece[],
  files: readonly ChangedFile[],
  links: readonly HunkLink[],
): Cluster[] {
  const groups = new Groups();
  const ends = ({ cause, effect }: HunkLink): [string, string] => [pieceKey(effect), pieceKey(cause)];
  const hunksOf = new Map(files.map(({ path, hunks }) => [path, hunks]));
  const spread = (): void => {
    for (const ofFile of groupBy(pieces, ({ file }) => file).values()) {
      const linked = ofFile.filter((piece) => groups.has(pieceKey(piece)));
      const scope = ({ file, hunk }: Piece): string | null | undefined => hunksOf.get(file)?.[hunk ?? -1]?.scope;
      for (const piece of linked.length > 0 ? ofFile : []) {
        // Changes in one function belong together. One with no link of its own goes with the nearest that has one.
        const distance = (other: Piece): number => Math.abs((other.hunk ?? -1) - (piece.hunk ?? -1));
        const sibling = scope(piece) ? linked.find((other) => scope(other) === scope(piece)) : undefined;
        groups.join(pieceKey(piece), pieceKey(sibling ?? linked.reduce((a, b) => (distance(b) < distance(a) ? b : a))));
      }
    }
  };
  for (const link of links) if (!link.weak) groups.join(...ends(link));
  spread();
  // A shared name may add a file to a group, but it is too little to make two groups one.
  for (const link of links) if (link.weak && !ends(link).every((key) => groups.has(key))) groups.join(...ends(link));
  spread();

  const linksOf = groupBy(links, ({ cause }) => groups.rootOf(pieceKey(cause)));
  const byRoot = groupBy(pieces, (piece) => (groups.has(pieceKey(piece)) ? groups.rootOf(pieceKey(piece)) : null));
  return [...byRoot]
    .map(([root, members]) => ({ title: root === null ? null : titleOf(linksOf.get(root) ?? []), pieces: members }))
    .sort((a, b) => Number(a.title === null) - Number(b.title === null) || b.pieces.length - a.pieces.length);
}
