import { CcrError } from "../../support/errors.js";
import { redact } from "../../support/redact.js";
import { escapeControls, oneLine } from "../../support/text.js";
import { REFLECT_LIMITS } from "../limits.js";

/** In a skill, Claude Code runs the command in !`…` or in a block that opens with ```! */
function escapeCommands(text: string): string {
  return text.replace(/!(?=`)|(?<=```)!/g, " ! ").replace(/ {2,}/g, " ");
}

/** In a memory file, Claude Code reads @path as an import, unless it is in a code span. */
function escapeImports(text: string): string {
  return text.replace(/`[^`]*`|(?<![\w`])@[^\s`]*[^\s`.,;:!?)*_]/g, (word) => (word[0] === "@" ? `\`${word}\`` : word));
}

/** Turns any text into one redacted line that cannot import a file, run a command or open a Markdown block. */
export function sanitizeRule(text: string): string {
  const line = escapeControls(oneLine(redact(text))).replace(/^(?:(?:[-*+]|#{1,6}|\d+[.)]) |> ?)+/, "");
  // These prefixes would open an HTML or code block, or define a link.
  return escapeCommands(escapeImports(line))
    .replace(/^(?=<|```|~~~|\[[^\]]*\]:)/, "\\")
    .trim();
}

export function validateRule(text: string): string {
  const tooLong = text.trim().length > REFLECT_LIMITS.ruleChars;
  if (tooLong) throw new CcrError("TOO_LARGE", `A rule can have ${REFLECT_LIMITS.ruleChars} characters. Shorten it.`);
  if (!/[\p{L}\p{N}]/u.test(text)) throw new CcrError("USAGE", "A rule needs words.");
  return sanitizeRule(text);
}

/** Compares two rules, ignoring letter case, spacing, emphasis and a final full stop. */
export function isSameRule(a: string, b: string): boolean {
  const normalize = (rule: string): string => oneLine(rule.toLowerCase().replace(/[`*]/g, "")).replace(/[.!]+$/, "");
  return normalize(a) === normalize(b);
}
