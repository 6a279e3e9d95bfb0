import { describeModelFailure } from "../agents/model-failure.js";
import type { Change } from "../change/change.js";
import type { Project } from "../git/project.js";
import { requireClient } from "../model/client.js";
import { sum, unique } from "../support/collections.js";
import { debug } from "../support/debug.js";
import { CcrError, codeOf, describeFileError } from "../support/errors.js";
import { hashId } from "../support/hash.js";
import { ModelCalls } from "./calls/model-calls.js";
import { reviewerCalls, summaryCall, type ReviewerCall } from "./calls/planned-calls.js";
import { ProjectCopy } from "./calls/project-copy.js";
import { cacheKey, SavedAnswers } from "./calls/saved-answers.js";
import { checkFindings } from "./checks/findings.js";
import { startChecks } from "./checks/run.js";
import { checkClaim, cleanText, type ClaimContext } from "./findings/check-claim.js";
import { dropFinding, type DroppedFinding, type Finding } from "./findings/finding.js";
import { areWordedAlike, withoutRepeats } from "./findings/group.js";
import { anchorAt } from "./findings/quote.js";
import { withCheckedReplacement } from "./findings/replacement.js";
import { ReviewedLines } from "./findings/reviewed-lines.js";
import { Suppressions } from "./findings/suppressions.js";
import { UNTESTED, untestedFindings } from "./findings/untested.js";
import type { Axis } from "./plan/axes.js";
import { planReview, type ReviewPlan } from "./plan/plan.js";
import { isOversized } from "./plan/select-files.js";
import { allWithProgress } from "./progress.js";
import { withoutLabels } from "./prompts/labels.js";
import { checksContext, reviewerContext } from "./prompts/prompts.js";
import type { AxisResult, CheckResult, Review, ReviewOptions } from "./review.js";
import { saveRefuted } from "./store/dismissals.js";
import { mergeDuplicates, refutedOutright } from "./verify/duplicates.js";
import { sortIntoSections, verdictAndTally } from "./verify/verdict.js";
import { Verifier } from "./verify/verifier.js";
import type { JudgedFinding } from "./verify/votes.js";

/** This comes first, so that no check runs and no summary is paid for in vain. */
async function refuseOldClient(): Promise<void> {
  await requireClient({ withTools: true }).catch((error: unknown) => {
    // Without any client, the checks and the saved answers still make a partial review.
    if (codeOf(error) === "OLD_CLAUDE")
      throw new CcrError("OLD_CLAUDE", `Nothing was reviewed: ${describeModelFailure(error)}`);
  });
}

/** Reviews a Change. A model or a check that does not answer is no error: it makes the review partial. */
export async function runReview(project: Project, change: Change, options: ReviewOptions = {}): Promise<Review> {
  const plan = await planReview(project, change, options);
  if (plan.axes.length > 0) await refuseOldClient();
  const copy = new ProjectCopy(project, change);
  try {
    return { ...(await new Pipeline(project, plan, options, copy).run()), warnings: [...project.warnings] };
  } finally {
    copy.dispose();
  }
}

/** What one reviewer's call raised. `findings` is null if it gave no answer. */
interface ReviewerResult {
  axis: string;
  findings: (Finding | DroppedFinding)[] | null;
}

function axisResult({ name, model }: Axis, results: readonly ReviewerResult[]): AxisResult {
  const own = results.filter(({ axis }) => axis === name).map(({ findings }) => findings);
  return { name, model, answered: !own.includes(null), raised: sum(own, (findings) => findings?.length ?? 0) };
}

/** Runs the checks and the summary, then a reviewer for each axis, then a verifier for each file that has findings. */
class Pipeline {
  private readonly calls: ModelCalls;
  private readonly source: ReviewedLines;
  private readonly suppressions: Suppressions;
  private readonly dropped: DroppedFinding[] = [];

  constructor(
    private readonly project: Project,
    private readonly plan: ReviewPlan,
    private readonly options: ReviewOptions,
    private readonly copy: ProjectCopy,
  ) {
    const { target, files } = plan.change;
    const codeKey = cacheKey([target.base, files.map(({ path, hunks }) => [path, hunks.map(({ lines }) => lines)])]);
    this.calls = new ModelCalls(project, options, copy.folder, new SavedAnswers(project, codeKey, options.fresh));
    this.source = new ReviewedLines(copy, plan.files);
    this.suppressions = new Suppressions(project, this.source, !options.fresh);
  }

  async run(): Promise<Omit<Review, "warnings">> {
    const { project, plan, options, calls } = this;
    const files = plan.files.map(({ path }) => path);
    options.onProgress?.("Summarising the change");
    const checking = allWithProgress("Running the project's checks", startChecks(project, plan.checks), options);
    const [checks, summary] = await Promise.all([checking, this.summarise()]);

    const suppressed = this.suppressions.listFor(files);
    const shared = { context: reviewerContext(summary, checks, suppressed), suppressed };
    const reviewing = reviewerCalls(plan).map((call) => this.runReviewer({ ...call, ...shared }));
    const answers = await allWithProgress("Waiting for reviewers", reviewing, options);
    const raised = answers.flatMap(({ findings }) => findings ?? []);
    const verified = await this.verifyAll(raised, checksContext(checks));

    // Code established these, so they need no verifier.
    const certain = [...checkFindings(plan.checks, checks, plan.files), ...this.findUntested()];
    const judged = [...certain.map((finding): JudgedFinding => ({ finding, outcome: "findings" })), ...verified];
    const sections = sortIntoSections(judged, this.dropped, project.config.review);
    for (const { file, line, title, reason } of sections.dropped)
      debug("review", () => `dropped ${file}:${line} "${title}": ${reason}`);
    const failures = [...this.unfinishedSteps(checks), ...calls.failures];
    const partial = failures.length > 0;
    const at = new Date().toISOString();
    return {
      schema: 1,
      id: hashId(at, `${process.pid}`),
      at,
      target: plan.change.target,
      ...verdictAndTally(sections, partial),
      partial,
      summary,
      checks,
      ...sections,
      files,
      reasons: unique([...plan.reasons.map(({ id }) => id), ...plan.replaces.map(({ entry }) => entry)]),
      goals: plan.goals.map(({ id }) => id),
      axes: plan.axes.map((axis) => axisResult(axis, answers)),
      skipped: plan.skipped,
      failures,
      usage: calls.usage,
    };
  }

  private async summarise(): Promise<string | null> {
    const call = summaryCall(this.plan);
    const answer = call && (await this.calls.askOnce(call));
    return answer && cleanText(withoutLabels(answer.summary, this.plan.labelled), 1500);
  }

  private async runReviewer(call: ReviewerCall): Promise<ReviewerResult> {
    const { plan } = this;
    const answer = await this.calls.askOnce(call);
    const context: ClaimContext = {
      source: this.source,
      rules: [...(plan.instructions ? [plan.instructions] : []), ...plan.rules, ...plan.languageRules],
      labelled: plan.labelled,
      skipped: new Set(plan.skipped.files.map((file) => file.name)),
    };
    return {
      axis: call.axis,
      findings: answer && answer.findings.map((claim) => checkClaim(claim, call.axis, context)),
    };
  }

  /** Moves what is already dropped, and what was dismissed or refuted before, to `dropped`. Returns the rest. */
  private dropSuppressed(raised: readonly (Finding | DroppedFinding)[]): Finding[] {
    return raised.flatMap((item) => {
      const reason = "reason" in item ? item.reason : this.suppressions.reasonFor(item);
      if (reason) this.dropped.push(dropFinding(item, reason));
      return reason || "reason" in item ? [] : [item];
    });
  }

  /** Returns the findings of an earlier review, moved to where their code is now. */
  private relocateEarlier(): (Finding | DroppedFinding)[] {
    const earlier = (this.options.earlier ?? []).filter(({ anchor, axes }) => anchor && !axes.includes(UNTESTED));
    return earlier.map((finding) => {
      // A removed line is in no later diff, so only a verifier can tell whether it was restored.
      if (finding.side === "old") return finding;
      const place = this.source.locate(finding, finding.quote);
      if (place?.side !== "new") return dropFinding(finding, "fixed");
      const lines = this.source.lines(place);
      return withCheckedReplacement({ ...finding, ...place, also: [], anchor: anchorAt(lines, place) }, lines);
    });
  }

  private async verifyAll(raised: readonly (Finding | DroppedFinding)[], checks: string): Promise<JudgedFinding[]> {
    const { project, plan, options, calls } = this;
    const earlier = this.dropSuppressed(this.relocateEarlier());
    const findings = withoutRepeats([...earlier, ...this.dropSuppressed(raised)]);
    const isEarlier = (finding: Finding): boolean => earlier.some((old) => areWordedAlike(old, finding));
    const context = { project, plan, options, calls, checks };
    const judged = await new Verifier(context, findings, isEarlier).run();
    await saveRefuted(project, refutedOutright(judged)).catch((error) =>
      project.warn(`What was refuted cannot be saved: ${describeFileError(error)}.`),
    );
    return mergeDuplicates(judged);
  }

  private findUntested(): Finding[] {
    if (this.options.axes || this.options.defaultAxes || this.project.config.review.skipAgents.includes(UNTESTED))
      return [];
    const findings = untestedFindings(this.plan.files, this.copy);
    return this.dropSuppressed(findings.map((one) => ({ ...one, anchor: anchorAt(this.source.lines(one), one) })));
  }

  /** Lists the checks that timed out and the files that were too large. Both make a review partial. */
  private unfinishedSteps(checks: readonly CheckResult[]): Review["failures"] {
    const { files, skipped } = this.plan;
    const timedOut = checks.filter(({ status }) => status === "timed-out");
    const unread = this.options.strict || files.length === 0 ? skipped.files.filter(isOversized) : [];
    const tooSlow = "it did not finish in time. Raise review.checkSeconds.";
    const tooLarge = "it is too large to review. Raise review.maxFileDiffBytes, or --exclude it.";
    return [
      ...timedOut.map(({ command }) => ({ step: command, message: tooSlow })),
      ...unread.map(({ name }) => ({ step: name, message: tooLarge })),
    ];
  }
}
