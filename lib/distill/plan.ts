import { existsSync } from "node:fs";
import type { PastSession } from "../agents/events.js";
import { agentNamed } from "../agents/index.js";
import type { Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import { ProjectSessions } from "../intent/record/project-sessions.js";
import type { Session } from "../intent/record/session.js";
import { groupBy, sum, unique, uniqueById } from "../support/collections.js";
import { buildDigest, type Digest, type PlacedEdit } from "./digest.js";
import { readTurns } from "./turns.js";
import type { UnexplainedEdit, UnexplainedWork } from "./unexplained.js";

/** What the client adds to each request, with ccr's system prompt and the answer's schema. */
const FIXED_TOKENS = 800;

export interface PlannedCall {
  commit: Commit | null;
  digest: Digest;
}

export interface DistillPlan {
  calls: PlannedCall[];
  /** By entry id, the commits whose notes hold it. A squash and its original share their entries, and one answer. */
  notedIn: Map<string, string[]>;
  /** The edits that no call is about: their transcript is gone or off limits, or the digest had no room. */
  leftOut: number;
}

/** A session that hooks recorded may have begun outside the project. */
function findSessions(
  sessions: ProjectSessions,
  recorded: readonly Session[],
  ids: ReadonlySet<unknown>,
): PastSession[] {
  const elsewhere = recorded.flatMap(({ id, agent, agents }): PastSession[] => {
    const transcript = ids.has(id) && agents[""]?.transcript;
    if (!transcript || !existsSync(transcript)) return [];
    const owner = agentNamed(agent);
    return [{ agent: owner.name, id, files: owner.sessionFiles(transcript), bytes: 0, modifiedMs: 0 }];
  });
  return uniqueById([...elsewhere, ...sessions.list(({ id }) => ids.has(id))]);
}

/** Builds a digest for each piece of work. It reads each transcript once, and calls no model. */
export function planDistilling(
  project: Project,
  recorded: readonly Session[],
  work: readonly UnexplainedWork[],
): DistillPlan {
  const byId = groupBy(
    work.flatMap(({ edits }) => edits),
    ({ entry }) => entry.id,
  );
  const edits = [...byId.values()].map(([first]) => first);
  const bySession = groupBy(edits, ({ entry }) => entry.session);
  const sessions = new ProjectSessions(project);
  const placed = new Map<UnexplainedEdit, PlacedEdit>();
  for (const past of edits.length > 0 ? findSessions(sessions, recorded, new Set(bySession.keys())) : []) {
    const own = bySession.get(past.id) ?? [];
    const session = readTurns(project, sessions, past, own);
    for (const edit of own) {
      const place = session.places.get(edit.entry.id);
      if (place) placed.set(edit, { ...place, edit, session });
    }
  }
  const calls = work.flatMap(({ commit, edits, goals }) => {
    const own = edits.flatMap((edit) => placed.get(edit) ?? []);
    const message = commit ? `${commit.subject}\n${commit.body}` : "";
    return own.length > 0 ? [{ commit, digest: buildDigest(own, goals, message) }] : [];
  });
  return {
    calls,
    notedIn: new Map([...byId].map(([id, same]) => [id, unique(same.flatMap(({ notedIn }) => notedIn ?? []))])),
    leftOut: edits.length - sum(calls, ({ digest }) => digest.edits.flat().length),
  };
}

/** At 4 bytes a token. */
export function inputTokensOf({ calls }: Pick<DistillPlan, "calls">): number {
  return Math.round(sum(calls, ({ digest }) => FIXED_TOKENS + Buffer.byteLength(digest.text) / 4));
}
