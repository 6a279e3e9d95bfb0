/** The source of a connection: the agent recorded it, the code shows it, or the files share a rare changed name. */
export type Basis = "recorded" | "code" | "naming";

export interface Evidence {
  file: string;
  /** Counts from 1, on the side that `side` names. */
  line: number;
  symbol: string;
  side: "old" | "new";
}

/** Reads as "`from` `label` `to`": `from` depends on `to`, so `to` is the cause. Both are changed files. */
export interface Connection {
  from: string;
  to: string;
  kind: string;
  label: string;
  basis: Basis;
  evidence: Evidence[];
}

/** An unchanged file's use of a symbol that was removed, or whose signature changed. */
export interface Impact {
  file: string;
  line: number;
  symbol: string;
  declared_in: string;
}

/** A function, method or class that holds a changed line. Lines count from 1, and both ends are inside. */
export interface Scope {
  /** The name includes the declarations around it, as in "Router.add". */
  name: string;
  start: number;
  end: number;
}

/** Names one of a change's symbols. */
export interface SymbolName {
  file: string;
  /**
   * It includes what is around it, as in "Router.add" or "Router > adds a route". It is unique in its file: a second
   * changed symbol of one name, such as an overload, ends in " (2)".
   */
  name: string;
}

/** Lines count from 1, and both ends are inside. */
export interface LineRange {
  start: number;
  end: number;
}

/** A `suite` is a group of tests, like `describe("…")`. A `key` is one of JSON or YAML. */
export type SymbolKind =
  | "function"
  | "method"
  | "constructor"
  | "class"
  | "interface"
  | "struct"
  | "enum"
  | "trait"
  | "module"
  | "type"
  | "variable"
  | "constant"
  | "field"
  | "test"
  | "suite"
  | "key"
  | "heading";

/**
 * A function, type, member, test, key or heading that a change adds, removes or alters. A rename has its new name.
 * A type is not listed for a change of its members, and a renamed file goes by its new path on both sides.
 */
export interface ChangedSymbol extends SymbolName {
  /** Where it is declared: on the old side if it was removed, else on the new. */
  line: number;
  kind: SymbolKind;
  /** The first that applies. A symbol that was renamed or moved may have been edited too. */
  change: "added" | "removed" | "renamed" | "moved" | "signature" | "body";
  /** The name of the type, suite or key that it belongs to, which need not have changed. Its own name starts with it. */
  owner: string | null;
  /** It is a test, or is declared in test code. */
  test: boolean;
  /** The changed symbols that it uses on either side, in the order of its code. */
  uses: SymbolName[];
  /** Those of `uses` that it used before the change, and no longer does. Empty if it was removed. */
  dropped: SymbolName[];
  /** Null if it was removed, and for a key, a heading or a test that is a call. */
  signature: string | null;
  /** Null if it was added, or its signature is the same. */
  old_signature: string | null;
  /** Its lines on the new side, with its members and the comment above it. Null if it was removed. */
  lines: LineRange | null;
  /** Its file, name and lines on the old side. Null if it was added. */
  old: (SymbolName & LineRange) | null;
}

export interface Analysis {
  connections: Connection[];
  impact: Impact[];
  symbols: ChangedSymbol[];
  /** By the path of each changed file that was parsed. An outer scope comes before those inside it. */
  scopes: Record<string, { old: Scope[]; new: Scope[] }>;
}

export type Side = Evidence["side"];

/** Analyses are cached by commit. Raise this whenever the same diff could give another result. */
export const ENGINE_VERSION = 4;
