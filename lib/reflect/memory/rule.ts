import { CcrError } from "../../support/errors.js";
import { redact } from "../../support/redact.js";
import { oneLine, escapeControls } from "../../support/text.js";
import { REFLECT_LIMITS } from "../limits.js";

/** In a skill, Claude Code runs the command in !`…` or in a block that opens with ```! */
function withoutCommands(text: string): string {
  return text.replace(/!(?=`)|(?<=```)!/g, " ! ").replace(/ {2,}/g, " ");
}

/** In a memory file, Claude Code reads @path as an import, unless it is in a code span. */
function withoutImports(text: string): string {
  return text.replace(/`[^`]*`|(?<![\w`])@[^\s`]*[^\s`.,;:!?)*_]/g, (word) => (word[0] === "@" ? `\`${word}\`` : word));
}

/** Any text as one line of prose, which a memory file takes as nothing more. */
export function asRule(text: string): string {
  const line = escapeControls(oneLine(redact(text))).replace(/^(?:(?:[-*+]|#{1,6}|\d+[.)]) |> ?)+/, "");
  // These would open a block of HTML or code, or define a link.
  return withoutCommands(withoutImports(line))
    .replace(/^(?=<|```|~~~|\[[^\]]*\]:)/, "\\")
    .trim();
}

export function checkedRule(text: string): string {
  const tooLong = text.trim().length > REFLECT_LIMITS.ruleChars;
  if (tooLong) throw new CcrError("TOO_LARGE", `A rule can have ${REFLECT_LIMITS.ruleChars} characters. Shorten it.`);
  if (!/[\p{L}\p{N}]/u.test(text)) throw new CcrError("USAGE", "A rule needs words.");
  return asRule(text);
}

/** Letter case, spacing, emphasis and a full stop make no difference. */
export function isSameRule(a: string, b: string): boolean {
  const bare = (rule: string): string => oneLine(rule.toLowerCase().replace(/[`*]/g, "")).replace(/[.!]+$/, "");
  return bare(a) === bare(b);
}
