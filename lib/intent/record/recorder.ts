import type { AgentEvent, EventOf, Origin } from "../../agents/events.js";
import { agentNamed } from "../../agents/index.js";
import type { FileSnapshot } from "../../events/snapshot.js";
import { groupBy } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import { realPath } from "../../support/file-paths.js";
import { NO_REASON, type Reason } from "../store/entry.js";
import { BatchBuilder } from "./batch.js";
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
import { ShellCalls, type EditCall, type EditSink } from "./shell-calls.js";
import type { ShellEdit } from "./shell-edits.js";
import { describeEdit } from "./versions.js";

/** Turns the events of agents' sessions, in order, into entries. */
export class Recorder implements EditSink {
  readonly builder: BatchBuilder;
  private readonly shellCalls: ShellCalls;

  constructor(
    private readonly sessions: Session[],
    private readonly known: KnownFiles,
    private readonly owners: FileOwners,
  ) {
    this.shellCalls = new ShellCalls(sessions, known, owners, this);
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
    else if (event.kind === "shell-start") this.shellCalls.start(event, session, agent, timeMs, snapshot());
    else if (event.kind === "shell-end") this.shellCalls.end(event, session, agent, timeMs, snapshot());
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

  creditRunningCalls(sessionId: string): void {
    this.shellCalls.creditRunning(sessionId);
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

  declare(session: Session, subagent: string, agent: AgentState, declaration: Declaration): Declaration[] {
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

  record(
    edit: ShellEdit,
    session: Session,
    by: EditCall,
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
