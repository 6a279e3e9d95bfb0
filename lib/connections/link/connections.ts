import { compareText, groupBy } from "../../support/collections.js";
import type { Basis, Connection, Evidence } from "../types.js";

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

const PLAIN_USES: readonly LinkKind[] = ["calls", "type", "uses"];

/** These kinds are shown only when no earlier kind joins the same two files. */
const FALLBACK_KINDS: readonly LinkKind[] = ["imports", "dropped"];

/** One use and its declaration. */
export interface SymbolLink {
  kind: LinkKind;
  use: Evidence;
  declaration: Evidence;
  /** Links with a higher weight are shown first as evidence. A link on changed lines weighs more. */
  weight: number;
}

function evidenceOf(links: readonly SymbolLink[]): Evidence[] {
  const best = links.toSorted(
    (a, b) =>
      b.weight - a.weight ||
      ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) ||
      a.use.line - b.use.line ||
      a.declaration.line - b.declaration.line,
  );
  // Show one use of each symbol, rather than several uses of the first.
  const bySymbol = [...groupBy(best, ({ declaration }) => declaration.symbol).values()];
  return bySymbol.slice(0, MAX_PAIRS).flatMap(([{ use, declaration }]) => [use, declaration]);
}

/**
 * Merges kinds, so that two files do not get several connections that say the same. Plain uses take the kind of the
 * heaviest one. An override or a use of a type joins the "implements" or "extends" between the same files.
 */
function mergedKinds(pair: readonly [SymbolLink, ...SymbolLink[]]): (link: SymbolLink) => LinkKind {
  const [best] = pair.filter(({ kind }) => PLAIN_USES.includes(kind)).sort((a, b) => b.weight - a.weight);
  return ({ kind }) => {
    const merged = best && PLAIN_USES.includes(kind) ? best.kind : kind;
    const isImplied = merged === "overrides" || merged === "type";
    return isImplied && /implements|extends/.test(pair[0].kind) ? pair[0].kind : merged;
  };
}

/** One connection for each pair of files and each kind. */
export function toConnections(links: readonly SymbolLink[], basis: Basis): Connection[] {
  const sorted = links.toSorted(
    (a, b) =>
      compareText(a.use.file, b.use.file) ||
      compareText(a.declaration.file, b.declaration.file) ||
      ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind),
  );
  const pairs = groupBy(sorted, ({ use, declaration }) => `${use.file}\0${declaration.file}`);
  return [...pairs.values()].flatMap((pair) => {
    return [...groupBy(pair, mergedKinds(pair))]
      .filter(([kind], index) => index === 0 || !FALLBACK_KINDS.includes(kind))
      .map(([kind, group]) => {
        const [{ use, declaration }] = group;
        return { from: use.file, to: declaration.file, kind, label: LABELS[kind], basis, evidence: evidenceOf(group) };
      });
  });
}
