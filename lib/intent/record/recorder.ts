import type { AgentEvent, Origin } from "../../agents/claude/payload.js";
import { readNarration } from "../../agents/claude/transcript.js";
import type { FileSnapshot } from "../../events/snapshot.js";
import { groupBy } from "../../support/collections.js";
import { realPath } from "../../support/file-paths.js";
import { NO_REASON, type Reason } from "../store/entry.js";
import { effectsOf } from "./shell-effects.js";
import { declarationFor, declaredReason, markUsed, names, withDeclaration, type Declaration } from "./declaration.js";
import { BatchBuilder, type Author } from "./batch.js";
import type { KnownFiles } from "./known-files.js";
import { narratedReason, summaryReason } from "./narration.js";
import type { Owners } from "./owners.js";
import { agentOf, beginTurn, newSession, remember, type AgentState, type Session, type Undeclared } from "./session.js";
import { ShellEdits, targetsNaming, type CallEnd, type OpenCall, type ShellEdit } from "./shell-edits.js";
import { outcomeOf } from "./versions.js";

type EventOf<Kind> = AgentEvent & { kind: Kind };

/** Turns the events of Claude Code sessions, in order, into entries. */
export class Recorder {
  readonly harvester: BatchBuilder;
  private readonly shellEdits: ShellEdits;

  constructor(
    private readonly sessions: Session[],
    private readonly known: KnownFiles,
    private readonly owners: Owners,
  ) {
    this.shellEdits = new ShellEdits(known, owners);
    this.harvester = new BatchBuilder(known, owners);
  }

  take(event: AgentEvent, timeMs: number, snapshot: () => FileSnapshot): void {
    const session = this.session(event.session, timeMs);
    session.model = (event.agent ? null : event.model) ?? session.model;
    // A prompt that no hook saw, as while ccr was off, shows in the id that the next event carries.
    const unseen = !event.agent && event.prompt !== null && remember(session.prompts, event.prompt);
    if (event.kind === "prompt" ? event.byPerson : unseen && session.prompts.length > 1) beginTurn(session, timeMs);
    const agent = agentOf(session, event);

    if (event.kind === "edit") this.edit(event, session, agent, timeMs);
    else if (event.kind === "shell-start") this.shellStart(event, session, agent, timeMs, snapshot());
    else if (event.kind === "shell-end") this.shellEnd(event, session, agent, timeMs, snapshot());
    else if (event.kind === "stop") this.stop(event, session, agent);
    else if (event.kind === "session-start") session.whole ||= event.fresh;
    else if (event.kind === "session-end") for (const one of Object.values(session.agents)) one.call = null;
  }

  /** `ccr intent` ran with arguments that its command line did not show. Only the hooks can tell whose call it was. */
  takeStatement(sessionId: string, declaration: Declaration, timeMs: number): void {
    const session = this.session(sessionId, timeMs);
    const running = Object.entries(session.agents).filter(([, { call }]) => call);
    const isSame = ({ intent }: Declaration): boolean => intent === declaration.intent;
    if (running.length > 1 || running[0]?.[1].call?.standing.slice(1).flat().some(isSame)) return;
    const id = running[0]?.[0] ?? "";
    const agent = agentOf(session, { agent: id, transcript: null });
    this.declare(session, id, agent, declaration);
    agent.call?.standing.splice(-1, 1, agent.standing);
  }

  /** A command that edits and then commits is still running when the commit's hook folds. */
  takeRunningCalls(sessionId: string): void {
    const session = this.sessions.find(({ id }) => id === sessionId);
    for (const [id, agent] of Object.entries(session?.agents ?? {})) {
      const end = { endMs: Date.now(), durationMs: null, copies: null, patched: null };
      if (session && agent.call) this.credit(session, id, agent, end);
    }
  }

  /** Adds what the transcripts say by now, and lets go of what can get no better. */
  finish(): void {
    for (const session of this.sessions) {
      this.listen(session);
      session.undeclared = session.undeclared.filter(
        ({ agent, turn }) => turn === session.turn || (agent && session.agents[agent]),
      );
    }
  }

  private session(id: string, timeMs: number): Session {
    let session = this.sessions.find((known) => known.id === id);
    if (!session) this.sessions.push((session = newSession(id, timeMs)));
    session.seenMs = timeMs;
    return session;
  }

  private edit(
    { edit, call, tool, agent: agentId, model }: EventOf<"edit">,
    session: Session,
    agent: AgentState,
    timeMs: number,
  ): void {
    const path = realPath(edit.path);
    agent.call = null;
    if (!remember(session.finished, call) || !this.owners.of(path)) return;
    const { body, before, after } = outcomeOf(edit);
    this.known.see(path, after ?? "changed");
    const by = { agent: agentId, call, tool, timeMs, model: model ?? session.model };
    if (body) this.record({ path, body, before }, session, by, declarationFor(agent.standing, path), null);
  }

  private shellStart(
    event: EventOf<"shell-start">,
    session: Session,
    agent: AgentState,
    timeMs: number,
    snapshot: FileSnapshot,
  ): void {
    if (agent.call?.id === event.call || session.finished.includes(event.call)) return;
    const { declarations, ...effects } = effectsOf(event.command, event.cwd);
    // Taken from the command's text, a declaration counts even if the call is denied or ccr is not on PATH.
    const standing = [agent.standing, ...declarations.map((one) => this.declare(session, event.agent, agent, one))];
    this.known.seeSnapshot(snapshot);
    const named = (path: string): boolean => targetsNaming(effects, path).length > 0;
    const watched = [...snapshot.copies].filter(([path, bytes]) => bytes || named(path));
    agent.call = {
      ...effects,
      id: event.call,
      startMs: timeMs,
      description: narratedReason(event.description ?? ""),
      root: snapshot.root,
      head: snapshot.head,
      watched: watched.map(([path]) => path),
      absent: watched.filter(([, bytes]) => !bytes).map(([path]) => path),
      standing,
    };
  }

  private shellEnd(
    event: EventOf<"shell-end">,
    session: Session,
    agent: AgentState,
    endMs: number,
    { copies }: FileSnapshot,
  ): void {
    if (!remember(session.finished, event.call)) return;
    if (agent.call?.id !== event.call) {
      // With no start to go by, only the client's own diff can tell what changed.
      const effects = effectsOf(event.command, event.cwd);
      const unseen = { root: null, head: null, watched: [], absent: [], standing: [agent.standing] };
      const description = narratedReason(event.description ?? "");
      if (event.patched) agent.call = { ...effects, ...unseen, id: event.call, startMs: endMs, description };
      else return;
    }
    this.credit(session, event.agent, agent, { endMs, durationMs: event.durationMs, copies, patched: event.patched });
    agent.call = null;
  }

  private credit(session: Session, agentId: string, agent: AgentState, end: Omit<CallEnd, "rivals">): void {
    const { call } = agent;
    if (!call) return;
    const rivals = this.sessions
      .flatMap(({ agents }) => Object.values(agents))
      .flatMap((other) =>
        other.call && other.call !== call && end.endMs - other.call.startMs < 600_000 ? [other.call] : [],
      );
    for (const edit of this.shellEdits.of(call, { ...end, rivals })) {
      // It dates from the call's start, since the same call may have gone on to commit it.
      const by = { agent: agentId, call: call.id, tool: "Bash", timeMs: call.startMs, model: session.model };
      this.record(edit, session, by, declarationDuring(call, agent.standing, edit.path), call.description);
      call.absent = call.absent.filter((path) => path !== edit.path);
    }
  }

  private declare(session: Session, agentId: string, agent: AgentState, declaration: Declaration): Declaration[] {
    agent.standing = withDeclaration(agent.standing, declaration);
    // The main agent may speak for its sub-agents; they speak only for themselves.
    const covered = ({ path, turn, agent: author }: Undeclared): boolean =>
      names(declaration, path) && (agentId === "" ? turn === session.turn : author === agentId);
    for (const edit of declaration.intent === null ? [] : session.undeclared.filter(covered)) {
      this.harvester.revise(edit, (owned) => declaredReason(declaration, owned));
      markUsed(declaration, edit.path);
      session.undeclared.splice(session.undeclared.indexOf(edit), 1);
    }
    return agent.standing;
  }

  private stop({ message, agent: agentId }: Origin & { message: string }, session: Session, agent: AgentState): void {
    agent.call = null;
    this.listen(session);
    for (const edit of session.undeclared) {
      if (edit.agent !== agentId || (agentId === "" && edit.turn !== session.turn)) continue;
      this.harvester.revise(edit, ({ file }) => ({
        ...NO_REASON,
        intent: summaryReason(message, file),
        source: "summary",
      }));
    }
    // A sub-agent that is resumed has a new task.
    if (agentId) delete session.agents[agentId];
  }

  private listen(session: Session): void {
    const unheard = session.undeclared.filter(({ heard }) => !heard);
    for (const [agent, edits] of groupBy(unheard, (edit) => edit.agent)) {
      const transcript = session.agents[agent]?.transcript;
      const texts = transcript
        ? readNarration(
            transcript,
            edits.map(({ call }) => call),
          )
        : new Map<string, string>();
      for (const edit of edits) {
        const text = texts.get(edit.call);
        edit.heard = text !== undefined;
        if (text)
          this.harvester.revise(edit, () => ({ ...NO_REASON, intent: narratedReason(text), source: "narrated" }));
      }
    }
  }

  private record(
    edit: ShellEdit,
    session: Session,
    by: Pick<Author, "call" | "tool" | "timeMs" | "model"> & { agent: string },
    declaration: Declaration | null,
    description: string | null,
  ): void {
    const { agent, ...author } = by;
    const { id: sessionId, turn } = session;
    const narrated: Reason = description ? { ...NO_REASON, intent: description, source: "narrated" } : NO_REASON;
    const id = this.harvester.add(edit, { ...author, session: sessionId, turn }, (owned) =>
      declaration ? declaredReason(declaration, owned) : narrated,
    );
    if (declaration) markUsed(declaration, edit.path);
    else if (id) session.undeclared.push({ id, path: edit.path, agent, turn, call: by.call, heard: false });
  }
}

/** In `ccr intent A; sed … a; ccr intent B; sed … b`, a file's reason is the one that stood when it was named. */
function declarationDuring(call: OpenCall, standing: readonly Declaration[], path: string): Declaration | null {
  const named = targetsNaming(call, path).map(({ declarations }) => declarations);
  const stages = named.length > 0 ? named : [...call.standing.keys()].slice(Math.min(1, call.standing.length - 1));
  const candidates = stages.map((stage) => declarationFor(call.standing[stage] ?? [], path));
  const agreed = new Set(candidates.map((one) => one?.intent)).size === 1 ? candidates[0] : null;
  // The call's own lists are copies once they have been stored. Only a standing declaration can be marked as used.
  const latest = declarationFor(standing, path);
  return latest && (latest.intent === agreed?.intent || (!agreed && names(latest, path))) ? latest : (agreed ?? null);
}
