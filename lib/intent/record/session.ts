import type { Origin } from "../../agents/claude/payload.js";
import { idOf } from "../../support/hash.js";
import type { Declaration } from "./declaration.js";
import type { OpenCall } from "./shell-edits.js";

export interface AgentState {
  standing: Declaration[];
  /** Its latest shell command, until that ends. A denied one never ends, and lapses with the agent's next step. */
  call: OpenCall | null;
  transcript: string | null;
}

/** An entry whose reason can still arrive: from the transcript, the closing message, or `ccr intent --file`. */
export interface Undeclared {
  id: string;
  path: string;
  agent: string;
  turn: string;
  call: string;
  /** Whether the transcript has shown what the agent said before it. */
  heard: boolean;
}

/** What a fold must remember about a Claude Code session for the next one. It holds no prompt and no file content. */
export interface Session {
  id: string;
  startedMs: number;
  seenMs: number;
  model: string | null;
  turn: string;
  /** The latest prompt ids and tool calls, to know a new turn and a repeated event. */
  prompts: string[];
  finished: string[];
  /** By agent id; "" is the main agent. */
  agents: Record<string, AgentState>;
  undeclared: Undeclared[];
  /** The last turn in which the agent was asked for missing reasons. */
  insistedIn: string | null;
  /** The hooks saw it begin, so its transcript has nothing to add. */
  whole?: boolean;
  /** Identifies the work that its last report at a Stop showed. */
  reported?: string;
}

export function newSession(id: string, timeMs: number): Session {
  const blank = { model: null, prompts: [], finished: [], agents: {}, undeclared: [], insistedIn: null };
  return { ...blank, id, startedMs: timeMs, seenMs: timeMs, turn: idOf(id) };
}

export function agentOf(session: Session, { agent, transcript }: Pick<Origin, "agent" | "transcript">): AgentState {
  const known = Object.hasOwn(session.agents, agent) ? session.agents[agent] : undefined;
  return (session.agents[agent] = {
    standing: [],
    call: null,
    ...known,
    transcript: transcript ?? known?.transcript ?? null,
  });
}

/** A person has spoken, which ends what the main agent declared. A sub-agent does not hear it, and carries on. */
export function beginTurn(session: Session, timeMs: number): void {
  session.turn = idOf(session.id, String(timeMs));
  const main = session.agents[""];
  if (main) Object.assign(main, { standing: [], call: null });
}

/** Adds to a list of the latest few. False when it was there already. */
export function remember(latest: string[], item: string): boolean {
  if (latest.includes(item)) return false;
  latest.push(item);
  latest.splice(0, latest.length - 100);
  return true;
}
