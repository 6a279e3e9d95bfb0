import type { Vote } from "../calls/answers.js";
import { cleanOptionalText, cleanText } from "../findings/check-claim.js";
import type { DropReason, Finding } from "../findings/finding.js";
import { APPENDIX_SCORE } from "../limits.js";

export interface JudgedFinding {
  finding: Finding;
  /** The section of the review that it goes in, or the reason for dropping it. */
  outcome: "findings" | "unverified" | "appendix" | DropReason;
}

/**
 * The median vote decides, so a finding needs a majority and loses a tie. A vote that the change did not introduce the
 * fault counts as the lowest, unless `isEarlier` says that the finding comes from an earlier review.
 */
export function countVotes(
  finding: Finding,
  votes: readonly (Vote | null)[],
  threshold: number,
  isEarlier = false,
): JudgedFinding {
  const effectiveScore = ({ introduced, score }: Vote): number => (introduced || isEarlier ? score : -1);
  const answered = votes.filter((vote) => vote !== null).sort((a, b) => effectiveScore(a) - effectiveScore(b));
  const median = answered[(answered.length - 1) >> 1];
  if (!median || answered.length < votes.length) {
    const observation = "A verifier did not answer. Run the review again.";
    return { finding: { ...finding, score: null, evidence: null, observation }, outcome: "unverified" };
  }
  const observation = median.settled ? null : (cleanOptionalText(median.observation) ?? finding.observation);
  const scored = { ...finding, score: median.score, evidence: cleanText(median.evidence), observation };
  if (effectiveScore(median) < 0) return { finding: scored, outcome: "not-introduced" };
  if (median.score < APPENDIX_SCORE) return { finding: scored, outcome: isEarlier ? "fixed" : "refuted" };
  if (median.score < threshold) return { finding: scored, outcome: "appendix" };
  return { finding: scored, outcome: observation ? "unverified" : "findings" };
}
