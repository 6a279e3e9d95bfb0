import type { Agent } from "./agent.js";
import { claude } from "./claude/agent.js";
import type { AgentEvent, PastSession } from "./events.js";

export const AGENTS: readonly Agent[] = [claude];

/** State that names no agent was stored for Claude Code. */
export function agentNamed(name: string | undefined): Agent {
  return AGENTS.find((agent) => agent.name === name) ?? claude;
}

/** The events in a hook's payload, from the first agent that understands it. Empty if none does. */
export function parsePayload(payload: unknown): AgentEvent[] {
  return AGENTS.map((agent) => agent.parsePayload(payload)).find((events) => events.length > 0) ?? [];
}

/** Whether an agent that ccr knows sent this payload, so that failing to read it is a fault. */
export function isFromKnownAgent(payload: unknown): boolean {
  return AGENTS.some((agent) => agent.sentPayload(payload));
}

/** Every agent's sessions that began in `root` or below it, the latest first. */
export function pastSessions(root: string): PastSession[] {
  return AGENTS.flatMap((agent) => agent.pastSessions(root)).sort((a, b) => b.modifiedMs - a.modifiedMs);
}
