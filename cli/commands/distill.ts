import { resolveTarget, UNCOMMITTED } from "../../lib/change/target.js";
import { distillAll, type DistilledCommit } from "../../lib/distill/distill.js";
import { costOfCalls } from "../../lib/distill/notice.js";
import { inputTokensOf, planDistilling, type DistillPlan } from "../../lib/distill/plan.js";
import { unexplainedIn, type UnexplainedWork } from "../../lib/distill/unexplained.js";
import { parsePullName } from "../../lib/forge/pull/name.js";
import { findCommit, shortId, type Commit } from "../../lib/git/commits.js";
import { projectAt, type Project } from "../../lib/git/project.js";
import type { SyncedRecord } from "../../lib/intent/sync.js";
import type { Usage } from "../../lib/model/ask.js";
import { refreshReports } from "../../lib/report/background.js";
import { redact } from "../../lib/support/redact.js";
import { escapeControls, pluralize, truncate } from "../../lib/support/text.js";
import { printError, type Context } from "../context.js";
import { loadTarget, syncFor } from "./load-target.js";

const NOTHING =
  "There is nothing to distill: no recorded edit here lacks a reason. For a commit from before ccr, run ccr backfill --distill.";
const DROPPED = {
  quote: "its quote is not in the digest",
  request: "it repeats your request",
  forgotten: "it had been forgotten",
};

/** What `ccr distill` and `ccr backfill --distill` print. */
export interface DistillOutcome {
  document: object;
  lines: string[];
  failed: boolean;
}

export function describeCommit(commit: Commit | null): string {
  return commit ? `${shortId(commit.id)} ${truncate(redact(commit.subject), 60)}` : "Uncommitted work";
}

function resultLines({ commit, edits, explained, dropped, error }: DistilledCommit): string[] {
  return [
    `${describeCommit(commit)}: ${error ? "the call failed" : `${explained} of ${pluralize(edits, "edit")} got a reason`}`,
    ...dropped.map(({ part, cause }) => `  Dropped a ${part}, since ${DROPPED[cause]}.`),
  ];
}

function leftOutLines({ leftOut }: DistillPlan): string[] {
  if (leftOut === 0) return [];
  return [
    `Left out ${pluralize(leftOut, "edit")}: not in a transcript on this machine, in a forgotten turn, or past the digest's limit.`,
  ];
}

/** Says what it costs, and then makes the calls. */
export async function runDistilling(project: Project, plan: DistillPlan): Promise<DistillOutcome> {
  if (plan.calls.length > 0) printError(costOfCalls(project.config, plan.calls.length, inputTokensOf(plan)));
  const usage: Usage = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };
  const results = await distillAll(project, plan, {
    onSaved: (commits) => refreshReports(project, commits),
    onUsage(one) {
      for (const key of ["input_tokens", "output_tokens", "cost_usd"] as const) usage[key] += one[key];
    },
  });
  const unasked = plan.calls.length - results.length;
  if (unasked > 0) project.warn(`Stopped with ${pluralize(unasked, "commit")} to go. Run it again to go on.`);
  const commits = results.map(({ commit, ...result }) => ({ commit: commit?.id ?? null, ...result }));
  return {
    document: { commits, left_out: plan.leftOut, usage },
    lines: [...results.flatMap(resultLines), ...leftOutLines(plan)],
    failed: results.some(({ error }) => error !== null),
  };
}

function preview({ config }: Project, plan: DistillPlan): DistillOutcome {
  const { calls, leftOut } = plan;
  const digests = calls.map(({ commit, digest }) => ({ commit: commit?.id ?? null, text: digest.text }));
  const lines = [
    ...calls.flatMap(({ commit, digest }) => [
      describeCommit(commit),
      ...digest.text.split("\n").map((line) => `  ${line}`),
      "",
    ]),
    ...leftOutLines(plan),
    ...(calls.length > 0 ? [costOfCalls(config, calls.length, inputTokensOf(plan)), "This dry run sent nothing."] : []),
  ];
  return { document: { digests, left_out: leftOut, input_tokens: inputTokensOf(plan) }, lines, failed: false };
}

/** With no target, it is the uncommitted work or, where that has nothing to distill, the last commit. */
async function workIn(project: Project, { store, sessions }: SyncedRecord, text?: string): Promise<UnexplainedWork[]> {
  if (text === undefined) {
    const uncommitted = await unexplainedIn(project, store, UNCOMMITTED);
    const head = uncommitted.length === 0 && project.repo && findCommit(project.repo, "HEAD");
    return head ? unexplainedIn(project, store, resolveTarget(project, head.id)) : uncommitted;
  }
  const isPull = parsePullName(text) !== null;
  const target = isPull ? (await loadTarget(project, text)).matched.target : resolveTarget(project, text, sessions);
  return unexplainedIn(project, store, target);
}

export async function distill(
  { target, dryRun }: { target?: string; dryRun?: boolean },
  context: Context,
): Promise<number> {
  const project = projectAt(context);
  const record = await syncFor(project, target);
  const plan = planDistilling(project, record.sessions, await workIn(project, record, target));
  const { document, lines, failed } = dryRun ? preview(project, plan) : await runDistilling(project, plan);
  await context.print({ ...document, warnings: context.warnings }, () =>
    (lines.length > 0 ? lines : [NOTHING]).map(escapeControls),
  );
  return failed ? 2 : 0;
}
