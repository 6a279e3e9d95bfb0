import { posix } from "node:path";
import { redact } from "../support/redact.js";
import { truncate, oneLine } from "../support/text.js";
import type { Claim } from "./answers.js";
import { droppedAs, findingId, isAtLeast, type Dropped, type Finding } from "./finding.js";
import { anchorAt, squeezed } from "./quote.js";
import type { Rule } from "./rules.js";
import type { Source } from "./source.js";

/** What a reviewer's claim is held against. */
export interface Grounds {
  source: Source;
  /** The folder that the reviewer read, which it may put in front of a path. */
  folder: string;
  rules: readonly Rule[];
  /** Changed files that the review leaves out. */
  skipped: ReadonlySet<string>;
}

const MIN_RULE_CHARS = 8;
const NONE =
  /^(-+$|(n\/a|none|null|not applicable|(none|not|no observation( is)?) (needed|required))($|[.,:;]| [-–—(]))/i;

/** A model's prose, fit to be stored. */
export function tidy(text: string | undefined, length = 3000): string | null {
  return truncate(redact(text?.trim() ?? ""), length) || null;
}

/** The same for an optional field, which a model may fill in only to say that it does not apply. */
export function unlessNone(text: string | undefined): string | null {
  const given = tidy(text);
  return given === null || NONE.test(given) ? null : given;
}

/** A model drops or adds Markdown's marks when it quotes. */
const plain = (text: string): string => squeezed(text.replace(/[*_`"“”>]/g, "")).toLowerCase();

function ruleQuoted(quote: string, file: string, rules: readonly Rule[]): Finding["rule"] {
  const wanted = plain(quote).replace(/\.$/, "");
  const rule = rules.find(({ text, covers }) => covers(file) && plain(text).includes(wanted));
  return rule && wanted.length >= MIN_RULE_CHARS ? { file: rule.file, quote: tidy(oneLine(quote), 600) ?? "" } : null;
}

/** Turns a claim into a finding at the place where its quote really is, or says why it cannot be one. */
export function ground(claim: Claim, axis: string, { source, folder, rules, skipped }: Grounds): Finding | Dropped {
  const file = posix.normalize(claim.file.replace(folder, ".").replaceAll("\\", "/"));
  const title = tidy(oneLine(claim.title), 160) ?? "";
  const raised = { severity: claim.severity, title, file: tidy(file, 500) ?? "", line: claim.line, axes: [axis] };
  if (skipped.has(file)) return droppedAs(raised, "out-of-scope");
  const place = source.locate({ file, line: claim.line, side: claim.side ?? "new" }, claim.quote);
  if (!place) return droppedAs(raised, "quote-not-found");
  const rule = ruleQuoted(claim.rule ?? "", place.file, rules);
  // A bug stays a bug when the rule that it cites is misquoted. The verifier then judges it with no rule.
  const restsOnRule = axis === "standards" || (unlessNone(claim.rule) && !isAtLeast(claim.severity, "IMPORTANT"));
  if (!rule && restsOnRule) return droppedAs(raised, "rule-not-found");

  const quote = truncate(source.quoteAt(place), 4000);
  const cause = tidy(oneLine(claim.cause), 100) ?? title;
  return {
    id: findingId({ ...place, quote, cause }),
    severity: claim.severity,
    ...place,
    title,
    detail: tidy(claim.detail) ?? "",
    fix: tidy(claim.fix),
    quote,
    cause,
    rule,
    axes: [axis],
    also: [],
    score: null,
    evidence: null,
    observation: unlessNone(claim.observation),
    anchor: anchorAt(source.lines(place), place),
  };
}
