import type { EventOf } from "../../agents/events.js";
import { agentNamed } from "../../agents/index.js";
import type { FileSnapshot } from "../../events/snapshot.js";
import { debug } from "../../support/debug.js";
import type { EditAuthor } from "./batch.js";
import { effectsOfCall } from "./call-effects.js";
import { declarationFor, namesFile, type Declaration } from "./declaration.js";
import type { FileOwners } from "./file-owners.js";
import type { KnownFiles } from "./known-files.js";
import { narratedReason } from "./narration.js";
import { addRecent, type AgentState, type Session } from "./session.js";
import { ShellEdits, type ShellEdit } from "./shell-edits.js";
import { targetsNaming } from "./shell-effects.js";
import type { CallEnd, OpenCall } from "./tools/call-credit.js";

// Follows each shell command from its start to its end, and hands on the declarations and edits that it made.

/** A call that started longer ago than this is no longer taken to be running. */
const MAX_CALL_MS = 600_000;
/** The calls of one message start within this time. One that is older and has not ended was probably denied. */
const SAME_MESSAGE_MS = 10_000;
const MAX_EARLIER_CALLS = 20;

/** The tool call that made an edit. */
export type EditCall = Pick<EditAuthor, "call" | "tool" | "timeMs" | "model"> & { subagent: string };

/** What the recorder does with the findings. */
export interface EditSink {
  /** Returns the agent's active declarations, with the new one. */
  declare(session: Session, subagent: string, agent: AgentState, declaration: Declaration): Declaration[];
  record(
    edit: ShellEdit,
    session: Session,
    by: EditCall,
    declaration: Declaration | null,
    description: string | null,
  ): void;
}

export class ShellCalls {
  private readonly shellEdits: ShellEdits;

  constructor(
    private readonly sessions: readonly Session[],
    private readonly known: KnownFiles,
    owners: FileOwners,
    private readonly sink: EditSink,
  ) {
    this.shellEdits = new ShellEdits(known, owners);
  }

  /** A command that edits and then commits is still running when the commit's hook ingests. */
  creditRunning(sessionId: string): void {
    const session = this.sessions.find(({ id }) => id === sessionId);
    for (const [id, agent] of Object.entries(session?.agents ?? {})) {
      const end = { endMs: Date.now(), durationMs: null, snapshot: null, patched: null };
      if (session && agent.call) this.credit(session, id, agent, end);
    }
  }

  start(
    event: EventOf<"shell-start">,
    session: Session,
    agent: AgentState,
    timeMs: number,
    snapshot: FileSnapshot,
  ): void {
    if (agent.call?.id === event.call || session.finished.includes(event.call)) return;
    if (agent.call && agentNamed(event.agent).overlapsCalls) {
      const earlier = [...(agent.earlierCalls ?? []), agent.call];
      agent.earlierCalls = earlier.filter(({ id }) => id !== event.call).slice(-MAX_EARLIER_CALLS);
    }
    const { declarations, ...effects } = effectsOfCall(event, snapshot.move);
    // Taken from the command's text, a declaration counts even if the call is denied or ccr is not on PATH.
    const standing = [
      agent.standing,
      ...declarations.map((one) => this.sink.declare(session, event.subagent, agent, one)),
    ];
    const followsDeclaration = declarations.length > 0 || agent.justDeclared === true;
    agent.justDeclared = declarations.length > 0 && effects.reach === "targets" && effects.targets.length === 0;
    this.addSnapshot(snapshot, agent, timeMs);
    const named = (path: string): boolean => targetsNaming(effects, path).length > 0;
    const watched = [...snapshot.copies].filter(([path]) => named(path));
    agent.call = {
      ...effects,
      id: event.call,
      tool: event.tool,
      followsDeclaration,
      listed: snapshot.dirty !== null,
      isScanLost: snapshot.isScanLost,
      startMs: timeMs,
      description: narratedReason(event.description ?? ""),
      root: snapshot.root,
      head: snapshot.head,
      watched: watched.map(([path]) => path),
      absent: watched.filter(([, bytes]) => !bytes).map(([path]) => path),
      standing,
    };
  }

  end(event: EventOf<"shell-end">, session: Session, agent: AgentState, endMs: number, snapshot: FileSnapshot): void {
    if (!addRecent(session.finished, event.call)) return;
    const { call: latest, earlierCalls = [] } = agent;
    const earlier = earlierCalls.find(({ id }) => id === event.call);
    if (!earlier) return this.endLatest(event, session, agent, endMs, snapshot);
    // The two change places while the earlier one is credited.
    const others = earlierCalls.filter((call) => call !== earlier);
    Object.assign(agent, { call: earlier, earlierCalls: latest ? [...others, latest] : others });
    this.endLatest(event, session, agent, endMs, snapshot);
    Object.assign(agent, { call: latest, earlierCalls: others });
  }

  private endLatest(
    event: EventOf<"shell-end">,
    session: Session,
    agent: AgentState,
    endMs: number,
    snapshot: FileSnapshot,
  ): void {
    if (agent.call?.id !== event.call) {
      // With no start event, only the agent's own diff can tell what changed.
      if (!event.patched) {
        this.addSnapshot(snapshot, agent, endMs);
        return debug("record", () => `command ${event.call}: not credited, as its start was not seen`);
      }
      const effects = effectsOfCall(event, snapshot.move);
      const unseen = { root: null, head: null, watched: [], absent: [], standing: [agent.standing] };
      const description = narratedReason(event.description ?? "");
      agent.call = { ...effects, ...unseen, id: event.call, tool: event.tool, startMs: endMs, description };
    }
    this.credit(session, event.subagent, agent, {
      endMs,
      durationMs: event.durationMs,
      snapshot,
      patched: event.patched,
    });
    const startMs = agent.call.startMs;
    agent.call = null;
    this.addSnapshot(snapshot, agent, endMs, startMs);
  }

  /** The other agents' calls that are running at that time, and the agent's own that began with the one at `startMs`. */
  private concurrentWith(agent: AgentState, timeMs: number, startMs: number): OpenCall[] {
    return this.sessions
      .flatMap(({ agents }) => Object.values(agents))
      .flatMap((other) => {
        const calls = [...(other.earlierCalls ?? []), ...(other !== agent && other.call ? [other.call] : [])];
        return calls.filter((call) =>
          other === agent ? Math.abs(startMs - call.startMs) < SAME_MESSAGE_MS : timeMs - call.startMs < MAX_CALL_MS,
        );
      });
  }

  /** An editing tool may have written its files already, though its end has not been heard of. */
  private editsUnderWay(timeMs: number): CallEnd["concurrent"] {
    return this.sessions
      .flatMap(({ agents }) => Object.values(agents).flatMap(({ startedEdits = [] }) => startedEdits))
      .filter(({ startMs }) => timeMs - startMs < SAME_MESSAGE_MS)
      .map(({ files }) => {
        const paths = files.flatMap(({ path, movedFrom }) => (movedFrom ? [path, movedFrom] : path));
        return { reach: "targets", targets: paths.map((path) => ({ path, deep: false, declarations: 0, step: 0 })) };
      });
  }

  private addSnapshot(snapshot: FileSnapshot, agent: AgentState, timeMs: number, startMs = timeMs): void {
    const running = this.concurrentWith(agent, timeMs, startMs);
    this.known.addSnapshot(snapshot, (path) => running.some((call) => targetsNaming(call, path).length > 0));
  }

  private credit(
    session: Session,
    subagent: string,
    agent: AgentState,
    end: Omit<CallEnd, "concurrent" | "isDeclared">,
  ): void {
    const { call } = agent;
    if (!call) return;
    const concurrent = [...this.concurrentWith(agent, end.endMs, call.startMs), ...this.editsUnderWay(end.endMs)];
    const isDeclared = (path: string): boolean => declarationDuring(call, agent.standing, path) !== null;
    const tool = call.tool ?? agentNamed(session.agent).shellTool;
    for (const edit of this.shellEdits.of(call, { ...end, concurrent, isDeclared })) {
      // The entry dates from the call's start, since the same call may have gone on to commit it.
      const by = { subagent, call: call.id, tool, timeMs: call.startMs, model: session.model };
      this.sink.record(edit, session, by, declarationDuring(call, agent.standing, edit.path), call.description);
      call.absent = call.absent.filter((path) => path !== edit.path);
    }
  }
}

/** Notes on each call that has not ended when these files were first seen to have changed. */
export function addChangedFiles(sessions: readonly Session[], paths: readonly string[], timeMs: number): void {
  for (const { call } of sessions.flatMap(({ agents }) => Object.values(agents)))
    if (call) call.seenChanged = { ...Object.fromEntries(paths.map((path) => [path, timeMs])), ...call.seenChanged };
}

/** In `ccr intent A; sed … a; ccr intent B; sed … b`, a file's reason is the one that was active when the command named it. */
function declarationDuring(call: OpenCall, active: readonly Declaration[], path: string): Declaration | null {
  const named = targetsNaming(call, path).map(({ declarations }) => declarations);
  const stages = named.length > 0 ? named : [...call.standing.keys()].slice(Math.min(1, call.standing.length - 1));
  const candidates = stages.map((stage) => declarationFor(call.standing[stage] ?? [], path));
  const agreed = new Set(candidates.map((one) => one?.intent)).size === 1 ? candidates[0] : null;
  // The call's own lists are copies once they have been stored. Only the agent's own declaration can be marked as used.
  const latest = declarationFor(active, path);
  return latest && (latest.intent === agreed?.intent || (!agreed && namesFile(latest, path)))
    ? latest
    : (agreed ?? null);
}
