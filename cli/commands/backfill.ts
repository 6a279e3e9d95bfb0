import { setFlagsFromString } from "node:v8";
import { resolveTarget } from "../../lib/change/target.js";
import { costOfCalls, USUAL_TOKENS } from "../../lib/distill/notice.js";
import { planDistilling } from "../../lib/distill/plan.js";
import { unexplainedInCommits } from "../../lib/distill/unexplained.js";
import { branchRef } from "../../lib/git/branches.js";
import { listCommits, type Commit } from "../../lib/git/commits.js";
import { requireRepo } from "../../lib/git/locate.js";
import { projectAt, type Project } from "../../lib/git/project.js";
import type { Repo } from "../../lib/git/run.js";
import { backfill as backfillNotes, type BackfillOptions, type BackfillResult } from "../../lib/intent/backfill.js";
import { NoteReader } from "../../lib/intent/notes/note-reader.js";
import { sync } from "../../lib/intent/sync.js";
import { refreshReports } from "../../lib/report/background.js";
import { chunks } from "../../lib/support/collections.js";
import { CcrError } from "../../lib/support/errors.js";
import { LIMITS } from "../../lib/support/limits.js";
import { redact } from "../../lib/support/redact.js";
import { escapeControls, pluralize } from "../../lib/support/text.js";
import type { Context } from "../context.js";
import { describeCommit, runDistilling } from "./distill.js";

const LISTED_COMMITS = 20;

interface BackfillFlags {
  range?: string;
  dryRun?: boolean;
  distill?: boolean;
}

/** A range has no limit here. A branch stands for its whole history, and a commit for itself. */
function selectCommits(
  project: Project,
  repo: Repo,
  range: string | undefined,
): Pick<BackfillOptions, "only" | "head"> {
  if (range === undefined) return {};
  // Targets warn of their limit on commits, which does not apply.
  const { kind, base, head, commits } = resolveTarget({ ...project, warn: () => {} }, range);
  if (kind === "uncommitted" || kind === "staged" || kind === "unstaged" || kind === "session" || head === null)
    throw new CcrError("BAD_TARGET", `"${range}" is not committed work. Name a commit, a range A..B or a branch.`);
  const isBranch = branchRef(repo, range) !== null;
  const isCutShort = commits.length >= LIMITS.commits;
  const all = isBranch || isCutShort ? listCommits(repo, [head, ...(base && !isBranch ? [`^${base}`] : [])]) : commits;
  return { only: new Set(all.map(({ id }) => id)), head };
}

function summaryOf({ sessions, explained, alreadyNoted }: BackfillResult, dryRun: boolean): string[] {
  if (sessions === 0)
    return ["There is nothing to backfill: this machine has no transcript of a session in this project."];
  const listed = dryRun ? explained : explained.slice(-LISTED_COMMITS);
  const noted = alreadyNoted.length > 0 ? ` ${pluralize(alreadyNoted.length, "more commit")} had a note already.` : "";
  return [
    ...(listed.length < explained.length ? [`… and ${explained.length - listed.length} earlier ones`] : []),
    ...listed.map(({ commit, edits }) => `${describeCommit(commit)}: ${pluralize(edits, "edit")}`),
    `${dryRun ? "Would explain" : "Explained"} ${pluralize(explained.length, "commit")} from ${pluralize(sessions, "session")}.${noted}`,
    ...(dryRun ? ["This dry run wrote nothing."] : explained.length > 0 ? ["Try ccr log, or ccr why FILE:LINE."] : []),
  ];
}

/** Also those of an earlier run, which may have been interrupted or have had no --distill. */
function undistilledCommits({ warn }: Project, repo: Repo, { explained, alreadyNoted }: BackfillResult): Commit[] {
  const reader = new NoteReader(repo, warn);
  const earlier = chunks(alreadyNoted, 100).flatMap((some) => {
    const notes = reader.of(some.map(({ id }) => id));
    return some.filter(({ id }) => {
      const entries = notes.get(id)?.entries ?? [];
      return entries.some(({ rebuilt }) => rebuilt) && !entries.some(({ source }) => source === "distilled");
    });
  });
  return [...earlier, ...explained.map(({ commit }) => commit)];
}

export async function backfill(
  { range, dryRun = false, distill = false }: BackfillFlags,
  context: Context,
): Promise<number> {
  // By default V8 lets garbage grow to several times what is in use, and nearly all that a backfill reads is garbage.
  setFlagsFromString("--heap-growing-percent=50");
  const project = projectAt(context);
  const repo = requireRepo(project, "ccr backfill");
  const selection = selectCommits(project, repo, range);
  const { store, sessions } = await sync(project);
  const result = await backfillNotes(project, { ...selection, dryRun });
  if (!dryRun)
    refreshReports(
      project,
      result.explained.map(({ commit }) => commit.id),
    );

  const lines = summaryOf(result, dryRun);
  const commits = distill ? undistilledCommits(project, repo, result) : [];
  if (dryRun && commits.length > 0)
    lines.push(costOfCalls(project.config, commits.length, commits.length * USUAL_TOKENS));
  const plan =
    distill && !dryRun && planDistilling(project, sessions, await unexplainedInCommits(project, store, commits));
  const distilled = plan ? await runDistilling(project, plan) : null;
  const document = {
    dry_run: dryRun,
    sessions: result.sessions,
    commits: result.explained.map(({ commit, edits, withWhy }) => ({
      commit: commit.id,
      subject: redact(commit.subject),
      edits,
      with_why: withWhy,
    })),
    already_noted: result.alreadyNoted.length,
    distill: distilled?.document ?? null,
    warnings: context.warnings,
  };
  await context.print(document, () => [...lines, ...(distilled?.lines ?? [])].map(escapeControls));
  return distilled?.failed ? 2 : 0;
}
