import { writeSync } from "node:fs";
import { resolve } from "node:path";
import { createColors } from "picocolors";
import type { HookReply } from "../../lib/agents/agent.js";
import { currentSession, shellTimeLeft } from "../../lib/agents/current.js";
import { resolveCommit } from "../../lib/git/commits.js";
import { openProject } from "../../lib/git/project.js";
import type { Finding } from "../../lib/review/findings/finding.js";
import { reviewCommit } from "../../lib/review/gates/commit-gate.js";
import { findingLines } from "../../lib/review/output/terminal.js";
import { failureLines } from "../../lib/review/output/wording.js";
import { COMMIT_BLOCKED_STATUS } from "../../lib/setup/hook-file.js";
import { describeFileError } from "../../lib/support/errors.js";
import { escapeControls, pluralize } from "../../lib/support/text.js";
import type { HookCall } from "./hook-call.js";

const UNREVIEWED = "The commit gate let this commit through unreviewed.";

function refusal(blocking: readonly Finding[]): string {
  return [
    `ccr: the commit gate stopped this commit, for ${pluralize(blocking.length, "verified finding")}.`,
    ...blocking.flatMap((finding) => findingLines(finding, createColors(false))),
    "",
    "Mend it and commit again. If a finding is wrong, the user can run: ccr review dismiss ID --reason 'why'",
  ].join("\n");
}

/** The gate fails open: only a verified finding sets the exit status that stops a commit. */
export async function commitGate({ place, warn }: HookCall): Promise<HookReply> {
  const remarks = new Set<string>();
  const project = openProject(place, (remark) => remarks.add(`ccr: ${escapeControls(remark)}`));
  const { repo, config } = project;
  if (!repo || !config.review.commitGate) return {};
  if (resolveCommit(repo, "MERGE_HEAD")) return { notice: "ccr: the commit gate does not review merges." };

  // An agent's commit must end before its shell command does.
  const deadlineMs = Math.min(config.review.commitGateSeconds * 1000, currentSession() ? shellTimeLeft() : Infinity);
  writeSync(1, `ccr: the commit gate is reviewing, for at most ${Math.round(deadlineMs / 1000)} s.\n`);
  try {
    // git commit -a and git commit PATH stage into an index of their own.
    const index = process.env.GIT_INDEX_FILE && resolve(process.env.GIT_INDEX_FILE);
    const { review, blocking } = await reviewCommit(project, repo, index || undefined, deadlineMs);
    const skipped = review.skipped.files.map(({ name, reason }) => `${name} (${reason})`).join(", ");
    if (skipped) remarks.add(`ccr: the commit gate skipped ${escapeControls(skipped)}.`);
    if (blocking.length > 0) {
      remarks.add(refusal(blocking));
      process.exitCode = COMMIT_BLOCKED_STATUS;
    } else if (review.partial) warn(`${UNREVIEWED} ${failureLines(review).join(" ")}`);
    else remarks.add("ccr: the commit gate passed.");
  } catch (error) {
    warn(`${UNREVIEWED} ${describeFileError(error)}`);
  }
  return { notice: [...remarks].join("\n") };
}
