import type { Config } from "../config/config.js";
import type { Project } from "../git/project.js";
import { statePath } from "../state/layout.js";
import { writeIfMissing } from "../support/files.js";
import { formatCount } from "../support/limits.js";
import { pluralize } from "../support/text.js";

// What each way of distilling says before its first call. A commit's hook loads this file, so it must stay small.

/** The input of a usual call. docs/reference/performance.md has the measurement. */
export const USUAL_TOKENS = 2000;

const SHARED = "The reasons that it writes are shared like declared ones.";

export function costOfCalls({ distill_model }: Config, calls: number, inputTokens: number): string {
  const tokens = formatCount(Math.ceil(inputTokens / 100) * 100);
  return `Distilling makes ${pluralize(calls, "call")} to ${distill_model} on your own Claude login, and costs about ${tokens} input tokens. ${SHARED}`;
}

export function costOfEachCommit({ distill_model }: Config): string {
  return (
    `After each commit that has edits with no declared reason, distilling makes 1 call to ${distill_model} on your own ` +
    `Claude login, and costs about ${formatCount(USUAL_TOKENS)} input tokens. ${SHARED} ccr init --no-distill stops it.`
  );
}

/** The line for a commit's hook, once in each repository. */
export function takeCostNotice({ config, stateDir }: Project): string | null {
  const isFirst = config.distill_on_commit && writeIfMissing(statePath(stateDir, "distill-told"), "");
  return isFirst ? `ccr: ${costOfEachCommit(config)}` : null;
}
