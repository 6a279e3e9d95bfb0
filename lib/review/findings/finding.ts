import { hashId } from "../../support/hash.js";

/** The most severe comes first. */
export const SEVERITIES = ["CRITICAL", "IMPORTANT", "DEBT", "SUGGESTED", "QUESTION"] as const;
export type Severity = (typeof SEVERITIES)[number];

export function isAtLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(floor);
}

/** Lines count from 1, and `end_line` is included. The side "old" is for lines that the change removed. */
export interface Place {
  file: string;
  line: number;
  end_line: number;
  side: "old" | "new";
}

/** A fingerprint of a finding's code, which finds that code again without storing it. */
export interface CodeAnchor {
  /** The hash covers `size` lines: the `length` quoted ones, which start at `offset`, and some around them. */
  hash: string;
  size: number;
  offset: number;
  length: number;
}

/** All its text is redacted, and none is escaped. */
export interface Finding extends Place {
  /** The id depends on the file, the quote and the cause, so it survives a move within the file. */
  id: string;
  severity: Severity;
  title: string;
  detail: string;
  fix: string | null;
  /** The exact text to put in place of the quoted lines. Release 0.2.0 saved none. */
  replacement?: string | null;
  /** With a replacement: which of the identical runs of lines in the file is meant, from 0, and how many there are. */
  occurrence?: { index: number; count: number };
  /** The source at that place, as ccr read it. Empty for a failed check. */
  quote: string;
  /** A few words that name the root cause. */
  cause: string;
  /** The rule that is broken, word for word. */
  rule: { file: string; quote: string } | null;
  /** The axes that raised it. A finding made by code has "checks" or "untested". */
  axes: string[];
  /** Other places with the same root cause. */
  also: Place[];
  /** The other wordings of this fault that were merged into it. A dismissal covers them too. */
  duplicates?: FindingWording[];
  /** 0 to 100. Null when no verifier scored it. */
  score: number | null;
  /** What the verifier found. */
  evidence: string | null;
  /** For an unverified finding, what to run or look at to confirm it. */
  observation: string | null;
  anchor: CodeAnchor | null;
}

/** What it takes to recognise a finding when it is raised again. */
export type FindingWording = Pick<Finding, "file" | "side" | "severity" | "title" | "cause" | "anchor">;

export type DropReason =
  | "quote-not-found"
  | "rule-not-found"
  | "out-of-scope"
  | "not-introduced"
  | "refuted"
  | "refuted-before"
  | "dismissed"
  | "fixed"
  | "over-quota";

/** What a reviewer raised and ccr does not report. */
export interface DroppedFinding extends Pick<Finding, "severity" | "title" | "file" | "line" | "axes"> {
  reason: DropReason;
}

type FindingFacts = Partial<Finding> &
  Pick<Finding, "file" | "line" | "severity" | "title" | "detail" | "cause" | "quote">;

/** As in git, a prefix of four or more characters matches an id. */
export function matchesId(id: string, typed: string): boolean {
  const prefix = typed.trim().toLowerCase();
  return prefix.length >= 4 && id.startsWith(prefix);
}

/** A finding that one axis raised and no verifier has scored. */
export function newFinding(axis: string, facts: FindingFacts): Finding {
  const { severity, file, line, end_line = line, side = "new", title, detail, quote, cause, ...rest } = facts;
  const id = hashId(file, side, quote.replace(/\s+/g, ""), cause.toLowerCase());
  const given = { id, severity, file, line, end_line, side, title, detail, quote, cause, axes: [axis] };
  const unscored = { score: null, evidence: null, observation: null };
  return { ...given, also: [], fix: null, replacement: null, rule: null, ...unscored, anchor: null, ...rest };
}

export function dropFinding(finding: Omit<DroppedFinding, "reason">, reason: DropReason): DroppedFinding {
  const { severity, title, file, line, axes } = finding;
  return { severity, title, file, line, axes, reason };
}
