import type { AgentProcess } from "../agent.js";
import { currentSession } from "./session.js";

/** The window that started this process, as a hook or through its Bash tool. Null in a terminal. */
export function currentAgentProcess(session = currentSession()): AgentProcess | null {
  const pid = /^[1-9]\d*$/.test(process.env.CLAUDE_PID ?? "") ? Number(process.env.CLAUDE_PID) : null;
  return pid === null && session === null ? null : { pid, session };
}

/** Only in a terminal is the client known to go on beside a background hook. Under `claude -p` it waits for it. */
export function isInteractive(): boolean {
  return process.env.CLAUDE_CODE_ENTRYPOINT === "cli";
}

/** What a PreToolUse hook prints to refuse the call. The model is told `reason`. */
export function formatDenial(reason: string): string {
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  });
}
