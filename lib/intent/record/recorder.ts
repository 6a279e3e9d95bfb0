import type { AgentEvent, Origin } from "../../agents/events.js";
import { agentNamed } from "../../agents/index.js";
import type { FileSnapshot } from "../../events/snapshot.js";
import { groupBy } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import { realPath } from "../../support/file-paths.js";
import { NO_REASON, type Reason } from "../store/entry.js";
import { BatchBuilder, type EditAuthor } from "./batch.js";
import {
  declarationFor,
  declaredReason,
  markUsed,
  namesFile,
  withDeclaration,
  type Declaration,
} from "./declaration.js";
import type { FileOwners } from "./file-owners.js";
import type { KnownFiles } from "./known-files.js";
import { narratedReason, summaryReason } from "./narration.js";
import {
  addRecent,
  agentStateOf,
  beginTurn,
  newSession,
  type AgentState,
  type Session,
  type UndeclaredEdit,
} from "./session.js";
import { ShellEdits, targetsNaming, type CallEnd, type OpenCall, type ShellEdit } from "./shell-edits.js";
import { shellEffectsOf } from "./shell-effects.js";
import { describeEdit } from "./versions.js";

type EventOf<Kind> = AgentEvent & { kind: Kind };

/** A call that started longer ago than this is no longer taken to be running. */
const MAX_CALL_MS = 600_000;

/** Turns the events of agents' sessions, in order, into entries. */
export class Recorder {
  readonly builder: BatchBuilder;
  private readonly shellEdits: ShellEdits;

  constructor(
    private readonly sessions: Session[],
    private readonly known: KnownFiles,
    private readonly owners: FileOwners,
  ) {
    this.shellEdits = new ShellEdits(known, owners);
    this.builder = new BatchBuilder(known, owners);
  }

  addEvent(event: AgentEvent, timeMs: number, snapshot: () => FileSnapshot): void {
    const session = this.session(event.session, timeMs);
    session.agent = event.agent;
    session.model = (event.subagent ? null : event.model) ?? session.model;
    // A prompt that no hook saw, as while ccr was off, shows in the id that the next event carries.
    const unseen = !event.subagent && event.promptId !== null && addRecent(session.prompts, event.promptId);
    if (event.kind === "prompt" ? event.byPerson : unseen && session.prompts.length > 1) beginTurn(session, timeMs);
    const agent = agentStateOf(session, event);

    if (event.kind === "edit") this.edit(event, session, agent, timeMs);
    else if (event.kind === "shell-start") this.shellStart(event, session, agent, timeMs, snapshot());
    else if (event.kind === "shell-end") this.shellEnd(event, session, agent, timeMs, snapshot());
    else if (event.kind === "stop") this.stop(event, session, agent);
    else if (event.kind === "session-start") session.whole ||= event.fresh;
    else if (event.kind === "session-end") for (const one of Object.values(session.agents)) one.call = null;
  }

  /** Handles a `ccr intent` whose arguments its command line did not show. The running call tells whose it was. */
  addDeclaration(sessionId: string, declaration: Declaration, timeMs: number): void {
    const session = this.session(sessionId, timeMs);
    const running = Object.entries(session.agents).filter(([, { call }]) => call);
    const isSame = ({ intent }: Declaration): boolean => intent === declaration.intent;
    if (running.length > 1 || running[0]?.[1].call?.standing.slice(1).flat().some(isSame)) return;
    const id = running[0]?.[0] ?? "";
    const agent = agentStateOf(session, { subagent: id, transcript: null });
    this.declare(session, id, agent, declaration);
    agent.call?.standing.splice(-1, 1, agent.standing);
  }

  /** A command that edits and then commits is still running when the commit's hook ingests. */
  creditRunningCalls(sessionId: string): void {
    const session = this.sessions.find(({ id }) => id === sessionId);
    for (const [id, agent] of Object.entries(session?.agents ?? {})) {
      const end = { endMs: Date.now(), durationMs: null, copies: null, patched: null };
      if (session && agent.call) this.credit(session, id, agent, end);
    }
  }

  /** Adds narrated reasons from the transcripts, and forgets the edits whose reason can no longer change. */
  finish(): void {
    for (const session of this.sessions) {
      this.addNarration(session);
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
    { edit, call, tool, subagent, model }: EventOf<"edit">,
    session: Session,
    agent: AgentState,
    timeMs: number,
  ): void {
    const path = realPath(edit.path);
    agent.call = null;
    if (!addRecent(session.finished, call)) return debug("record", () => `${path}: call ${call} was recorded before`);
    if (!this.owners.of(path)) return;
    const { body, before, after } = describeEdit(edit);
    this.known.update(path, after ?? "changed");
    const by = { subagent, call, tool, timeMs, model: model ?? session.model };
    if (body) this.record({ path, body, before }, session, by, declarationFor(agent.standing, path), null);
    else debug("record", () => `${path}: no entry, since the edit changed nothing`);
  }

  private shellStart(
    event: EventOf<"shell-start">,
    session: Session,
    agent: AgentState,
    timeMs: number,
    snapshot: FileSnapshot,
  ): void {
    if (agent.call?.id === event.call || session.finished.includes(event.call)) return;
    const { declarations, ...effects } = shellEffectsOf(event.command, event.cwd);
    // Taken from the command's text, a declaration counts even if the call is denied or ccr is not on PATH.
    const standing = [agent.standing, ...declarations.map((one) => this.declare(session, event.subagent, agent, one))];
    this.known.addSnapshot(snapshot);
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
    if (!addRecent(session.finished, event.call)) return;
    if (agent.call?.id !== event.call) {
      // With no start event, only the agent's own diff can tell what changed.
      if (!event.patched)
        return debug("record", () => `command ${event.call}: not credited, as its start was not seen`);
      const effects = shellEffectsOf(event.command, event.cwd);
      const unseen = { root: null, head: null, watched: [], absent: [], standing: [agent.standing] };
      const description = narratedReason(event.description ?? "");
      agent.call = { ...effects, ...unseen, id: event.call, startMs: endMs, description };
    }
    this.credit(session, event.subagent, agent, {
      endMs,
      durationMs: event.durationMs,
      copies,
      patched: event.patched,
    });
    agent.call = null;
  }

  private credit(session: Session, subagent: string, agent: AgentState, end: Omit<CallEnd, "concurrent">): void {
    const { call } = agent;
    if (!call) return;
    const concurrent = this.sessions
      .flatMap(({ agents }) => Object.values(agents))
      .flatMap((other) =>
        other.call && other.call !== call && end.endMs - other.call.startMs < MAX_CALL_MS ? [other.call] : [],
      );
    const tool = agentNamed(session.agent).shellTool;
    for (const edit of this.shellEdits.of(call, { ...end, concurrent })) {
      // The entry dates from the call's start, since the same call may have gone on to commit it.
      const by = { subagent, call: call.id, tool, timeMs: call.startMs, model: session.model };
      this.record(edit, session, by, declarationDuring(call, agent.standing, edit.path), call.description);
      call.absent = call.absent.filter((path) => path !== edit.path);
    }
  }

  private declare(session: Session, subagent: string, agent: AgentState, declaration: Declaration): Declaration[] {
    agent.standing = withDeclaration(agent.standing, declaration);
    // The main agent's declaration also covers its subagents' edits. A subagent's covers only its own.
    const covered = ({ path, turn, agent: author }: UndeclaredEdit): boolean =>
      namesFile(declaration, path) && (subagent === "" ? turn === session.turn : author === subagent);
    for (const edit of declaration.intent === null ? [] : session.undeclared.filter(covered)) {
      this.builder.revise(edit, (owned) => declaredReason(declaration, owned));
      markUsed(declaration, edit.path);
      session.undeclared.splice(session.undeclared.indexOf(edit), 1);
    }
    return agent.standing;
  }

  private stop({ message, subagent }: Origin & { message: string }, session: Session, agent: AgentState): void {
    agent.call = null;
    this.addNarration(session);
    for (const edit of session.undeclared) {
      if (edit.agent !== subagent || (subagent === "" && edit.turn !== session.turn)) continue;
      this.builder.revise(edit, ({ file }) => ({
        ...NO_REASON,
        intent: summaryReason(message, file),
        source: "summary",
      }));
    }
    // A subagent that is resumed has a new task.
    if (subagent) delete session.agents[subagent];
  }

  private addNarration(session: Session): void {
    const unread = session.undeclared.filter(({ heard }) => !heard);
    for (const [subagent, edits] of groupBy(unread, (edit) => edit.agent)) {
      const transcript = session.agents[subagent]?.transcript;
      if (!transcript) continue;
      const calls = edits.map(({ call }) => call);
      const texts = agentNamed(session.agent).readNarration(transcript, calls);
      for (const edit of edits) {
        const text = texts.get(edit.call);
        edit.heard = text !== undefined;
        if (text) this.builder.revise(edit, () => ({ ...NO_REASON, intent: narratedReason(text), source: "narrated" }));
      }
    }
  }

  private record(
    edit: ShellEdit,
    session: Session,
    by: Pick<EditAuthor, "call" | "tool" | "timeMs" | "model"> & { subagent: string },
    declaration: Declaration | null,
    description: string | null,
  ): void {
    const { subagent, ...author } = by;
    const { id: sessionId, turn } = session;
    const narrated: Reason = description ? { ...NO_REASON, intent: description, source: "narrated" } : NO_REASON;
    const id = this.builder.add(edit, { ...author, session: sessionId, turn }, (owned) =>
      declaration ? declaredReason(declaration, owned) : narrated,
    );
    if (declaration) markUsed(declaration, edit.path);
    else if (id) session.undeclared.push({ id, path: edit.path, agent: subagent, turn, call: by.call, heard: false });
  }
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
