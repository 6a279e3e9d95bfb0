import { commitsSinceRecording, commitsToCount, statsOfCommits } from "../../lib/change/stats/history-stats.js";
import { LineCounter, type LineStats } from "../../lib/change/stats/line-counter.js";
import { resolveTarget } from "../../lib/change/target.js";
import { parsePullName } from "../../lib/forge/pull/name.js";
import { requireRepo } from "../../lib/git/locate.js";
import { projectAt, type Project } from "../../lib/git/project.js";
import { sync } from "../../lib/intent/sync.js";
import { formatCount } from "../../lib/support/limits.js";
import { redact } from "../../lib/support/redact.js";
import { escapeControls } from "../../lib/support/text.js";
import { statsTable } from "../../lib/view/stats-table.js";
import type { Context } from "../context.js";

interface RangeStats extends LineStats {
  range: string;
  commits: number;
}

const counted = (amount: number, noun: string): string => `${formatCount(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** A pull request and uncommitted work count as the one diff that a reader sees. */
async function statsOfDiff(project: Project, text: string): Promise<RangeStats> {
  const { change, matched } = await (await import("./load-target.js")).loadTarget(project, text);
  const counter = new LineCounter();
  counter.add(matched);
  return { range: change.target.title, commits: change.target.commits.length, ...counter.stats() };
}

async function statsOfRange(project: Project, text: string | undefined): Promise<RangeStats> {
  const repo = requireRepo(project, "ccr stats");
  if (text !== undefined && parsePullName(text)) return statsOfDiff(project, text);
  const { sessions } = await sync(project);
  // Its only warning is of a limit on commits, which does not hold here.
  const target = text === undefined ? null : resolveTarget({ ...project, warn: () => {} }, text, sessions);
  if (text !== undefined && (target?.head === null || target?.frozen)) return statsOfDiff(project, text);
  const commits = target ? commitsToCount(repo, target) : commitsSinceRecording(project, repo);
  const range = target ? redact(target.title) : "This branch since recording began";
  return { range, commits: commits.length, ...statsOfCommits(project, repo, commits) };
}

export async function stats({ range }: { range?: string }, context: Context): Promise<void> {
  const result = await statsOfRange(projectAt(context), range);
  const { commits, lines, generated } = result;
  await context.print({ ...result, warnings: context.warnings }, () => {
    if (range === undefined && commits === 0)
      return [
        "No commit of this branch has a note yet. ccr pull fetches a remote's, and ccr backfill writes earlier ones.",
      ];
    return [
      `${escapeControls(result.range)}: ${counted(lines, "line")} added${commits > 0 ? ` in ${counted(commits, "commit")}` : ""}`,
      ...(lines > 0 ? statsTable(result, context.colors) : []),
      ...(lines > 0 ? ["", context.colors.dim("A step says what an edit does, not why, so it explains nothing.")] : []),
      ...(generated > 0
        ? [context.colors.dim(`Lines of generated and vendored files, not counted: ${formatCount(generated)}`)]
        : []),
    ];
  });
}
