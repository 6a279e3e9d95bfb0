import type { ShownEntry, TargetInfo } from "../change/change.js";
import type { Usage } from "../model/ask.js";
import type { Dropped, Finding, Severity } from "./finding.js";

/** The one document that every form of a review renders, and what `--json` prints. */
export interface Review {
  schema: 1;
  id: string;
  /** ISO, UTC. */
  at: string;
  target: TargetInfo;
  verdict: Verdict;
  /** Something in `failures` did not finish, so findings may be missing. */
  partial: boolean;
  summary: string | null;
  checks: CheckResult[];
  /** Verified, and scored at or above the threshold. The most severe first. */
  findings: Finding[];
  /** They rest on reading alone, or no verifier answered. They never block. */
  unverified: Finding[];
  /** Scored from 50 up to the threshold. They never block. */
  appendix: Finding[];
  dropped: Dropped[];
  tally: Tally;
  /** The paths that were reviewed. */
  files: string[];
  /** The ids of the entries whose reasons a model was given. */
  reasons: string[];
  axes: AxisResult[];
  skipped: { files: Skipped[]; axes: Skipped[] };
  failures: { step: string; message: string }[];
  /** What this run spent. `reused` counts the calls that an earlier run had finished. */
  usage: Usage & { calls: number; reused: number };
  warnings: string[];
}

/** By the worst reported finding: CRITICAL, IMPORTANT, any other, none. A partial review is never one of the last two. */
export type Verdict = "blocked" | "needs-work" | "incomplete" | "minor" | "clean";

export type Tally = Record<Lowercase<Severity> | "unverified" | "appendix" | "dropped", number>;

export interface Skipped {
  name: string;
  reason: string;
}

export interface AxisResult {
  name: string;
  model: string;
  answered: boolean;
  /** How many findings it raised, before verification. */
  raised: number;
}

export interface CheckResult {
  kind: "typecheck" | "lint" | "test";
  command: string;
  /** Where it ran, from the project's root. */
  folder: string;
  status: "passed" | "failed" | "timed-out" | "skipped";
  exit_code: number | null;
  ms: number;
  /** The end of what a failed check printed, or why it was skipped. */
  output: string;
}

export interface ReviewOptions {
  /** Exactly these axes. Without it, those that the files call for. */
  axes?: readonly string[];
  /** The score from which a finding is reported. The default is 75. */
  threshold?: number;
  /** Read rules and prompt files from this commit, not from the code under review. */
  rulesFrom?: string;
  /** Single rules that the user approved for this project, and that are kept outside it. */
  extraRules?: readonly { file: string; rule: string }[];
  /** False runs none of the project's commands. They run only where the work tree holds the reviewed code. */
  checks?: boolean;
  /** False asks for no summary. */
  summary?: boolean;
  /** False leaves out ccr's own findings about public code with no test. It is false when `axes` is given. */
  untested?: boolean;
  /** Which recorded reasons a model may see. The default is all. */
  useReason?: (entry: ShownEntry) => boolean;
  /** Globs: only files that match `paths`, and none that match `exclude`. */
  paths?: readonly string[];
  exclude?: readonly string[];
  /** Use no saved answer, and no memory of what was refuted. */
  fresh?: boolean;
  /** For a gate: any oversized file makes the review partial, and untracked files do not hide a branch's commits. */
  strict?: boolean;
  /** Findings of an earlier review, which are verified again. */
  earlier?: readonly Finding[];
  budgetUsd?: number;
  /** When all model calls must have ended, as `Date.now()` counts. */
  deadline?: number;
  onProgress?: (line: string) => void;
}
