import type * as z from "zod/mini";
import { LIMITS } from "./limits.js";

type Issue = z.core.$ZodIssue;

function expectation(issue: Issue): string {
  switch (issue.code) {
    case "invalid_type":
      return `must be ${issue.expected === "array" ? "a list" : `${/^[aeiou]/.test(issue.expected) ? "an" : "a"} ${issue.expected}`}`;
    case "invalid_value":
      return `must be one of ${issue.values.map((value) => JSON.stringify(value)).join(", ")}`;
    case "unrecognized_keys":
      return `has the unknown field ${issue.keys.map((key) => JSON.stringify(key)).join(", ")}`;
    case "too_big":
      return issue.origin === "number" ? `must be at most ${issue.maximum}` : `is longer than ${issue.maximum}`;
    case "too_small":
      return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "custom":
      return issue.message;
    default:
      return "is not valid";
  }
}

/** Describes a zod error, as in `"files.2.path" must be a string`. It never quotes the value, which may be secret. */
export function describeIssue(error: z.core.$ZodError, subject: string): string {
  const [issue] = error.issues;
  if (!issue) return `${subject} is not valid`;
  return `${issue.path.length > 0 ? `"${issue.path.join(".")}"` : subject} ${expectation(issue)}`;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The position of the quote that closes the string which opens at `start`, or the end of the text. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** Deeply nested JSON may parse, but then overflows the stack of code that copies, checks or prints it. */
export function isNestedTooDeeply(text: string): boolean {
  const marks = /["[\]{}]/g;
  let depth = 0;
  while (depth <= LIMITS.nesting && marks.test(text)) {
    const mark = text[marks.lastIndex - 1];
    if (mark === '"') marks.lastIndex = endOfString(text, marks.lastIndex - 1) + 1;
    else depth = mark === "[" || mark === "{" ? depth + 1 : Math.max(depth - 1, 0);
  }
  return depth > LIMITS.nesting;
}

export const TOO_DEEP = `is nested more than ${LIMITS.nesting} levels deep`;

/** Undefined for text that is not JSON, or is nested too deeply. */
export function parseJson(text: string): unknown {
  try {
    return isNestedTooDeeply(text) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Normalizes a key, so that `defaultLevel`, `Default_Level` and `default-level` are equal. */
export function normalizeKey(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}
