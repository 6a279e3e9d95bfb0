/** How a connection is known: the agent said so, the code shows it, or the files share a rare changed name. */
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
