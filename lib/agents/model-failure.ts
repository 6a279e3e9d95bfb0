import { MINIMUM_CLIENT } from "../model/client.js";
import { codeOf, messageOf } from "../support/errors.js";
import { currentSession } from "./current.js";
import { isInAgentSandbox, sandboxAdvice } from "./sandbox.js";

/** Claude Code keeps this one variable from shell commands and hooks, so ccr cannot pass it on. */
const TOKEN_WITHHELD =
  "Claude Code does not pass CLAUDE_CODE_OAUTH_TOKEN to the commands that it runs. If that is the login, the user can " +
  'set it under "env" in ~/.claude/settings.json, or run this command in a terminal. Otherwise run claude and log in.';

/** What the user can do about a failed `askModel`. Null if only trying again may help. */
function modelFailureAdvice(error: unknown): string | null {
  const code = codeOf(error);
  if (code === "NO_CLAUDE") return "Install Claude Code.";
  if (code === "OLD_CLAUDE") return `Run claude update, or install ${MINIMUM_CLIENT} or later.`;
  // Its message names the fix.
  if (code === "BAD_SETTINGS") return "";
  if (code !== "NO_LOGIN" && code !== "MODEL_FAILED") return null;
  if (isInAgentSandbox()) return `It ran in Claude Code's sandbox. ${sandboxAdvice()}`;
  if (code === "MODEL_FAILED") return null;
  return currentSession() ? TOKEN_WITHHELD : "Run claude and log in, or set ANTHROPIC_API_KEY.";
}

/** The cause of a failed `askModel` and the advice, as sentences. */
export function describeModelFailure(error: unknown, otherwise = ""): string {
  return `${messageOf(error).replace(/\.$/, "")}. ${modelFailureAdvice(error) ?? otherwise}`.trimEnd();
}
