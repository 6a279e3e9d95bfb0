import * as z from "zod/mini";
import { askModel } from "../model/ask.js";
import type { Project } from "../git/project.js";
import { redact } from "../support/redact.js";
import { describeIssue } from "../support/schema.js";
import { printableJson } from "../support/text.js";
import { MODEL_DEADLINE_MS } from "./limits.js";

/** Records for a prompt, numbered from 1. None of them can close the tag. */
export function fenced(tag: string, records: readonly object[]): string {
  const hidden = (_key: string, value: unknown): unknown => (typeof value === "string" ? redact(value) : value);
  const lines = records.map((record, index) =>
    printableJson(JSON.parse(JSON.stringify({ n: index + 1, ...record }, hidden))),
  );
  return [`<${tag}>`, ...lines.map((line) => line.replaceAll("<", "\\u003c")), `</${tag}>`].join("\n");
}

/** The record that the model means by `number`. Throwing has it asked again. */
export function numbered<T>(records: readonly T[], number: number, noun: string): T {
  const record = records[number - 1];
  if (record === undefined) throw new Error(`there is no ${noun} ${number}`);
  return record;
}

/** One call, and a second only if the first fails or its answer is refused. */
export function ask<Answer, Result>(
  { config }: Project,
  prompt: string,
  schema: z.ZodMiniType<Answer>,
  take: (answer: Answer) => Result,
): Promise<Result> {
  return askModel({
    model: config.reflect.model,
    prompt,
    schema: z.toJSONSchema(schema, { target: "draft-7" }),
    accept: (answer) => {
      const parsed = schema.safeParse(answer);
      if (!parsed.success) throw new Error(describeIssue(parsed.error, "the answer"));
      return take(parsed.data);
    },
    deadlineMs: MODEL_DEADLINE_MS,
    attempts: 2,
  });
}
