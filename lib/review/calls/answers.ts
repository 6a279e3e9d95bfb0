import * as z from "zod/mini";
import { SEVERITIES } from "../findings/finding.js";
import { REVIEW_LIMITS } from "../limits.js";

// The JSON that each kind of model call must answer with. templates/review/*.md explain the fields to the model.

const nonEmptyText = z.string().check(z.minLength(1));

const Claim = z.object({
  file: nonEmptyText,
  line: z.int(),
  side: z.optional(z.enum(["new", "old"])),
  quote: z.string(),
  severity: z.enum(SEVERITIES),
  title: nonEmptyText,
  detail: z.string(),
  cause: nonEmptyText,
  fix: z.optional(z.string()),
  replacement: z.optional(z.string()),
  rule: z.optional(z.string()),
  observation: z.optional(z.string()),
});
export type Claim = z.infer<typeof Claim>;

export const ReviewerAnswer = z.object({
  /** Scratch space, as for a truth table. It comes first, so that the model reasons before it lists findings. */
  workings: z.optional(z.string()),
  findings: z.array(Claim).check(z.maxLength(REVIEW_LIMITS.findingsPerCall)),
});

export const Vote = z.object({
  evidence: z.string(),
  introduced: z.boolean(),
  score: z.int().check(z.gte(0), z.lte(100)),
  observation: z.optional(z.string()),
  settled: z.optional(z.boolean()),
  bad_replacement: z.optional(z.boolean()),
});

const findingNumber = z.int().check(z.gte(0), z.lte(9999));

export const VerifierAnswer = z.object({
  votes: z.array(z.object({ finding: findingNumber, ...Vote.shape, same_as: findingNumber })),
});
export type VerifierAnswer = z.infer<typeof VerifierAnswer>;

export function jsonSchemaOf(answer: z.ZodMiniType): object {
  return z.toJSONSchema(answer, { target: "draft-7" });
}

export const Summary = z.object({ summary: nonEmptyText });
