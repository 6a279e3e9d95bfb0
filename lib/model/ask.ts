import { tmpdir } from "node:os";
import * as z from "zod/mini";
import { sum } from "../support/collections.js";
import { CcrError, codeOf, messageOf } from "../support/errors.js";
import { runProgram, type ProgramResult } from "../support/run-program.js";
import { parseJson } from "../support/schema.js";
import { oneLine, truncate } from "../support/text.js";

export interface Usage {
  /** Cached ones included. */
  input_tokens: number;
  output_tokens: number;
  /** The client's estimate at list prices, also on a subscription. */
  cost_usd: number;
}

export interface ModelRequest<T> {
  model: string;
  prompt: string;
  /** A JSON Schema for the answer. */
  schema: object;
  /** Checks the answer, and throws to have it asked again. */
  accept: (answer: unknown) => T;
  /** For all attempts together. */
  deadlineMs: number;
  attempts: number;
  /** In place of the client's own system prompt, which is long and about writing code. */
  system?: string;
  /** Gives the model Read, Grep and Glob in this folder, and nowhere else. Without it, it has no tools. */
  folder?: string;
  /** For all attempts together. The client checks it after each of the model's turns. */
  budgetUsd?: number;
  /** Hears what each attempt cost, failed ones too. */
  onUsage?: (usage: Usage) => void;
}

const amount = z.catch(z.number(), 0);

const Result = z.object({
  is_error: z.optional(z.boolean()),
  subtype: z.optional(z.string()),
  result: z.nullish(z.string()),
  structured_output: z.optional(z.unknown()),
  total_cost_usd: amount,
  usage: z.optional(
    z.object({
      input_tokens: amount,
      cache_creation_input_tokens: amount,
      cache_read_input_tokens: amount,
      output_tokens: amount,
    }),
  ),
});
type Result = z.infer<typeof Result>;

/** What ties a process to the session or the commit that started it. The call must be one of its own. */
const INHERITED =
  /^(CLAUDECODE|CLAUDE_CODE_SESSION_ID|CLAUDE_CODE_ENTRYPOINT|CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE|GIT_(DIR|WORK_TREE|INDEX_FILE))$/;

const NO_LOGIN = /not logged in|\/login|invalid api key|authenticat|API Error: 401/i;

/** The setting holds against the user's own allow rules, and the mode turns every question into a refusal. */
const READ_ONLY = [
  "--tools=Read,Grep,Glob",
  "--permission-mode=dontAsk",
  `--settings=${JSON.stringify({ permissions: { blockReadsOutsideWorkingDirectories: true } })}`,
];

function argumentsOf(
  { model, schema, system, folder }: ModelRequest<unknown>,
  budgetUsd: number | undefined,
): string[] {
  return [
    "-p",
    // Safe mode loads no hook, skill or memory file, and yet keeps the user's login, unlike --bare.
    "--safe-mode",
    "--setting-sources=user",
    "--no-session-persistence",
    `--model=${model}`,
    ...(folder ? READ_ONLY : ["--tools", ""]),
    ...(system ? [`--system-prompt=${system}`] : []),
    ...(budgetUsd === undefined ? [] : [`--max-budget-usd=${budgetUsd.toFixed(6)}`]),
    "--output-format=json",
    `--json-schema=${JSON.stringify(schema)}`,
  ];
}

function usageOf({ usage, total_cost_usd }: Result): Usage {
  const inputs = [usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens];
  return {
    input_tokens: sum(inputs, (tokens) => tokens ?? 0),
    output_tokens: usage?.output_tokens ?? 0,
    cost_usd: total_cost_usd,
  };
}

function failureOf({ ending, stderr }: ProgramResult, result: Result | undefined): CcrError {
  if (ending === "missing") return new CcrError("NO_CLAUDE", "claude is not on PATH");
  if (ending === "timed-out") return new CcrError("MODEL_FAILED", "claude did not answer in time");
  if (result?.subtype === "error_max_budget_usd") return new CcrError("OVER_BUDGET", "the budget is spent");
  const said = truncate(oneLine(result?.result || stderr), 200);
  if (result && (!result.is_error || result.subtype === "error_max_structured_output_retries"))
    return new CcrError("MODEL_FAILED", "claude failed: its answer did not have the form that was asked for");
  if (NO_LOGIN.test(said)) return new CcrError("NO_LOGIN", `claude failed: it is not logged in (${said})`);
  return new CcrError("MODEL_FAILED", `claude failed: ${said || "it gave no answer"}`);
}

async function run(
  question: ModelRequest<unknown>,
  prompt: string,
  deadline: number,
  spent: Usage[],
): Promise<unknown> {
  const left = question.budgetUsd && question.budgetUsd - sum(spent, ({ cost_usd }) => cost_usd);
  if (left !== undefined && left < 1e-6) throw new CcrError("OVER_BUDGET", "the budget is spent");
  const inherited = Object.entries(process.env).filter(([name]) => !INHERITED.test(name));
  const outcome = await runProgram("claude", argumentsOf(question, left), {
    cwd: question.folder ?? tmpdir(),
    // An @path in the prompt, such as in a diff, must stay text and not become an attachment.
    env: { CLAUDE_CODE_MAX_RETRIES: "2", ...Object.fromEntries(inherited), CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" },
    input: prompt,
    deadlineMs: Math.max(deadline - Date.now(), 1),
  });
  const result = Result.safeParse(parseJson(outcome.stdout)).data;
  if (result) {
    spent.push(usageOf(result));
    question.onUsage?.(usageOf(result));
  }
  if (outcome.status === 0 && !result?.is_error && result?.structured_output !== undefined)
    return result.structured_output;
  throw failureOf(outcome, result);
}

/** Asking again, or asking something else, would fail in the same way. */
export function isHopeless(error: unknown): boolean {
  return ["NO_CLAUDE", "NO_LOGIN"].includes(codeOf(error) ?? "");
}

/** The one way that ccr asks a model anything: `claude -p`, on the user's own login. */
export async function askModel<T>(question: ModelRequest<T>): Promise<T> {
  const deadline = Date.now() + question.deadlineMs;
  const spent: Usage[] = [];
  let prompt = question.prompt;
  for (let attempt = 1; ; attempt++) {
    try {
      return question.accept(await run(question, prompt, deadline, spent));
    } catch (error) {
      const isFinal = isHopeless(error) || codeOf(error) === "OVER_BUDGET";
      if (isFinal || attempt >= question.attempts || Date.now() >= deadline) throw error;
      if (codeOf(error) !== "MODEL_FAILED")
        prompt = `${question.prompt}\n\nYour last answer was refused: ${messageOf(error)}`;
    }
  }
}
