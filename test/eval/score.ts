// Scores reviews by file and line. Pure: no model, disk or clock.
import { isAtLeast, type Finding, type Place, type Severity } from "../../lib/review/findings/finding.js";
import type { Review } from "../../lib/review/review.js";
import { UNTESTED } from "../../lib/review/findings/untested.js";
import { sum } from "../../lib/support/collections.js";
import type { Case, Kind } from "./case.js";

/** How far from an accepted line a finding may be. */
const SLACK = 1;
/** Only a finding's first lines count, or quoting a whole file would always hit. */
const SPAN = 5;

/** Which of a review's findings count. */
export interface Bar {
  severity: Severity;
  unverified: boolean;
}

export interface Mark {
  kind: Kind;
  /** The case's fault was reported, once or more. */
  found: boolean;
  /** Findings that are anywhere else. */
  wrong: number;
}

/** Each is a share of 1, or null when there was nothing to divide by. */
export interface Figures {
  precision: number | null;
  recall: number | null;
  recall_bugs: number | null;
  recall_contradictions: number | null;
  false_alarms: number | null;
}

export interface Spread {
  mean: number;
  min: number;
  max: number;
}

function isAtFault(one: Case, place: Place): boolean {
  const file = one.files.find(({ path }) => path === place.file);
  if (!file) return false;
  const ends = [place.line, Math.min(place.end_line, place.line + SPAN - 1)];
  const [first, last] = place.side === "old" ? ends.map((line) => file.moved[line - 1]) : ends;
  return file.accepted.some((line) => line >= first - SLACK && line <= last + SLACK);
}

export function markReview(one: Case, review: Pick<Review, "findings" | "unverified">, bar: Bar): Mark {
  const raised = [...review.findings, ...(bar.unverified ? review.unverified : [])];
  // No case has tests, and ccr says so without asking a model.
  const counted = raised.filter(({ severity, axes }) => isAtLeast(severity, bar.severity) && !axes.includes(UNTESTED));
  const isRight = (finding: Finding): boolean => [finding, ...finding.also].some((place) => isAtFault(one, place));
  const right = counted.filter(isRight).length;
  return { kind: one.kind, found: right > 0, wrong: counted.length - right };
}

/** The figures of one run: a mark for each case. */
export function figuresOf(marks: Mark[]): Figures {
  const share = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
  const shareOf = (kinds: Kind[], holds: (mark: Mark) => boolean): number | null => {
    const among = marks.filter(({ kind }) => kinds.includes(kind));
    return share(among.filter(holds).length, among.length);
  };
  const isFound = (mark: Mark): boolean => mark.found;
  const found = marks.filter(isFound).length;
  return {
    precision: share(found, found + sum(marks, ({ wrong }) => wrong)),
    recall: shareOf(["bug", "contradiction"], isFound),
    recall_bugs: shareOf(["bug"], isFound),
    recall_contradictions: shareOf(["contradiction"], isFound),
    false_alarms: shareOf(["correct"], ({ wrong }) => wrong > 0),
  };
}

/** Over the runs in which the figure has a value. */
export function spreadOf(values: (number | null)[]): Spread | null {
  const known = values.filter((value) => value !== null);
  if (known.length === 0) return null;
  return { mean: sum(known, (value) => value) / known.length, min: Math.min(...known), max: Math.max(...known) };
}
