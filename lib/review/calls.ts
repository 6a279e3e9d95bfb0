import pLimit from "p-limit";
import * as z from "zod/mini";
import { askModel, isHopeless } from "../model/ask.js";
import type { Project } from "../git/project.js";
import { keepNewest } from "../support/age.js";
import { causeOf, CcrError, codeOf, messageOf } from "../support/errors.js";
import { redact } from "../support/redact.js";
import { describeIssue } from "../support/schema.js";
import { readCacheFile, writeCacheFile } from "../state/cache-file.js";
import { REVIEW_LIMITS } from "./limits.js";
import type { Review, ReviewOptions } from "./review.js";
import { shippedText } from "./shipped.js";
import { digestOf, reviewState } from "./store.js";

export interface Call<T> {
  /** For progress and failures, such as "bugs". */
  step: string;
  kind: "summary" | "reviewer" | "verifier";
  model: string;
  prompt: string;
  /** Ends the prompt, and may differ in a resumed run without making it another call: a test's output has timings. */
  context?: string;
  /** What `context` tells it not to raise. Its answer is of no use once one of these may be raised again. */
  settled?: readonly string[];
  answer: z.ZodMiniType<T>;
}

/** What reviewers may spend of a budget. The rest is kept for verifying what they found. */
const REVIEWERS_SHARE = 0.8;

const ADVICE: Record<string, string> = {
  NO_CLAUDE: "Install Claude Code.",
  NO_LOGIN: "Run claude and log in, or set ANTHROPIC_API_KEY.",
  OVER_BUDGET: "Raise --budget, or run it again to go on.",
};

const redacted = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value), (_, part: unknown) => (typeof part === "string" ? redact(part) : part));

/** The model calls of one review: a few at a time, within its budget and deadline, and none that is saved already. */
export class Calls {
  readonly usage: Review["usage"] = { input_tokens: 0, output_tokens: 0, cost_usd: 0, calls: 0, reused: 0 };
  readonly failures: Review["failures"] = [];
  private readonly budget: number;
  private readonly deadline: number;
  private readonly limit;
  private hopeless: Error | null = null;

  /** `subject` identifies the code in `folder`, which a model can read beyond its prompt. */
  constructor(
    private readonly project: Project,
    private readonly options: ReviewOptions,
    private readonly folder: string,
    private readonly subject: string,
  ) {
    this.budget = options.budgetUsd ?? project.config.review.budgetUsd;
    this.deadline = options.deadline ?? Infinity;
    // A call's cost is known only when it ends, so several at once could each spend all that is left.
    this.limit = pLimit(this.budget > 0 ? 1 : REVIEW_LIMITS.callsAtOnce);
    keepNewest(reviewState(project, "answers"), REVIEW_LIMITS.savedAnswers);
  }

  /** Null when there is no answer. That is a failure, except of the summary. */
  async ask<T>(call: Call<T>): Promise<T | null> {
    const { step, kind, model, prompt, settled = [] } = call;
    const path = reviewState(this.project, "answers", `${digestOf([this.subject, model, prompt])}.json`);
    const stored = this.options.fresh ? null : readCacheFile(path);
    const stillHolds = [stored?.settled ?? []].flat().every((told) => settled.some((one) => one === told));
    const saved = stillHolds ? call.answer.safeParse(stored?.answer).data : undefined;
    if (saved !== undefined) {
      this.usage.reused++;
      this.options.onProgress?.(`${step}: saved by an earlier run`);
      return saved;
    }
    try {
      const answer = await this.limit(() => this.run(call));
      this.save(path, { answer, settled });
      return answer;
    } catch (error) {
      const advice = ADVICE[codeOf(error) ?? ""] ?? "Run it again: finished calls are not repeated.";
      const message = `${redact(messageOf(error)).replace(/\.$/, "")}. ${advice}`;
      if (kind !== "summary") this.failures.push({ step, message });
      else if (!this.hopeless) this.project.warn(`The review has no summary: ${redact(messageOf(error))}.`);
      this.options.onProgress?.(`${step}: no answer`);
      return null;
    }
  }

  private async run<T>({ step, kind, model, prompt, context, answer }: Call<T>): Promise<T> {
    const began = Date.now();
    if (this.hopeless) throw this.hopeless;
    if (began >= this.deadline) throw new CcrError("MODEL_FAILED", "claude did not answer in time");
    const allowed = this.budget * (kind === "verifier" ? 1 : REVIEWERS_SHARE);
    try {
      const accepted = await askModel({
        model,
        system: shippedText("system"),
        prompt: context ? `${prompt}\n\n${context}` : prompt,
        schema: z.toJSONSchema(answer, { target: "draft-7" }),
        accept: (given) => {
          const parsed = answer.safeParse(redacted(given));
          if (parsed.success) return parsed.data;
          throw new Error(`the answer is not usable: ${describeIssue(parsed.error, "it")}`);
        },
        folder: kind === "summary" ? undefined : this.folder,
        deadlineMs: Math.min(this.project.config.review.callSeconds * 1000, this.deadline - began),
        attempts: kind === "summary" ? 1 : 2,
        budgetUsd: this.budget > 0 ? allowed - this.usage.cost_usd : undefined,
        onUsage: (usage) => {
          this.usage.calls++;
          for (const key of ["input_tokens", "output_tokens", "cost_usd"] as const) this.usage[key] += usage[key];
        },
      });
      this.options.onProgress?.(`${step}: answered by ${model} in ${Math.round((Date.now() - began) / 1000)} s`);
      return accepted;
    } catch (error) {
      if (isHopeless(error)) this.hopeless = error as Error;
      throw error;
    }
  }

  private save(path: string, fields: object): void {
    try {
      writeCacheFile(path, fields);
    } catch (error) {
      this.project.warn(`Answers cannot be saved (${causeOf(error)}), so an interrupted review would start over.`);
    }
  }
}
