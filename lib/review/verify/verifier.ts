import type { Project } from "../../git/project.js";
import { chunks, compareText, groupBy, range, unique } from "../../support/collections.js";
import { VerifierAnswer } from "../calls/answers.js";
import type { ModelCalls } from "../calls/model-calls.js";
import type { SavedQuestion } from "../calls/saved-answers.js";
import { isAtLeast, type Finding } from "../findings/finding.js";
import { REPORT_SCORE, REVIEW_LIMITS } from "../limits.js";
import type { ReviewPlan } from "../plan/plan.js";
import { allWithProgress } from "../progress.js";
import { withoutLabels } from "../prompts/labels.js";
import { verifierSystem, verifierTask, type NumberedFinding } from "../prompts/prompts.js";
import type { ReviewOptions } from "../review.js";
import { countVotes, FindingVote, type JudgedFinding } from "./votes.js";

/** What verifying takes from the review that it is a part of. */
export interface VerifyContext {
  project: Project;
  plan: ReviewPlan;
  options: ReviewOptions;
  calls: ModelCalls;
  /** The output of the project's checks, for a prompt. */
  checks: string;
}

/** Puts words in the place of the findings' numbers, in what a verifier says about the one numbered `own`. */
function withoutNumbers(text: string, own: number): string {
  return text.replace(/\b(?:finding|claim) #?(\d+)\b/gi, (match, number: string) => {
    const words = Number(number) === own ? "This finding" : "Another finding";
    return /^[A-Z]/.test(match) ? words : words.toLowerCase();
  });
}

function requireVoteOnEach(batch: readonly NumberedFinding[], { votes }: VerifierAnswer): void {
  const missing = batch.find(({ number }) => !votes.some(({ finding }) => finding === number));
  if (missing) throw new Error(`the answer has no vote on finding ${missing.number}`);
}

/** Has models try to disprove findings, a file's in one call. No call sees a reviewer's reasoning or another vote. */
export class Verifier {
  private readonly all: NumberedFinding[];
  private readonly system: string;
  /** The first votes that earlier runs saved. */
  private readonly savedFirstVotes: Map<NumberedFinding, FindingVote | undefined>;

  constructor(
    private readonly context: VerifyContext,
    findings: readonly Finding[],
    isEarlier: (finding: Finding) => boolean,
  ) {
    this.system = verifierSystem(context.plan);
    this.all = findings
      .toSorted((a, b) => compareText(a.file, b.file) || a.line - b.line)
      .map((finding, index) => ({ number: index + 1, finding, isEarlier: isEarlier(finding) }));
    this.savedFirstVotes = new Map(this.all.map((one) => [one, this.savedVote(one, 1)]));
  }

  async run(): Promise<JudgedFinding[]> {
    const groups = this.context.options.oneVerifier
      ? [this.all]
      : groupBy(this.all, ({ finding }) => finding.file).values();
    const batches = [...groups].flatMap((group) => chunks(group, REVIEW_LIMITS.findingsPerCall));
    const judging = batches.map((batch) => this.judge(batch));
    return (await allWithProgress("Waiting for verifiers", judging, this.context.options)).flat();
  }

  /** Every finding gets the first vote. Only those in the top two tiers get the further ones. */
  private async judge(batch: readonly NumberedFinding[]): Promise<JudgedFinding[]> {
    const { project, options } = this.context;
    const serious = batch.filter(({ finding }) => isAtLeast(finding.severity, "IMPORTANT"));
    const voters = options.oneVerifier || serious.length === 0 ? 1 : project.config.review.verifierVotes;
    const rounds = await Promise.all(range(1, voters + 1).map((vote) => this.vote(vote === 1 ? batch : serious, vote)));
    return batch.map((one) => {
      const votes = rounds.filter((round) => round.has(one)).map((round) => round.get(one) ?? null);
      return countVotes(one.finding, votes, options.threshold ?? REPORT_SCORE, one.isEarlier);
    });
  }

  /** Votes are saved one by one, since the next run's batch lacks the findings that were refuted or dismissed. */
  private questionOf(one: NumberedFinding, vote: number): SavedQuestion {
    const { project, plan } = this.context;
    const prompt = verifierTask(plan, [{ ...one, number: 1 }], vote);
    return { model: project.config.review.verifierModel, system: this.system, prompt };
  }

  private savedVote(one: NumberedFinding, vote: number): FindingVote | undefined {
    return this.context.calls.saved.read(this.questionOf(one, vote), FindingVote);
  }

  /** Two findings whose votes were saved by different runs may be one fault, which no verifier has been asked yet. */
  private lacksComparison(one: NumberedFinding): boolean {
    const missed = (a: NumberedFinding, b: NumberedFinding): boolean =>
      this.savedFirstVotes.get(a)?.comparedWith.includes(b.finding.id) === false;
    return this.all.some((other) => missed(one, other) && missed(other, one));
  }

  private async vote(
    batch: readonly NumberedFinding[],
    vote: number,
  ): Promise<Map<NumberedFinding, FindingVote | null>> {
    const { project, plan, calls, checks } = this.context;
    const saved = new Map(batch.map((one) => [one, this.savedVote(one, vote) ?? null]));
    if (batch.every((one) => saved.get(one) && (vote > 1 || !this.lacksComparison(one)))) {
      calls.usage.reused++;
      return saved;
    }
    const files = unique(batch.map(({ finding }) => finding.file));
    const others = vote === 1 ? this.all.filter((one) => !batch.includes(one)) : [];
    const answer = await calls.ask({
      model: project.config.review.verifierModel,
      system: this.system,
      step: files.length === 1 ? `verify ${files.join()}` : "verify",
      kind: "verifier",
      context: checks,
      prompt: verifierTask(plan, batch, vote, others),
      answer: VerifierAnswer,
      check: (given) => requireVoteOnEach(batch, given),
    });
    if (!answer) return saved;
    const votes = new Map(batch.map((one) => [one, this.voteOn(one, answer)]));
    for (const [one, given] of votes) calls.saved.write(this.questionOf(one, vote), given);
    return votes;
  }

  /** The numbers of findings mean something only within one call, so the vote that is returned has none. */
  private voteOn({ number }: NumberedFinding, { votes }: VerifierAnswer): FindingVote | null {
    const given = votes.find(({ finding }) => finding === number);
    if (!given) return null;
    const { finding, same_as, evidence, observation, ...vote } = given;
    const prose = (text: string): string =>
      withoutNumbers(withoutLabels(text, this.context.plan.labelled, { quoting: true }), number);
    const repeated = this.all.find((one) => one.number === same_as && one.number !== number);
    const sameAs = same_as === 0 ? null : repeated?.finding.id;
    const comparedWith = this.all.map((one) => one.finding.id);
    return { ...vote, evidence: prose(evidence), observation: observation && prose(observation), sameAs, comparedWith };
  }
}
