import { createHash } from "node:crypto";
import { join } from "node:path";
import pLimit from "p-limit";
import * as z from "zod/mini";
import { describeModelFailure } from "../../agents/model-failure.js";
import type { Project } from "../../git/project.js";
import { askModel, isHopeless } from "../../model/ask.js";
import { readCacheFile, writeCacheFile } from "../../state/json-file.js";
import { statePath } from "../../state/layout.js";
import { CcrError, codeOf, describeFileError, messageOf } from "../../support/errors.js";
import { keepNewest } from "../../support/files.js";
import { redact } from "../../support/redact.js";
import { describeIssue } from "../../support/schema.js";
import { REVIEW_LIMITS } from "../limits.js";
import { readPrompt } from "../prompts/read-prompt.js";
import type { Review, ReviewOptions } from "../review.js";

export interface ModelCall<T> {
  /** Names the call in progress lines and failures, such as "bugs". */
  step: string;
  kind: "summary" | "reviewer" | "verifier";
  model: string;
  prompt: string;
  /** Text appended to the prompt. It is not in the cache key, because test output has timings that vary. */
  context?: string;
  /** The findings that `context` says not to raise. A cached answer is stale once one is no longer suppressed. */
  suppressed?: readonly string[];
  answer: z.ZodMiniType<T>;
}

/** The share of a budget that reviewers may spend. The rest is kept for the verifiers. */
const REVIEWERS_SHARE = 0.8;

/** SHA-256 and not `idOf`, because the code under review could be written to collide with another key. */
export function cacheKey(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}

const redactStrings = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value), (_, part: unknown) => (typeof part === "string" ? redact(part) : part));

/** Makes a review's model calls: a few at a time, within its budget and deadline, and through a cache. */
export class ModelCalls {
  readonly usage: Review["usage"] = { input_tokens: 0, output_tokens: 0, cost_usd: 0, calls: 0, reused: 0 };
  readonly failures: Review["failures"] = [];
  private readonly budget: number;
  private readonly deadline: number;
  private readonly limit;
  private fatalError: Error | null = null;

  /** `codeKey` identifies the code in `folder`. It is in the cache key, because a model can open those files. */
  constructor(
    private readonly project: Project,
    private readonly options: ReviewOptions,
    private readonly folder: string,
    private readonly codeKey: string,
  ) {
    this.budget = options.budgetUsd ?? project.config.review.budgetUsd;
    this.deadline = options.deadline ?? Infinity;
    // A call's cost is known only when it ends, so several at once could each spend all that is left.
    this.limit = pLimit(this.budget > 0 ? 1 : REVIEW_LIMITS.callsAtOnce);
    keepNewest(statePath(project.stateDir, "review/answers/"), REVIEW_LIMITS.savedAnswers);
  }

  /** Returns null if the model gives no answer. That is added to `failures`, unless the call is the summary. */
  async ask<T>(call: ModelCall<T>): Promise<T | null> {
    const { step, kind, model, prompt, suppressed = [] } = call;
    const key = cacheKey([this.codeKey, model, prompt]);
    const path = join(statePath(this.project.stateDir, "review/answers/"), `${key}.json`);
    const stored = this.options.fresh ? null : readCacheFile(path);
    const isCurrent = [stored?.settled ?? []].flat().every((old) => suppressed.some((one) => one === old));
    const saved = isCurrent ? call.answer.safeParse(stored?.answer).data : undefined;
    if (saved !== undefined) {
      this.usage.reused++;
      this.options.onProgress?.(`${step}: saved by an earlier run`);
      return saved;
    }
    try {
      const answer = await this.limit(() => this.run(call));
      this.save(path, { answer, settled: suppressed });
      return answer;
    } catch (error) {
      const advice =
        codeOf(error) === "OVER_BUDGET"
          ? "Raise --budget, or run it again to go on."
          : "Run it again: finished calls are not repeated.";
      const message = redact(describeModelFailure(error, advice));
      if (kind !== "summary") this.failures.push({ step, message });
      else if (!this.fatalError) this.project.warn(`The review has no summary: ${redact(messageOf(error))}.`);
      this.options.onProgress?.(`${step}: no answer`);
      return null;
    }
  }

  private async run<T>({ step, kind, model, prompt, context, answer }: ModelCall<T>): Promise<T> {
    const startedAt = Date.now();
    if (this.fatalError) throw this.fatalError;
    if (startedAt >= this.deadline) throw new CcrError("MODEL_FAILED", "claude did not answer in time");
    const allowed = this.budget * (kind === "verifier" ? 1 : REVIEWERS_SHARE);
    try {
      const accepted = await askModel({
        model,
        system: readPrompt("system"),
        prompt: context ? `${prompt}\n\n${context}` : prompt,
        schema: z.toJSONSchema(answer, { target: "draft-7" }),
        accept: (given) => {
          const parsed = answer.safeParse(redactStrings(given));
          if (parsed.success) return parsed.data;
          throw new Error(`the answer is not usable: ${describeIssue(parsed.error, "it")}`);
        },
        folder: kind === "summary" ? undefined : this.folder,
        deadlineMs: Math.min(this.project.config.review.callSeconds * 1000, this.deadline - startedAt),
        attempts: kind === "summary" ? 1 : 2,
        budgetUsd: this.budget > 0 ? allowed - this.usage.cost_usd : undefined,
        warn: this.project.warn,
        onUsage: (usage) => {
          this.usage.calls++;
          for (const key of ["input_tokens", "output_tokens", "cost_usd"] as const) this.usage[key] += usage[key];
        },
      });
      this.options.onProgress?.(`${step}: answered by ${model} in ${Math.round((Date.now() - startedAt) / 1000)} s`);
      return accepted;
    } catch (error) {
      if (isHopeless(error)) this.fatalError = error as Error;
      throw error;
    }
  }

  private save(path: string, fields: object): void {
    try {
      writeCacheFile(path, fields);
    } catch (error) {
      const cause = describeFileError(error);
      this.project.warn(`Answers cannot be saved (${cause}), so an interrupted review would start over.`);
    }
  }
}
