// The reasons that come after an edit: from the transcript, which lags behind the hooks, and from the closing message.
import { groupBy, unique } from "../../support/collections.js";
import { passagesOf, type SpokenPassage } from "../text/passages.js";
import type { BatchBuilder } from "./batch.js";
import { checkEdit, type DeclarationScope } from "./carried.js";
import { declaredReason } from "./declaration.js";
import { ClosingMessage, reasonBefore, type EditSubject } from "./narration.js";
import type { Session, UndeclaredEdit } from "./session.js";
import type { CallContext, TurnTextSource } from "./turn-text.js";

type ContextOf = (call: string) => CallContext | null;

function subjectOf({ declares = "", addedLines = 0 }: UndeclaredEdit, file: string): EditSubject {
  return { file, declares, addedLines };
}

export class LateReasons {
  constructor(
    private readonly builder: BatchBuilder,
    private readonly turnText: TurnTextSource,
  ) {}

  /** Looks up each edit that the transcripts have not shown yet. */
  readTranscripts(session: Session): void {
    const undeclared = groupBy(session.undeclared, ({ agent }) => agent);
    for (const [id, agent] of Object.entries(session.agents)) {
      const edits = undeclared.get(id) ?? [];
      const scopes = (session.scopes ?? []).filter((scope) => scope.agent === id);
      const unheard = edits.filter(({ heard }) => !heard);
      if (!agent.transcript || (unheard.length === 0 && scopes.every(({ unchecked }) => unchecked.length === 0)))
        continue;

      const text = this.turnText(session.agent, agent.transcript);
      const editCalls = new Set([...edits, ...scopes.flatMap(({ unchecked }) => unchecked)].map(({ call }) => call));
      const olderCall = agent.lastHeard ?? null;
      if (olderCall) editCalls.add(olderCall);
      const contextOf: ContextOf = (call) => {
        const context = text.before(call, editCalls, olderCall);
        if (context) agent.lastHeard = call;
        return context && session.forgotIn === session.turn ? { ...context, earlier: [] } : context;
      };
      for (const scope of scopes) this.checkScope(scope, contextOf);
      // The edits of one turn ask for the same messages.
      const passages = new Map<string, SpokenPassage[]>();
      const split = (message: string): SpokenPassage[] => {
        if (!passages.has(message)) passages.set(message, passagesOf(message));
        return passages.get(message) ?? [];
      };
      for (const edit of unheard) {
        const context = contextOf(edit.call);
        if (!context) continue;
        edit.heard = true;
        const isFirstFile = edits.find(({ turn }) => turn === edit.turn)?.path === edit.path;
        this.builder.revise(edit, ({ file }) =>
          reasonBefore(context, { ...subjectOf(edit, file), isFirstFile }, split),
        );
      }
    }
  }

  private checkScope(scope: DeclarationScope, contextOf: ContextOf): void {
    const { declaration } = scope;
    scope.unchecked = scope.unchecked.filter((edit) => {
      const context = contextOf(edit.call);
      const verdict = context && checkEdit(scope, edit, context);
      if (verdict && verdict !== "sure") {
        this.builder.revise(
          edit,
          (owned) => (verdict === "carried" ? { ...declaredReason(declaration, owned), inferred: verdict } : verdict),
          declaration.intent ?? "",
        );
      }
      return context === null;
    });
  }

  /** `subagent` is "" for the main agent. */
  readClosingMessage(session: Session, subagent: string, message: string): void {
    const edits = session.undeclared.filter(
      ({ agent, turn }) => agent === subagent && (agent !== "" || turn === session.turn),
    );
    if (edits.length === 0) return;
    const closing = new ClosingMessage(message, unique(edits.map(({ path }) => path)).length);
    for (const edit of edits) this.builder.revise(edit, ({ file }) => closing.reasonFor(subjectOf(edit, file)));
  }
}
