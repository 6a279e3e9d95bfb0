import type { Project } from "../git/project.js";
import { sum } from "../support/collections.js";
import { causeOf } from "../support/errors.js";
import { pluralize } from "../support/text.js";
import { ReviewerAnswer, Summary } from "./answers.js";
import type { Axis } from "./axes.js";
import { Calls, type Call } from "./calls.js";
import { checkFindings } from "./checks/findings.js";
import { runChecks } from "./checks/run.js";
import type { ReadingCopy } from "./copy.js";
import { rememberRefuted } from "./dismissals.js";
import { droppedAs, type Dropped, type Finding } from "./finding.js";
import { ground, tidy, type Grounds } from "./ground.js";
import { belongsTo, groupFindings } from "./group.js";
import { REPORT_SCORE } from "./limits.js";
import { Memory } from "./memory.js";
import type { Plan } from "./plan.js";
import { reviewerContext, reviewerPrompt, summaryPrompt } from "./prompts.js";
import { anchorAt } from "./quote.js";
import type { AxisResult, CheckResult, Review, ReviewOptions } from "./review.js";
import { Source } from "./source.js";
import { digestOf } from "./store.js";
import { UNTESTED, untestedFindings } from "./untested.js";
import { verify, type Judged } from "./verify.js";

/** What the steps of a review came to. */
export interface Results extends Pick<Review, "summary" | "checks" | "axes" | "dropped" | "failures" | "usage"> {
  judged: Judged[];
}

/** Checks and a summary, then the reviewers, then a verifier for each root cause. */
export class Pipeline {
  private readonly calls: Calls;
  private readonly source: Source;
  private readonly memory: Memory;
  private readonly dropped: Dropped[] = [];

  constructor(
    private readonly project: Project,
    private readonly plan: Plan,
    private readonly options: ReviewOptions,
    private readonly copy: ReadingCopy,
  ) {
    const { target, files } = plan.change;
    const subject = digestOf([target.base, files.map(({ path, hunks }) => [path, hunks.map(({ lines }) => lines)])]);
    this.calls = new Calls(project, options, copy.folder, subject);
    this.source = new Source(copy, plan.files);
    this.memory = new Memory(project, this.source, !options.fresh);
  }

  async run(): Promise<Results> {
    const { project, plan, options, calls } = this;
    const [checks, summary] = await Promise.all([
      runChecks(project, plan.checks, options.onProgress),
      this.summarise(),
    ]);
    const settled = this.memory.standingIn(plan.files.map(({ path }) => path));
    const told = { context: reviewerContext(summary, checks, settled), settled };
    if (plan.axes.length > 0) options.onProgress?.(`Reviewing on ${pluralize(plan.axes.length, "axis", "axes")}`);
    const answers = await Promise.all(plan.axes.map((axis) => this.consult(axis, told)));
    const verified = await this.verifyAll(
      answers.flatMap(({ findings }) => findings),
      checks,
    );
    const own = [...checkFindings(plan.checks, checks, plan.files), ...this.untested()];
    const judged = [...own.map((finding): Judged => ({ finding, outcome: "findings" })), ...verified];
    const { failures, usage } = calls;
    return {
      summary,
      checks,
      axes: answers.map(({ result }) => result),
      judged,
      dropped: this.dropped,
      failures,
      usage,
    };
  }

  private async summarise(): Promise<string | null> {
    if (this.options.summary === false || this.plan.files.length === 0) return null;
    const prompt = summaryPrompt(this.plan);
    const answer = await this.calls.ask({ step: "summary", kind: "summary", model: "haiku", prompt, answer: Summary });
    return tidy(answer?.summary, 1500);
  }

  private async consult(
    axis: Axis,
    told: Pick<Call<unknown>, "context" | "settled">,
  ): Promise<{ result: AxisResult; findings: (Finding | Dropped)[] }> {
    const { plan } = this;
    const { name, model } = axis;
    const answers = await Promise.all(
      plan.parts.map((files, index) => {
        const step = plan.parts.length > 1 ? `${name}, part ${index + 1}` : name;
        const prompt = reviewerPrompt(plan, axis, files);
        return this.calls.ask({ step, kind: "reviewer", model, prompt, ...told, answer: ReviewerAnswer });
      }),
    );
    const grounds: Grounds = {
      source: this.source,
      folder: this.copy.folder,
      rules: [...(plan.instructions ? [plan.instructions] : []), ...plan.rules, ...plan.packs],
      skipped: new Set(plan.skipped.files.map((file) => file.name)),
    };
    const raised = sum(answers, (answer) => answer?.findings.length ?? 0);
    return {
      result: { name, model, answered: !answers.includes(null), raised },
      findings: answers.flatMap((answer) => answer?.findings ?? []).map((claim) => ground(claim, name, grounds)),
    };
  }

  /** Those that stand. The others are noted as dropped. */
  private sift(raised: readonly (Finding | Dropped)[]): Finding[] {
    return raised.flatMap((item) => {
      const reason = "reason" in item ? item.reason : this.memory.objectionTo(item);
      if (reason) this.dropped.push(droppedAs(item, reason));
      return reason || "reason" in item ? [] : [item];
    });
  }

  /** The findings of an earlier review, at the places where their code is now. */
  private carried(): (Finding | Dropped)[] {
    const earlier = (this.options.earlier ?? []).filter(({ anchor, axes }) => anchor && !axes.includes(UNTESTED));
    return earlier.map((finding) => {
      // What was removed is in no later diff, so only a verifier can tell whether it is back.
      if (finding.side === "old") return finding;
      const place = this.source.locate(finding, finding.quote);
      if (place?.side !== "new") return droppedAs(finding, "fixed");
      return { ...finding, ...place, also: [], anchor: anchorAt(this.source.lines(place), place) };
    });
  }

  private async verifyAll(raised: readonly (Finding | Dropped)[], checks: readonly CheckResult[]): Promise<Judged[]> {
    const { project, plan, options, calls } = this;
    const earlier = this.sift(this.carried());
    const groups = groupFindings([...earlier, ...this.sift(raised)]);
    if (groups.length > 0) options.onProgress?.(`Verifying ${pluralize(groups.length, "finding")}`);
    const work = { plan, calls, checks, config: project.config.review, threshold: options.threshold ?? REPORT_SCORE };
    const isEarlier = (finding: Finding): boolean => earlier.some((old) => belongsTo(old, finding));
    const judged = await Promise.all(groups.map((finding) => verify(finding, isEarlier(finding), work)));
    const refuted = judged.filter(({ outcome }) => outcome === "refuted").map(({ finding }) => finding);
    await rememberRefuted(project, refuted).catch((error) =>
      project.warn(`What was refuted cannot be saved: ${causeOf(error)}.`),
    );
    return judged;
  }

  private untested(): Finding[] {
    if (!(this.options.untested ?? !this.options.axes)) return [];
    if (this.project.config.review.skipAgents.includes(UNTESTED)) return [];
    const findings = untestedFindings(this.plan.files, this.copy);
    return this.sift(findings.map((one) => ({ ...one, anchor: anchorAt(this.source.lines(one), one) })));
  }
}
