import { compareText, unique } from "../../support/collections.js";
import { hashId } from "../../support/hash.js";
import { oneLine } from "../../support/text.js";
import { SEVERITIES, type Finding, type Place } from "./finding.js";
import { spansOverlap } from "./quote.js";

type Described = Pick<Finding, "title" | "cause">;

const STOP_WORDS = new Set(
  "the and for with when that this not are can from into than its has have does will may".split(" "),
);
/** Two descriptions are similar if they share this fraction of the shorter one's words. */
const SHARED_WORDS = 0.5;
/** Findings this many lines apart are in one place, since two reviewers rarely quote the very same lines. */
const SLACK_LINES = 2;

/** Words are cut to four letters, so that "retry" and "retries" match. */
function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return new Set(words.filter((word) => !STOP_WORDS.has(word)).map((word) => word.slice(0, 4)));
}

function areSimilar(a: string, b: string): boolean {
  const [first, second] = [stemsOf(a), stemsOf(b)];
  const shared = [...first].filter((stem) => second.has(stem)).length;
  return shared >= 2 && shared >= SHARED_WORDS * Math.min(first.size, second.size);
}

const causeKey = ({ cause }: Described): string => oneLine(cause.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " "));

/** Whether two findings describe the same fault. Their place does not tell, since two faults can share a line. */
export function isSameCause(a: Described, b: Described): boolean {
  return (
    causeKey(a) === causeKey(b) ||
    areSimilar(a.cause, b.cause) ||
    areSimilar(`${a.cause} ${a.title}`, `${b.cause} ${b.title}`)
  );
}

function isNear(a: Place, b: Place): boolean {
  return a.file === b.file && a.side === b.side && spansOverlap(a, b, SLACK_LINES);
}

/** One cause at two places counts as two faults if one axis raised both, and as one fault if two axes did. */
export function belongsToGroup(group: Finding, finding: Finding): boolean {
  const isOtherAxis = !finding.axes.some((axis) => group.axes.includes(axis));
  if (isNear(group, finding)) return (isOtherAxis || spansOverlap(group, finding)) && isSameCause(group, finding);
  return isOtherAxis && causeKey(group) === causeKey(finding);
}

export function bySeverity(a: Finding, b: Finding): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** Sorts by severity, then by how many axes agree, then by the verifier's score. */
export function byPriority(a: Finding, b: Finding): number {
  const confidence = b.axes.length - a.axes.length || (b.score ?? 100) - (a.score ?? 100);
  return bySeverity(a, b) || confidence || compareText(a.file, b.file) || a.line - b.line;
}

/** Merges findings with one root cause. The result has the text of the most severe, and the axes of all. */
export function groupFindings(findings: readonly Finding[]): Finding[] {
  const groups: Finding[] = [];
  for (const finding of findings.toSorted(bySeverity)) {
    const candidates = groups.filter((group) => belongsToGroup(group, finding));
    const group = candidates.find((one) => spansOverlap(one, finding) && isNear(one, finding)) ?? candidates[0];
    if (group) {
      const { file, line, end_line, side } = finding;
      group.axes = unique([...group.axes, ...finding.axes]);
      group.rule ??= finding.rule;
      if (![group, ...group.also].some((place) => isNear(place, finding)))
        group.also.push({ file, line, end_line, side });
    } else {
      const isTaken = groups.some(({ id }) => id === finding.id);
      const id = isTaken ? hashId(finding.id, `${finding.line}`) : finding.id;
      groups.push({ ...finding, id, also: [...finding.also] });
    }
  }
  return groups;
}
