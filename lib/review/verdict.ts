import type { Config } from "../config/config.js";
import { CHECKS } from "./checks/findings.js";
import { droppedAs, type Dropped, type Finding, type Severity } from "./finding.js";
import { byWeight } from "./group.js";
import type { Review, Tally, Verdict } from "./review.js";
import type { Judged } from "./verify.js";

type Quotas = Pick<Config["review"], "quotaDebt" | "quotaSuggested" | "suggestedGlobalCap">;
type Sorted = Pick<Review, "findings" | "unverified" | "appendix" | "dropped">;

/** Says of each finding, the weightiest first, whether there is room for it. It counts against its first axis. */
function quotaKeeper({ quotaDebt, quotaSuggested, suggestedGlobalCap }: Quotas): (finding: Finding) => boolean {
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

export function sortOut(judged: readonly Judged[], early: readonly Dropped[], quotas: Quotas): Sorted {
  const sorted: Sorted = { findings: [], unverified: [], appendix: [], dropped: [...early] };
  const hasRoom = quotaKeeper(quotas);
  for (const { finding, outcome } of judged.toSorted((a, b) => byWeight(a.finding, b.finding))) {
    if (outcome === "findings" && !hasRoom(finding)) sorted.dropped.push(droppedAs(finding, "over-quota"));
    else if (outcome === "findings" || outcome === "unverified" || outcome === "appendix")
      sorted[outcome].push(finding);
    else sorted.dropped.push(droppedAs(finding, outcome));
  }
  return sorted;
}

function tallyOf({ findings, unverified, appendix, dropped }: Sorted): Tally {
  const of = (tier: Severity): number => findings.filter(({ severity }) => severity === tier).length;
  return {
    critical: of("CRITICAL"),
    important: of("IMPORTANT"),
    debt: of("DEBT"),
    suggested: of("SUGGESTED"),
    question: of("QUESTION"),
    unverified: unverified.length,
    appendix: appendix.length,
    dropped: dropped.length,
  };
}

export function concluded(sorted: Sorted, partial: boolean): { verdict: Verdict; tally: Tally } {
  const tally = tallyOf(sorted);
  if (tally.critical > 0) return { verdict: "blocked", tally };
  if (tally.important > 0) return { verdict: "needs-work", tally };
  if (partial) return { verdict: "incomplete", tally };
  return { verdict: sorted.findings.length > 0 ? "minor" : "clean", tally };
}
