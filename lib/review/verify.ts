import type { Config } from "../config/config.js";
import { range } from "../support/collections.js";
import { Vote } from "./answers.js";
import type { Calls } from "./calls.js";
import { isAtLeast, type DropReason, type Finding } from "./finding.js";
import { tidy, unlessNone } from "./ground.js";
import { APPENDIX_SCORE } from "./limits.js";
import type { Plan } from "./plan.js";
import { checksContext, verifierPrompt } from "./prompts.js";
import type { CheckResult } from "./review.js";

export interface Judged {
  finding: Finding;
  /** Where it goes, or why it goes nowhere. */
  outcome: "findings" | "unverified" | "appendix" | DropReason;
}

/**
 * The middle vote decides, so a finding needs a majority, and a tie goes against it. A vote that the change did not
 * bring the fault in counts as the lowest. `isEarlier` is for a finding that was there before the change.
 */
export function judge(finding: Finding, votes: readonly (Vote | null)[], threshold: number, isEarlier = false): Judged {
  const worth = ({ introduced, score }: Vote): number => (introduced || isEarlier ? score : -1);
  const cast = votes.filter((vote) => vote !== null).sort((a, b) => worth(a) - worth(b));
  const middle = cast[(cast.length - 1) >> 1];
  if (!middle || cast.length < votes.length) {
    const observation = "A verifier did not answer. Run the review again.";
    return { finding: { ...finding, score: null, evidence: null, observation }, outcome: "unverified" };
  }
  const observation = middle.settled ? null : (unlessNone(middle.observation) ?? finding.observation);
  const scored = { ...finding, score: middle.score, evidence: tidy(middle.evidence), observation };
  if (worth(middle) < 0) return { finding: scored, outcome: "not-introduced" };
  if (middle.score < APPENDIX_SCORE) return { finding: scored, outcome: isEarlier ? "fixed" : "refuted" };
  if (middle.score < threshold) return { finding: scored, outcome: "appendix" };
  return { finding: scored, outcome: observation ? "unverified" : "findings" };
}

export interface Verification {
  plan: Plan;
  calls: Calls;
  config: Config["review"];
  checks: readonly CheckResult[];
  threshold: number;
}

/** Each verifier is a call of its own, which knows neither the reviewer's reasoning nor the other votes. */
export async function verify(finding: Finding, isEarlier: boolean, work: Verification): Promise<Judged> {
  const { plan, calls, config, checks, threshold } = work;
  const voters = isAtLeast(finding.severity, "IMPORTANT") ? config.verifierVotes : 1;
  const votes = range(1, voters + 1).map((vote) =>
    calls.ask({
      step: `verify ${finding.file}:${finding.line}`,
      kind: "verifier",
      model: config.verifierModel,
      prompt: verifierPrompt(plan, finding, vote, isEarlier),
      context: checksContext(checks),
      answer: Vote,
    }),
  );
  return judge(finding, await Promise.all(votes), threshold, isEarlier);
}
