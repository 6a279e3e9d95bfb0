import { posix } from "node:path";
import { redact } from "../../support/redact.js";
import { oneLine, truncate } from "../../support/text.js";
import type { Claim } from "../calls/answers.js";
import type { ReviewRule } from "../plan/rules.js";
import { dropFinding, isAtLeast, newFinding, type DroppedFinding, type Finding } from "./finding.js";
import { anchorAt, withoutWhitespace } from "./quote.js";
import type { ReviewedLines } from "./reviewed-lines.js";

/** What a reviewer's claim is checked against. */
export interface ClaimContext {
  source: ReviewedLines;
  /** The folder that the reviewer read, which it may put in front of a path. */
  folder: string;
  rules: readonly ReviewRule[];
  /** Changed files that the review leaves out. */
  skipped: ReadonlySet<string>;
}

const MIN_RULE_CHARS = 8;
const NOT_APPLICABLE =
  /^(-+$|(n\/a|none|null|not applicable|(none|not|no observation( is)?) (needed|required))($|[.,:;]| [-–—(]))/i;

/** Trims, redacts and truncates a model's text. Returns null if it is empty. */
export function cleanText(text: string | undefined, length = 3000): string | null {
  return truncate(redact(text?.trim() ?? ""), length) || null;
}

/** Cleans an optional field. A model may fill it with "N/A" or the like, which counts as empty. */
export function cleanOptionalText(text: string | undefined): string | null {
  const given = cleanText(text);
  return given === null || NOT_APPLICABLE.test(given) ? null : given;
}

/** A model drops or adds Markdown punctuation when it quotes, so comparisons ignore it. */
const withoutMarkdown = (text: string): string => withoutWhitespace(text.replace(/[*_`"“”>]/g, "")).toLowerCase();

function findQuotedRule(quote: string, file: string, rules: readonly ReviewRule[]): Finding["rule"] {
  const wanted = withoutMarkdown(quote).replace(/\.$/, "");
  const rule = rules.find(({ text, covers }) => covers(file) && withoutMarkdown(text).includes(wanted));
  if (!rule || wanted.length < MIN_RULE_CHARS) return null;
  return { file: rule.file, quote: cleanText(oneLine(quote), 600) ?? "" };
}

/** Looks for a claim's quotes in the code and the rules. Returns a finding at the quote's real place, or drops it. */
export function checkClaim(claim: Claim, axis: string, context: ClaimContext): Finding | DroppedFinding {
  const { source, folder, rules, skipped } = context;
  const file = posix.normalize(claim.file.replace(folder, ".").replaceAll("\\", "/"));
  const title = cleanText(oneLine(claim.title), 160) ?? "";
  const raised = { severity: claim.severity, title, file: cleanText(file, 500) ?? "", line: claim.line, axes: [axis] };
  if (skipped.has(file)) return dropFinding(raised, "out-of-scope");
  const place = source.locate({ file, line: claim.line, side: claim.side ?? "new" }, claim.quote);
  if (!place) return dropFinding(raised, "quote-not-found");
  const rule = findQuotedRule(claim.rule ?? "", place.file, rules);
  // A bug stays a bug when the rule that it cites is misquoted. The verifier then judges it with no rule.
  const needsRule = axis === "standards" || (cleanOptionalText(claim.rule) && !isAtLeast(claim.severity, "IMPORTANT"));
  if (!rule && needsRule) return dropFinding(raised, "rule-not-found");

  return newFinding(axis, {
    ...place,
    severity: claim.severity,
    title,
    detail: cleanText(claim.detail) ?? "",
    fix: cleanText(claim.fix),
    quote: truncate(source.quoteAt(place), 4000),
    cause: cleanText(oneLine(claim.cause), 100) ?? title,
    rule,
    observation: cleanOptionalText(claim.observation),
    anchor: anchorAt(source.lines(place), place),
  });
}
