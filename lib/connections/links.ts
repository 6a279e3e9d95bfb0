import { compareText, groupBy } from "../support/collections.js";
import type { Basis, Connection, Evidence } from "./types.js";

/** Each reads as "`from` label `to`". Between two files, an earlier kind is listed first. */
const LABELS = {
  implements: "implements",
  extends: "extends",
  overrides: "overrides a member of",
  registers: "registers",
  rename: "follows a rename in",
  removal: "follows a removal in",
  moved: "has code moved from",
  tests: "tests",
  calls: "calls",
  type: "uses a type from",
  uses: "uses",
  "re-exports": "re-exports",
  imports: "imports",
  dropped: "drops a use of",
  documents: "documents",
  name: "shares a name with",
} as const;

export type LinkKind = keyof typeof LABELS;

const ORDER = Object.keys(LABELS);
const MAX_PAIRS = 5;

const PLAIN: readonly LinkKind[] = ["calls", "type", "uses"];

/** These only stand in when nothing that is listed before them joins the same two files. */
const WEAK: readonly LinkKind[] = ["imports", "dropped"];

/** One use and its declaration. */
export interface Link {
  kind: LinkKind;
  use: Evidence;
  declaration: Evidence;
  /** Higher for a better example: one whose lines changed. */
  weight: number;
}

function evidenceOf(links: readonly Link[]): Evidence[] {
  const best = links.toSorted(
    (a, b) =>
      b.weight - a.weight ||
      ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) ||
      a.use.line - b.use.line ||
      a.declaration.line - b.declaration.line,
  );
  // A second symbol says more than a second use of the first.
  const bySymbol = [...groupBy(best, ({ declaration }) => declaration.symbol).values()];
  return bySymbol.slice(0, MAX_PAIRS).flatMap(([{ use, declaration }]) => [use, declaration]);
}

/**
 * Spares two files a bundle of edges that say the same. Plain uses go under the kind of their best example, and an
 * override or a use of the type under the "implements" or "extends" that it comes with.
 */
function mergedKinds(pair: readonly [Link, ...Link[]]): (link: Link) => LinkKind {
  const [best] = pair.filter(({ kind }) => PLAIN.includes(kind)).sort((a, b) => b.weight - a.weight);
  return ({ kind }) => {
    const merged = best && PLAIN.includes(kind) ? best.kind : kind;
    const isImplied = merged === "overrides" || merged === "type";
    return isImplied && /implements|extends/.test(pair[0].kind) ? pair[0].kind : merged;
  };
}

/** One connection for each pair of files and each kind. */
export function toConnections(links: readonly Link[], basis: Basis): Connection[] {
  const sorted = links.toSorted(
    (a, b) =>
      compareText(a.use.file, b.use.file) ||
      compareText(a.declaration.file, b.declaration.file) ||
      ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind),
  );
  const pairs = groupBy(sorted, ({ use, declaration }) => `${use.file}\0${declaration.file}`);
  return [...pairs.values()].flatMap((pair) => {
    const kinds = groupBy(pair, mergedKinds(pair));
    return [...kinds]
      .filter(([kind], index) => index === 0 || !WEAK.includes(kind))
      .map(([kind, group]) => {
        const [{ use, declaration }] = group;
        return { from: use.file, to: declaration.file, kind, label: LABELS[kind], basis, evidence: evidenceOf(group) };
      });
  });
}
