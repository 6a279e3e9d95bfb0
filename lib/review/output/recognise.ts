/** These patterns recognise a review as text or Markdown, as JSON or SARIF, as the gate's verdict, and as HTML. */
const REVIEW_PATTERNS = [
  /^(<!-- )?ccr-tally: \{"verdict"/m,
  /^\{\n[^]*\n +"tally": \{\n +"critical": \d/,
  /^\{\s*"pass": \w+,\s*"severityFloor"/,
  /^<footer>.* Reviewed by ccr, /m,
];

/** Whether a file holds nothing that a person wrote. */
export function isBlankOrReview(text: string): boolean {
  return text.trim() === "" || REVIEW_PATTERNS.some((mark) => mark.test(text));
}
