import { execFile } from "node:child_process";
import { tmpdir } from "node:os";
import * as z from "zod/mini";
import { CcrError, codeOf, messageOf } from "../support/errors.js";
import { parseJson } from "../support/schema.js";
import { clip, oneLine } from "../support/text.js";

export interface Question<T> {
  model: string;
  prompt: string;
  /** A JSON Schema for the answer. */
  schema: object;
  /** Checks the answer, and throws to have it asked again. */
  accept: (answer: unknown) => T;
  /** For all attempts together. */
  deadlineMs: number;
  attempts: number;
}

const Result = z.object({
  is_error: z.optional(z.boolean()),
  result: z.nullish(z.string()),
  structured_output: z.optional(z.unknown()),
});

/** What ties a process to the session that started it. The call must be one of its own. */
const SESSION_VARIABLES =
  /^(CLAUDECODE|CLAUDE_CODE_SESSION_ID|CLAUDE_CODE_ENTRYPOINT|CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE)$/;

function run({ model, schema }: Question<unknown>, prompt: string, timeout: number): Promise<unknown> {
  // Safe mode loads no hook, setting or memory file of any project, and yet keeps the user's login, unlike --bare.
  const args = [
    "-p",
    "--safe-mode",
    "--no-session-persistence",
    `--model=${model}`,
    "--tools",
    "",
    "--output-format",
    "json",
  ];
  const inherited = Object.entries(process.env).filter(([name]) => !SESSION_VARIABLES.test(name));
  const env = { CLAUDE_CODE_MAX_RETRIES: "2", ...Object.fromEntries(inherited) };
  const options = { cwd: tmpdir(), env, timeout, killSignal: "SIGKILL", maxBuffer: 1 << 26 } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(
      "claude",
      [...args, "--json-schema", JSON.stringify(schema)],
      options,
      (error, stdout, stderr) => {
        const result = Result.safeParse(parseJson(stdout)).data;
        if (codeOf(error) === "ENOENT") reject(new CcrError("NO_CLAUDE", "claude is not on PATH"));
        else if (error?.killed) reject(new CcrError("MODEL_FAILED", "claude did not answer in time"));
        else if (error || result?.is_error || result?.structured_output === undefined) {
          reject(
            new CcrError(
              "MODEL_FAILED",
              `claude failed: ${clip(oneLine(result?.result || stderr || "it gave no answer"), 200)}`,
            ),
          );
        } else resolve(result.structured_output);
      },
    );
    child.stdin?.on("error", () => {}).end(prompt);
  });
}

/** The one way that ccr asks a model anything: `claude -p` with no tools, on the user's own login. */
export async function askClaude<T>(question: Question<T>): Promise<T> {
  const deadline = Date.now() + question.deadlineMs;
  let prompt = question.prompt;
  for (let attempt = 1; ; attempt++) {
    try {
      return question.accept(await run(question, prompt, Math.max(deadline - Date.now(), 1)));
    } catch (error) {
      if (attempt >= question.attempts || codeOf(error) === "NO_CLAUDE" || Date.now() >= deadline) throw error;
      if (codeOf(error) !== "MODEL_FAILED")
        prompt = `${question.prompt}\n\nYour last answer was refused: ${messageOf(error)}`;
    }
  }
}
