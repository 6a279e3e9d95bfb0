import type { Origin } from "../../agents/events.js";
import { hashId } from "../../support/hash.js";
import type { Goal } from "../store/goal.js";
import type { WordHashes } from "../text/names.js";
import type { DeclarationScope } from "./carried.js";
import type { Declaration } from "./declaration.js";
import type { GoalState } from "./goals.js";
import type { StartedCheck } from "./runs.js";
import type { OpenCall } from "./tools/call-credit.js";
import type { StartedEdit } from "./tools/started-edits.js";

/** The state of the main agent, or of one subagent. */
export interface AgentState {
  /** Its active declarations, oldest first. */
  standing: Declaration[];
  /** Its latest shell command, until that ends. A denied one never ends, and is dropped at the agent's next event. */
  call: OpenCall | null;
  /** For an agent whose calls overlap: its earlier commands that have not ended. */
  earlierCalls?: OpenCall[];
  /** Its edits that have begun, and are not known to have succeeded yet. */
  startedEdits?: StartedEdit[];
  transcript: string | null;
  /** Its latest call did nothing but declare a reason. */
  justDeclared?: boolean;
  /** The latest of its calls that was found in the transcript. */
  lastHeard?: string;
  /** The checks in its latest shell command. */
  checks?: { call: string; started: StartedCheck[] };
  /** For a subagent, the goal of the turn that it began in. */
  goal?: Goal | null;
}

/** An entry whose reason can still arrive: from the transcript, the closing message, or `ccr intent --file`. */
export interface UndeclaredEdit {
  id: string;
  path: string;
  /** The subagent's id, or "". */
  agent: string;
  turn: string;
  call: string;
  /** Whether the transcript has shown what the agent said before it. */
  heard: boolean;
  /** The names that its lines declare, or are inside. */
  declares?: WordHashes;
  addedLines?: number;
}

/** What one ingest must tell the next about a session. It holds no file content, and of a prompt only its goal. */
export interface Session extends GoalState {
  /** The `name` of its Agent. */
  agent?: string;
  startedMs: number;
  seenMs: number;
  model: string | null;
  turn: string;
  /** The latest prompt ids and tool calls, to know a new turn and a repeated event. */
  prompts: string[];
  finished: string[];
  /** By subagent id; "" is the main agent. */
  agents: Record<string, AgentState>;
  undeclared: UndeclaredEdit[];
  /** The count of its declarations, and how far those without `--file` have reached. */
  declarations?: number;
  scopes?: DeclarationScope[];
  /** The last turn in which the agent was asked for missing reasons. */
  insistedIn: string | null;
  /** The last turn in which `ccr forget` ran. What the agent said earlier in it may be the forgotten text. */
  forgotIn?: string;
  /** The hooks saw the session start, so its transcript has nothing to add. */
  whole?: boolean;
  /** Identifies the work that its last report at a Stop showed. */
  reported?: string;
}

export function newSession(id: string, timeMs: number): Session {
  const blank = { model: null, prompts: [], finished: [], agents: {}, undeclared: [], insistedIn: null };
  return { ...blank, id, startedMs: timeMs, seenMs: timeMs, turn: hashId(id) };
}

export function agentStateOf(
  session: Session,
  { subagent, transcript }: Pick<Origin, "subagent" | "transcript">,
): AgentState {
  const known = Object.hasOwn(session.agents, subagent) ? session.agents[subagent] : undefined;
  return (session.agents[subagent] = {
    standing: [],
    call: null,
    ...(subagent !== "" && { goal: session.goal }),
    ...known,
    transcript: transcript ?? known?.transcript ?? null,
  });
}

/** A person's prompt ends the main agent's declarations. A subagent does not see the prompt, and keeps its own. */
export function beginTurn(session: Session, timeMs: number): void {
  session.turn = hashId(session.id, String(timeMs));
  const main = session.agents[""];
  if (!main) return;
  main.standing = [];
  dropCalls(main);
}

/** Forgets the calls that never ended, such as those that were denied. */
export function dropCalls(agent: AgentState): void {
  Object.assign(agent, { call: null, earlierCalls: undefined, startedEdits: undefined, justDeclared: false });
}

/** Forgets the edits whose reason can no longer change: those of earlier turns, and of subagents that have stopped. */
export function dropFinishedEdits(session: Session): void {
  const isOpen = ({ agent, turn }: { agent: string; turn: string }): boolean =>
    turn === session.turn || (agent !== "" && Object.hasOwn(session.agents, agent));
  session.undeclared = session.undeclared.filter(isOpen);
  const isActive = ({ agent, declaration }: DeclarationScope): boolean =>
    session.agents[agent]?.standing.some(({ id }) => id === declaration.id) ?? false;
  session.scopes = session.scopes?.filter((scope) => isOpen(scope) && (isActive(scope) || scope.unchecked.length > 0));
}

/** Adds to a list of the latest 100 items. Returns false if the item was there already. */
export function addRecent(latest: string[], item: string): boolean {
  if (latest.includes(item)) return false;
  latest.push(item);
  latest.splice(0, latest.length - 100);
  return true;
}

/** Removes the goals for which `isGone` holds, so that no later edit gets one. */
export function removeGoals(session: Session, isGone: (goal: Goal) => boolean): void {
  for (const holder of [session, ...Object.values(session.agents)])
    if (holder.goal && isGone(holder.goal)) holder.goal = null;
  if (session.plan && isGone(session.plan.goal)) session.plan = null;
}

/** Removes what `ccr forget` has named from all that a session remembers, so that no later edit gets it. */
export function forgetInSession(session: Session, isForgotten: (text: string | null) => boolean): void {
  const holdsText = ({ intent, beat, instead_of }: Declaration): boolean =>
    [intent, beat, instead_of].some(isForgotten);
  for (const agent of Object.values(session.agents)) {
    const isClean = ({ standing, description }: OpenCall): boolean =>
      ![agent.standing, ...standing].flat().some(holdsText) && !isForgotten(description);
    if (agent.call && !isClean(agent.call)) agent.call = null;
    agent.earlierCalls = agent.earlierCalls?.filter(isClean);
    for (const file of agent.startedEdits?.flatMap(({ files }) => files) ?? [])
      if (file.declaration && holdsText(file.declaration)) file.declaration = null;
    agent.standing = agent.standing.filter((declaration) => !holdsText(declaration));
  }
  session.forgotIn = session.turn;
  session.scopes = session.scopes?.filter(({ declaration }) => !holdsText(declaration));
  for (const scope of session.scopes ?? [])
    scope.asides = Object.fromEntries(Object.entries(scope.asides).filter(([, text]) => !isForgotten(text)));
  removeGoals(session, ({ title, text }) => isForgotten(title) || isForgotten(text));
}
