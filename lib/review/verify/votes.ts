import * as z from "zod/mini";
import { Vote } from "../calls/answers.js";
import { cleanOptionalText, cleanText } from "../findings/check-claim.js";
import type { DropReason, Finding } from "../findings/finding.js";
import { APPENDIX_SCORE } from "../limits.js";

/** A vote as it is saved. */
export const FindingVote = z.object({
  ...Vote.shape,
  /** The id of a finding that this one repeats, or null if the verifier said "none". */
  sameAs: z.nullish(z.string()),
  /** The ids of the findings that the review had, among which the verifier looked for a repeat. */
  comparedWith: z.array(z.string()),
});
export type FindingVote = z.infer<typeof FindingVote>;

export interface JudgedFinding extends Pick<FindingVote, "sameAs"> {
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
  votes: readonly (FindingVote | null)[],
  threshold: number,
  isEarlier = false,
): JudgedFinding {
  const effectiveScore = ({ introduced, score }: FindingVote): number => (introduced || isEarlier ? score : -1);
  const answered = votes.filter((vote) => vote !== null).sort((a, b) => effectiveScore(a) - effectiveScore(b));
  const median = answered[(answered.length - 1) >> 1];
  if (!median || answered.length < votes.length) {
    const observation = "A verifier did not answer. Run the review again.";
    return { finding: { ...finding, score: null, evidence: null, observation }, outcome: "unverified" };
  }
  const observation = median.settled ? null : (cleanOptionalText(median.observation) ?? finding.observation);
  const replacement = answered.some(({ bad_replacement }) => bad_replacement) ? null : finding.replacement;
  const scored = { ...finding, score: median.score, evidence: cleanText(median.evidence), observation, replacement };
  // Only the first vote is given all the findings of its file.
  const judged = { finding: scored, sameAs: votes[0]?.sameAs };
  if (effectiveScore(median) < 0) return { ...judged, outcome: "not-introduced" };
  if (median.score < APPENDIX_SCORE) return { ...judged, outcome: isEarlier ? "fixed" : "refuted" };
  if (median.score < threshold) return { ...judged, outcome: "appendix" };
  return { ...judged, outcome: observation ? "unverified" : "findings" };
}
