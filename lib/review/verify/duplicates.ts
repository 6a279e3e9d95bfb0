import type { Finding } from "../findings/finding.js";
import { absorb, areWordedAlike, blameSameLines, bySeverity, isNear, isSameCause } from "../findings/group.js";
import type { JudgedFinding } from "./votes.js";

/** The outcomes that a reader sees, the surest first. */
const SHOWN: readonly JudgedFinding["outcome"][] = ["findings", "unverified", "appendix"];

const isShown = ({ outcome }: JudgedFinding): boolean => SHOWN.includes(outcome);

function byStanding(a: JudgedFinding, b: JudgedFinding): number {
  const canBeApplied = Number(Boolean(b.finding.replacement)) - Number(Boolean(a.finding.replacement));
  return SHOWN.indexOf(a.outcome) - SHOWN.indexOf(b.outcome) || bySeverity(a.finding, b.finding) || canBeApplied;
}

const merged = (lead: JudgedFinding, other: JudgedFinding): JudgedFinding => ({
  ...lead,
  finding: absorb(lead.finding, other.finding),
});

/** A saved refutation suppresses similar words on its lines, so this leaves out one that would hide a true finding. */
export function refutedOutright(judged: readonly JudgedFinding[]): Finding[] {
  const standing = judged.filter(isShown).map(({ finding }) => finding);
  return judged
    .filter(({ outcome }) => outcome === "refuted")
    .map(({ finding }) => finding)
    .filter((refuted) => !standing.some((finding) => isNear(finding, refuted) && isSameCause(finding, refuted)));
}

/** Groups the findings that verifiers have linked by `sameAs`, directly or through others. */
function linkedGroups(judged: readonly JudgedFinding[]): JudgedFinding[][] {
  // Two saved votes may name one finding that this run lacks, since it was refuted.
  const names = (a: JudgedFinding, b: JudgedFinding): boolean =>
    typeof a.sameAs === "string" && [b.finding.id, b.sameAs].includes(a.sameAs);
  return judged.reduce<JudgedFinding[][]>((groups, next) => {
    const linked = groups.filter((group) => group.some((one) => names(one, next) || names(next, one)));
    return [...groups.filter((group) => !linked.includes(group)), [...linked.flat(), next]];
  }, []);
}

/**
 * Leaves one finding for each fault. It has the words and the tier of the one that was best verified, and the axes of
 * all. A verifier's word decides what is one fault. If its call failed, the findings' places and words do.
 */
export function mergeDuplicates(judged: readonly JudgedFinding[]): JudgedFinding[] {
  const candidates = linkedGroups(judged)
    .map((group) => group.filter(isShown).sort(byStanding))
    .flatMap((group) => (group.length > 0 ? group.reduce(merged) : []));
  const kept: JudgedFinding[] = [];
  for (const next of candidates.sort(byStanding)) {
    const undecided = kept.filter(({ sameAs }) => sameAs === undefined || next.sameAs === undefined);
    const lead =
      undecided.find(({ finding }) => areWordedAlike(finding, next.finding)) ??
      undecided.find(({ finding }) => blameSameLines(finding, next.finding));
    if (lead) kept[kept.indexOf(lead)] = merged(lead, next);
    else kept.push(next);
  }
  return [...kept, ...judged.filter((one) => !isShown(one))];
}
