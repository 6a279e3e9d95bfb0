import type { ProjectLocation } from "../../git/locate.js";
import { CcrError, describeFileError } from "../../support/errors.js";
import { printableJson } from "../../support/text.js";
import { isAtLeast, SEVERITIES, type Finding, type Severity } from "../findings/finding.js";
import { REVIEW_FOLDER, writeReviewFile } from "../output/folder.js";
import type { Review } from "../review.js";

const VERDICT_FILE = "gate-verdict.json";

export interface GateVerdict {
  pass: boolean;
  severityFloor: Severity;
  partial: boolean;
  blockingCount: number;
  blocking: Pick<Finding, "id" | "severity" | "file" | "line" | "title">[];
}

export function parseSeverity(name: string): Severity {
  const severity = SEVERITIES.find((tier) => tier === name.trim().toUpperCase());
  if (severity) return severity;
  throw new CcrError("USAGE", `--severity must be one of ${SEVERITIES.join(", ").toLowerCase()}.`);
}

/** A null `review`, as while one is running, fails the gate. */
export function gateVerdict(review: Pick<Review, "findings" | "partial"> | null, floor: Severity): GateVerdict {
  const blocking = (review?.findings ?? [])
    .filter(({ severity }) => isAtLeast(severity, floor))
    .map(({ id, severity, file, line, title }) => ({ id, severity, file, line, title }));
  const partial = review?.partial ?? true;
  const pass = !partial && blocking.length === 0;
  return { pass, severityFloor: floor, partial, blockingCount: blocking.length, blocking };
}

export function writeGateVerdict(place: ProjectLocation, verdict: GateVerdict): void {
  try {
    writeReviewFile(place, VERDICT_FILE, `${printableJson(verdict, 2)}\n`);
  } catch (error) {
    throw new CcrError("UNWRITABLE", `Cannot write ${REVIEW_FOLDER}/${VERDICT_FILE}: ${describeFileError(error)}.`);
  }
}
