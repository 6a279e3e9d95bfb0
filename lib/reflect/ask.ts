import * as z from "zod/mini";
import { describeModelFailure } from "../agents/model-failure.js";
import type { Project } from "../git/project.js";
import { askModel } from "../model/ask.js";
import { fence } from "../model/fence.js";
import { redact } from "../support/redact.js";
import { describeIssue } from "../support/schema.js";
import { printableJson } from "../support/text.js";
import { MODEL_DEADLINE_MS } from "./limits.js";

/** Formats records for a prompt as fenced, redacted JSON Lines, numbered from 1. */
export function fenceRecords(name: string, records: readonly object[]): string {
  const redactText = (_key: string, value: unknown): unknown => (typeof value === "string" ? redact(value) : value);
  const lines = records.map((record, index) => JSON.stringify({ n: index + 1, ...record }, redactText));
  return fence(name, lines.map((line) => printableJson(JSON.parse(line))).join("\n"));
}

/** Returns the record that the model refers to by `number`. An error here makes `askModel` try again. */
export function recordByNumber<T>(records: readonly T[], number: number, noun: string): T {
  const record = records[number - 1];
  if (record === undefined) throw new Error(`there is no ${noun} ${number}`);
  return record;
}

/** Asks the model, with one retry. If that fails too, it warns with `failure` and the cause, and returns null. */
export function askWithSchema<Answer, Result>(
  { config, warn }: Project,
  { prompt, failure }: { prompt: string; failure: string },
  schema: z.ZodMiniType<Answer>,
  convert: (answer: Answer) => Result,
): Promise<Result | null> {
  return askModel({
    model: config.reflect.model,
    prompt,
    schema: z.toJSONSchema(schema, { target: "draft-7" }),
    accept: (answer) => {
      const parsed = schema.safeParse(answer);
      if (!parsed.success) throw new Error(describeIssue(parsed.error, "the answer"));
      return convert(parsed.data);
    },
    deadlineMs: MODEL_DEADLINE_MS,
    attempts: 2,
    warn,
  }).catch((error: unknown) => {
    warn(`${failure}: ${describeModelFailure(error)}`);
    return null;
  });
}
