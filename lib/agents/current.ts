// The agent that started this process. `ccr intent` and every hook load this file, so it must stay small.
import type { AgentProcess, AgentRuntime } from "./agent.js";
import { claudeRuntime } from "./claude/runtime.js";

const RUNTIMES: readonly AgentRuntime[] = [claudeRuntime];

/** Claude Code, unless the environment names another agent. */
export function currentRuntime(): AgentRuntime {
  return RUNTIMES.find((runtime) => runtime.currentProcess()) ?? claudeRuntime;
}

/** Null in a terminal. A hook passes the session that its payload names. */
export function currentAgentProcess(session?: string): AgentProcess | null {
  return currentRuntime().currentProcess(session);
}

/** The session that started this process, through its shell tool or a git hook. Null in a terminal. */
export function currentSession(): string | null {
  return currentAgentProcess()?.session ?? null;
}

/** How many more milliseconds this process may take in the agent's shell, with time to spare for printing. */
export function shellTimeLeft(): number {
  return Math.max(0.8 * currentRuntime().shellTimeoutMs() - 2000 - performance.now(), 0);
}
