import type { TargetInfo } from "../../change/change.js";
import { sum } from "../../support/collections.js";
import { escapeControls, pluralize } from "../../support/text.js";
import type { ReviewPlan } from "../plan/plan.js";
import { reviewerPrompt } from "../prompts/prompts.js";
import type { Review } from "../review.js";
import { skippedRows, targetTitle } from "./wording.js";

/** What `--dry-run --json` prints. */
export interface DryRunDocument {
  schema: 1;
  dry_run: true;
  target: TargetInfo;
  files: string[];
  rules: string[];
  checks: { kind: string; command: string; folder: string; skip: string | null }[];
  /** `prompt_tokens` is estimated at 4 bytes a token, and leaves out the files that a reviewer opens. */
  axes: { name: string; model: string; calls: number; prompt_tokens: number }[];
  skipped: Review["skipped"];
}

export function dryRunDocument(plan: ReviewPlan): DryRunDocument {
  const { change, files, parts, instructions, rules, languageRules, checks, axes, skipped } = plan;
  return {
    schema: 1,
    dry_run: true,
    target: change.target,
    files: files.map(({ path }) => path),
    rules: [...(instructions ? [instructions] : []), ...rules, ...languageRules].map(({ file }) => file),
    checks: checks.map(({ kind, command, folder, skip }) => ({ kind, command, folder, skip })),
    axes: axes.map((axis) => ({
      name: axis.name,
      model: axis.model,
      calls: parts.length,
      prompt_tokens: Math.round(sum(parts, (part) => Buffer.byteLength(reviewerPrompt(plan, axis, part))) / 4),
    })),
    skipped,
  };
}

export function planLines(plan: DryRunDocument, verifierModel: string): string[] {
  const { target, files, rules, checks, axes, skipped } = plan;
  const list = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${title}:`, ...items.map((item) => `  ${item}`)] : [`${title}: none`];
  const checkLines = checks.map(
    ({ command, folder, skip }) =>
      `${command}${folder === "." ? "" : ` in ${folder}`}${skip ? ` (skipped: ${skip})` : ""}`,
  );
  const axisLines = axes.map(
    ({ name, model, calls, prompt_tokens }) =>
      `${name.padEnd(15)} ${model.padEnd(7)} ${pluralize(calls, "call")}, about ${prompt_tokens} tokens of prompt`,
  );
  return [
    `Plan: ${targetTitle(target)}. Nothing was run, and no model was called.`,
    ...list("Files", files),
    ...list("Checks", checkLines),
    ...list("Rules", rules),
    ...list("Axes", axisLines),
    ...skippedRows(skipped).map(({ label, text }) => `${label}: ${text}`),
    ...(axes.length > 0 ? [`One more call writes the summary, and ${verifierModel} verifies each finding.`] : []),
  ].map(escapeControls);
}
