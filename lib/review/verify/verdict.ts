import type { Config } from "../../config/config.js";
import { CHECKS } from "../checks/findings.js";
import { dropFinding, type DroppedFinding, type Finding, type Severity } from "../findings/finding.js";
import { byPriority } from "../findings/group.js";
import type { Review, ReviewVerdict, Tally } from "../review.js";
import type { JudgedFinding } from "./votes.js";

type Quotas = Pick<Config["review"], "quotaDebt" | "quotaSuggested" | "suggestedGlobalCap">;
type Sections = Pick<Review, "findings" | "unverified" | "appendix" | "dropped">;

/** Returns a function that counts a finding against the quota of its first axis, and says whether it still fits. */
function quotaCounter({ quotaDebt, quotaSuggested, suggestedGlobalCap }: Quotas): (finding: Finding) => boolean {
  const used = new Map<string, number>();
  return ({ severity, axes: [axis] }) => {
    const caps: [string, number][] = [];
    if (severity === "DEBT" && axis !== CHECKS) caps.push([`debt ${axis}`, quotaDebt]);
    if (severity === "SUGGESTED") caps.push([`suggested ${axis}`, quotaSuggested], ["all", suggestedGlobalCap]);
    if (caps.some(([key, cap]) => cap > 0 && (used.get(key) ?? 0) >= cap)) return false;
    for (const [key] of caps) used.set(key, (used.get(key) ?? 0) + 1);
    return true;
  };
}

export function sortIntoSections(
  judged: readonly JudgedFinding[],
  alreadyDropped: readonly DroppedFinding[],
  quotas: Quotas,
): Sections {
  const sections: Sections = { findings: [], unverified: [], appendix: [], dropped: [...alreadyDropped] };
  const hasRoom = quotaCounter(quotas);
  for (const { finding, outcome } of judged.toSorted((a, b) => byPriority(a.finding, b.finding))) {
    if (outcome === "findings" && !hasRoom(finding)) sections.dropped.push(dropFinding(finding, "over-quota"));
    else if (outcome === "findings" || outcome === "unverified" || outcome === "appendix")
      sections[outcome].push(finding);
    else sections.dropped.push(dropFinding(finding, outcome));
  }
  return sections;
}

export function verdictAndTally(sections: Sections, partial: boolean): { verdict: ReviewVerdict; tally: Tally } {
  const { findings, unverified, appendix, dropped } = sections;
  const count = (tier: Severity): number => findings.filter(({ severity }) => severity === tier).length;
  const tally: Tally = {
    critical: count("CRITICAL"),
    important: count("IMPORTANT"),
    debt: count("DEBT"),
    suggested: count("SUGGESTED"),
    question: count("QUESTION"),
    unverified: unverified.length,
    appendix: appendix.length,
    dropped: dropped.length,
  };
  if (tally.critical > 0) return { verdict: "blocked", tally };
  if (tally.important > 0) return { verdict: "needs-work", tally };
  if (partial) return { verdict: "incomplete", tally };
  return { verdict: findings.length > 0 ? "minor" : "clean", tally };
}
