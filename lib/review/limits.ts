/** Each of these is stated in docs/guide/review.md. */
export const REVIEW_LIMITS = {
  /** The diff in one prompt. A larger change is reviewed in parts. */
  partBytes: 320_000,
  parts: 8,
  /** From one reviewer's answer. More than this is refused, and asked for again. */
  findingsPerCall: 40,
  callsAtOnce: 6,
  /** One rule file or prompt file. */
  ruleFileBytes: 200_000,
  /** All the rules of one review. */
  rulesBytes: 300_000,
  /** A larger REVIEW.md draws a warning. */
  instructionsBytes: 10_000,
  importDepth: 5,
  /** In the copy that reviewers read. */
  copiedFiles: 50_000,
  /** The end of a failed check's output that is kept. */
  checkOutputChars: 6000,
  savedAnswers: 2000,
  savedReviews: 20,
  /** Of each kind: dismissed, and refuted. */
  dismissals: 2000,
} as const;

/** Scores from here up to the threshold go to the appendix. */
export const APPENDIX_SCORE = 50;
export const REPORT_SCORE = 75;
