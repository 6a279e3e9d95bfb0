import { otherAgentTitle } from "../agents/current.js";
import { hasPublicReason, type Entry } from "../intent/store/entry.js";
import type { Goal } from "../intent/store/goal.js";
import { isChatterOrStep } from "../intent/text/passages.js";

export interface ShownEntry extends Pick<
  Entry,
  "id" | "ts" | "at" | "file" | "tool" | "intent" | "beat" | "triggered_by" | "instead_of" | "source" | "thread"
> {
  /** The commit from whose note it was borrowed, when that is not one of the target's. */
  via: string | null;
  file_level: boolean;
  session: string | null;
  model: string | null;
  turn: string | null;
  /** The id of one of the Change's `goals`. */
  goal: string | null;
  /** Its text says what the edit does, and not why. */
  is_step: boolean;
  agent: string | null;
  /** Views say "probably" of such a reason. */
  inferred: "carried" | "command" | null;
}

/** Release 0.2.0, whose entries name no agent, stored nearly all that the agent said as a reason. */
function isUnmarkedStep(entry: Entry): boolean {
  return !entry.agent && entry.intent !== null && !hasPublicReason(entry) && isChatterOrStep(entry.intent);
}

export function showEntry(entry: Entry, via: string | null = null): ShownEntry {
  const { id, ts, at, file, tool, intent, beat, triggered_by, instead_of, source } = entry;
  const { file_level = false, session = null, model = null, turn = null } = entry;
  return {
    id,
    ts,
    at,
    file,
    tool,
    intent,
    beat,
    triggered_by,
    instead_of,
    source,
    via,
    file_level,
    session,
    model,
    turn,
    goal: entry.goal ?? null,
    is_step: entry.is_step ?? isUnmarkedStep(entry),
    // Release 0.2.0 recorded only Claude Code, and did not name it.
    agent: entry.agent ?? (session && "claude"),
    inferred: entry.inferred ?? null,
    ...(entry.thread && { thread: entry.thread }),
  };
}

/** A goal is private text, so an entry that came from another clone names one that is not here. */
export function withKnownGoal(entry: ShownEntry, goals: readonly Goal[]): ShownEntry {
  return !entry.goal || goals.some(({ id }) => id === entry.goal) ? entry : { ...entry, goal: null };
}

/** Whether an entry says why its edit was made. A step says only what the edit does. */
export function hasReason({ intent, is_step }: ShownEntry): boolean {
  return intent !== null && !is_step;
}

/** Whether views have anything to say of an entry: a goal, a reason or a step. */
export function hasText({ intent, goal }: ShownEntry): boolean {
  return intent !== null || Boolean(goal);
}

/** The agent and its model, as in "Codex (gpt-5.5)". Null for the default agent, which views call "the agent". */
export function authorOf({ agent, model }: ShownEntry): string | null {
  const title = otherAgentTitle(agent ?? null);
  // Both come from a note, which anyone may have written, and views print this as it is.
  const asName = (text: string): string => text.slice(0, 60).replace(/[^\w .:/@+-]/g, "?");
  return title && asName(title) + (model ? ` (${asName(model)})` : "");
}

/** Entries with the same key read the same below their goal, so views tell them once. */
export function reasonKey(entry: ShownEntry): string {
  const { intent, beat, instead_of, source, via, file_level, is_step, inferred } = entry;
  const author = authorOf(entry) ?? "";
  if (intent === null) return (inferred ?? "") + author;
  return JSON.stringify([intent, beat, instead_of, source, via, file_level, is_step, inferred]) + author;
}

/** Lines share a hunk only if their entries have the same key. It is "" where there is nothing to say. */
export function hunkKey(entry: ShownEntry): string {
  // The same words in two turns, with no beat to join them, may be two chapters.
  return hasText(entry) ? JSON.stringify([reasonKey(entry), !statedBeat(entry) && [entry.turn, entry.goal]]) : "";
}

/** The beat that the agent or a person gave. A distilled entry's beat is a title by a model. */
export function statedBeat({ beat, source }: ShownEntry): string | null {
  return source === "distilled" ? null : beat;
}
