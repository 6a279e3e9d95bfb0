import { describeModelFailure } from "../agents/model-failure.js";
import type { Change } from "../change/change.js";
import type { Project } from "../git/project.js";
import { requireClient } from "../model/client.js";
import { range } from "../support/collections.js";
import { debug } from "../support/debug.js";
import { CcrError, codeOf, describeFileError } from "../support/errors.js";
import { hashId } from "../support/hash.js";
import { pluralize } from "../support/text.js";
import { ReviewerAnswer, Summary, Vote } from "./calls/answers.js";
import { cacheKey, ModelCalls, type ModelCall } from "./calls/model-calls.js";
import { ProjectCopy } from "./calls/project-copy.js";
import { checkFindings } from "./checks/findings.js";
import { runChecks } from "./checks/run.js";
import { checkClaim, cleanText, type ClaimContext } from "./findings/check-claim.js";
import { dropFinding, isAtLeast, type DroppedFinding, type Finding } from "./findings/finding.js";
import { belongsToGroup, groupFindings } from "./findings/group.js";
import { anchorAt } from "./findings/quote.js";
import { ReviewedLines } from "./findings/reviewed-lines.js";
import { Suppressions } from "./findings/suppressions.js";
import { UNTESTED, untestedFindings } from "./findings/untested.js";
import { REPORT_SCORE } from "./limits.js";
import type { Axis } from "./plan/axes.js";
import { planReview, type ReviewPlan } from "./plan/plan.js";
import { isOversized } from "./plan/select-files.js";
import { checksContext, reviewerContext, reviewerPrompt, summaryPrompt, verifierPrompt } from "./prompts/prompts.js";
import type { AxisResult, CheckResult, Review, ReviewOptions } from "./review.js";
import { saveRefuted } from "./store/dismissals.js";
import { sortIntoSections, verdictAndTally } from "./verify/verdict.js";
import { countVotes, type JudgedFinding } from "./verify/votes.js";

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
  const plan = planReview(project, change, options);
  if (plan.axes.length > 0) await refuseOldClient();
  const copy = new ProjectCopy(project, change);
  try {
    return { ...(await new Pipeline(project, plan, options, copy).run()), warnings: [...project.warnings] };
  } finally {
    copy.dispose();
  }
}

/** Runs the checks and the summary, then a reviewer for each axis, then verifiers for each root cause. */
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
    this.calls = new ModelCalls(project, options, copy.folder, codeKey);
    this.source = new ReviewedLines(copy, plan.files);
    this.suppressions = new Suppressions(project, this.source, !options.fresh);
  }

  async run(): Promise<Omit<Review, "warnings">> {
    const { project, plan, options, calls } = this;
    const files = plan.files.map(({ path }) => path);
    const checking = runChecks(project, plan.checks, options.onProgress);
    const [checks, summary] = await Promise.all([checking, this.summarise()]);

    const suppressed = this.suppressions.listFor(files);
    const shared = { context: reviewerContext(summary, checks, suppressed), suppressed };
    if (plan.axes.length > 0) options.onProgress?.(`Reviewing on ${pluralize(plan.axes.length, "axis", "axes")}`);
    const answers = await Promise.all(plan.axes.map((axis) => this.runReviewer(axis, shared)));
    const raised = answers.flatMap(({ findings }) => findings);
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
      reasons: plan.reasons.map(({ id }) => id),
      goals: plan.goals.map(({ id }) => id),
      axes: answers.map(({ result }) => result),
      skipped: plan.skipped,
      failures,
      usage: calls.usage,
    };
  }

  private async summarise(): Promise<string | null> {
    if (this.options.summary === false || this.plan.files.length === 0) return null;
    const prompt = summaryPrompt(this.plan);
    const answer = await this.calls.ask({ step: "summary", kind: "summary", model: "haiku", prompt, answer: Summary });
    return cleanText(answer?.summary, 1500);
  }

  private async runReviewer(
    axis: Axis,
    shared: Pick<ModelCall<unknown>, "context" | "suppressed">,
  ): Promise<{ result: AxisResult; findings: (Finding | DroppedFinding)[] }> {
    const { plan } = this;
    const { name, model } = axis;
    const answers = await Promise.all(
      plan.parts.map((files, index) => {
        const step = plan.parts.length > 1 ? `${name}, part ${index + 1}` : name;
        const prompt = reviewerPrompt(plan, axis, files);
        return this.calls.ask({ step, kind: "reviewer", model, prompt, ...shared, answer: ReviewerAnswer });
      }),
    );
    const context: ClaimContext = {
      source: this.source,
      folder: this.copy.folder,
      rules: [...(plan.instructions ? [plan.instructions] : []), ...plan.rules, ...plan.languageRules],
      skipped: new Set(plan.skipped.files.map((file) => file.name)),
    };
    const claims = answers.flatMap((answer) => answer?.findings ?? []);
    const findings = claims.map((claim) => checkClaim(claim, name, context));
    return { result: { name, model, answered: !answers.includes(null), raised: findings.length }, findings };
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
      return { ...finding, ...place, also: [], anchor: anchorAt(this.source.lines(place), place) };
    });
  }

  private async verifyAll(raised: readonly (Finding | DroppedFinding)[], context: string): Promise<JudgedFinding[]> {
    const earlier = this.dropSuppressed(this.relocateEarlier());
    const groups = groupFindings([...earlier, ...this.dropSuppressed(raised)]);
    if (groups.length > 0) this.options.onProgress?.(`Verifying ${pluralize(groups.length, "finding")}`);
    const isEarlier = (finding: Finding): boolean => earlier.some((old) => belongsToGroup(old, finding));
    const judged = await Promise.all(groups.map((finding) => this.verify(finding, isEarlier(finding), context)));
    const refuted = judged.filter(({ outcome }) => outcome === "refuted").map(({ finding }) => finding);
    await saveRefuted(this.project, refuted).catch((error) =>
      this.project.warn(`What was refuted cannot be saved: ${describeFileError(error)}.`),
    );
    return judged;
  }

  /** Each vote is a separate call, which sees neither the reviewer's reasoning nor the other votes. */
  private async verify(finding: Finding, isEarlier: boolean, context: string): Promise<JudgedFinding> {
    const { verifierVotes, verifierModel: model } = this.project.config.review;
    const step = `verify ${finding.file}:${finding.line}`;
    const voters = isAtLeast(finding.severity, "IMPORTANT") ? verifierVotes : 1;
    const votes = range(1, voters + 1).map((vote) => {
      const prompt = verifierPrompt(this.plan, finding, vote, isEarlier);
      return this.calls.ask({ step, kind: "verifier", model, prompt, context, answer: Vote });
    });
    return countVotes(finding, await Promise.all(votes), this.options.threshold ?? REPORT_SCORE, isEarlier);
  }

  private findUntested(): Finding[] {
    if (this.options.axes || this.project.config.review.skipAgents.includes(UNTESTED)) return [];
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
