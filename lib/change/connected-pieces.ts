import { groupBy } from "../support/collections.js";
import type { ChangedFile, Piece } from "./change.js";
import { distinctTitles } from "./cluster-titles.js";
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
  const connected = [...byRoot]
    .flatMap(([root, members]) => (root === null ? [] : [{ members, links: linksOf.get(root) ?? [] }]))
    .sort((a, b) => b.members.length - a.members.length);
  const titles = distinctTitles(connected.map((group) => group.links));
  const loose = byRoot.get(null);
  return [
    ...connected.map(({ members }, index) => ({ title: titles[index] ?? null, pieces: members })),
    ...(loose ? [{ title: null, pieces: loose }] : []),
  ];
}
