import { sep } from "node:path";
import pLimit from "p-limit";
import type * as z from "zod/mini";
import { describeModelFailure } from "../../agents/model-failure.js";
import type { Project } from "../../git/project.js";
import { askModel, isHopeless } from "../../model/ask.js";
import { debug } from "../../support/debug.js";
import { CcrError, codeOf, messageOf } from "../../support/errors.js";
import { redact } from "../../support/redact.js";
import { describeIssue } from "../../support/schema.js";
import { REVIEW_LIMITS } from "../limits.js";
import type { Review, ReviewOptions } from "../review.js";
import { jsonSchemaOf } from "./answers.js";
import { cacheKey, type SavedAnswers, type SavedQuestion } from "./saved-answers.js";
import { CacheWarmUp } from "./warm-up.js";

export interface ModelCall<T> extends SavedQuestion {
  /** Names the call in failures and the debug trace, such as "bugs". */
  step: string;
  kind: "summary" | "reviewer" | "verifier";
  /** Text appended to `system`. An answer is not saved under it, because test output has timings that vary. */
  context?: string;
  answer: z.ZodMiniType<T>;
  /** Throws if an answer of the right form is still not usable, so that it is asked for again. */
  check?: (answer: T) => void;
}

/** Calls with the same key start with the same text, which the prompt cache serves to all but the first. */
export function prefixKey({ kind, model, system, context }: Omit<ModelCall<unknown>, "check">): string {
  return cacheKey([kind, model, system, context]);
}

/** The share of a budget that reviewers may spend. The rest is kept for the verifiers. */
const REVIEWERS_SHARE = 0.8;

/** Redacts each text of an answer, and takes `folder` off its paths: that copy of the project ends with the review. */
function cleanAnswer(answer: unknown, folder: string): unknown {
  const clean = (text: string): string => redact(text.replaceAll(folder + sep, ""));
  return JSON.parse(JSON.stringify(answer), (_, part: unknown) => (typeof part === "string" ? clean(part) : part));
}

/** Makes a review's model calls: a few at a time, within its budget and deadline. */
export class ModelCalls {
  readonly usage: Review["usage"] = { input_tokens: 0, output_tokens: 0, cost_usd: 0, calls: 0, reused: 0 };
  readonly failures: Review["failures"] = [];
  private readonly budget: number;
  private readonly deadline: number;
  private readonly limit;
  private readonly warmUp = new CacheWarmUp();
  private fatalError: Error | null = null;

  constructor(
    private readonly project: Project,
    options: ReviewOptions,
    private readonly folder: string,
    readonly saved: SavedAnswers,
  ) {
    this.budget = options.budgetUsd ?? project.config.review.budgetUsd;
    this.deadline = options.deadline ?? Infinity;
    // A call's cost is known only when it ends, so several at once could each spend all that is left.
    this.limit = pLimit(this.budget > 0 ? 1 : REVIEW_LIMITS.callsAtOnce);
  }

  /** Like `ask`, but it saves the answer, and makes no call if an earlier run has saved one. */
  async askOnce<T>(call: ModelCall<T>): Promise<T | null> {
    const saved = this.saved.read(call, call.answer);
    if (saved !== undefined) this.usage.reused++;
    const answer = saved ?? (await this.ask(call));
    if (saved === undefined && answer !== null) this.saved.write(call, answer);
    return answer;
  }

  /** Returns null if the model gives no answer. That is added to `failures`, unless the call is the summary. */
  async ask<T>(call: ModelCall<T>): Promise<T | null> {
    const { step, kind } = call;
    try {
      return await this.limit(() => this.warmUp.run(prefixKey(call), (onResponse) => this.run(call, onResponse)));
    } catch (error) {
      const advice =
        codeOf(error) === "OVER_BUDGET"
          ? "Raise --budget, or run it again to go on."
          : "Run it again: finished calls are not repeated.";
      const message = redact(describeModelFailure(error, advice));
      if (kind !== "summary") this.failures.push({ step, message });
      else if (!this.fatalError) this.project.warn(`The review has no summary: ${redact(messageOf(error))}.`);
      return null;
    }
  }

  private async run<T>(call: ModelCall<T>, onResponse?: () => void): Promise<T> {
    const { step, kind, model, system, context, prompt, answer, check } = call;
    const startedAt = Date.now();
    if (this.fatalError) throw this.fatalError;
    if (startedAt >= this.deadline) throw new CcrError("MODEL_FAILED", "claude did not answer in time");
    const allowed = this.budget * (kind === "verifier" ? 1 : REVIEWERS_SHARE);
    try {
      const accepted = await askModel({
        model,
        system: context ? `${system}\n\n${context}` : system,
        prompt,
        schema: jsonSchemaOf(answer),
        accept: (given) => {
          const parsed = answer.safeParse(cleanAnswer(given, this.folder));
          if (!parsed.success) throw new Error(`the answer is not usable: ${describeIssue(parsed.error, "it")}`);
          check?.(parsed.data);
          return parsed.data;
        },
        folder: kind === "summary" ? undefined : this.folder,
        deadlineMs: Math.min(this.project.config.review.callSeconds * 1000, this.deadline - startedAt),
        attempts: kind === "summary" ? 1 : 2,
        budgetUsd: this.budget > 0 ? allowed - this.usage.cost_usd : undefined,
        warn: this.project.warn,
        onResponse,
        onUsage: (usage) => {
          this.usage.calls++;
          for (const key of ["input_tokens", "output_tokens", "cost_usd"] as const) this.usage[key] += usage[key];
        },
      });
      debug("review", () => `${step}: answered by ${model} in ${Math.round((Date.now() - startedAt) / 1000)} s`);
      return accepted;
    } catch (error) {
      if (isHopeless(error)) this.fatalError = error as Error;
      throw error;
    }
  }
}
