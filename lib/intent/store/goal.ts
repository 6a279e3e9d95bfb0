import * as z from "zod/mini";
import { unique } from "../../support/collections.js";
import { LIMITS } from "../../support/limits.js";
import { cleanProse, type Entry } from "./entry.js";

/** What a turn of the agent was for. It is private text, and the turn's entries name it by its id. */
export const Goal = z.object({
  id: z.string().check(z.regex(/^[\w-]{1,64}$/)),
  /** A source that a later release adds counts as the more private one. */
  source: z.catch(z.enum(["plan", "request"]), "request"),
  title: z.catch(z.nullable(z.string()), null),
  text: z.string(),
});
export type Goal = z.output<typeof Goal>;

export function cleanGoal(goal: Goal): Goal {
  return { ...goal, title: cleanProse(goal.title, LIMITS.beatChars), text: cleanProse(goal.text) ?? "" };
}

/** The goals that `entries` name, each once, in the entries' order. */
export function goalsOf(entries: readonly Pick<Entry, "goal">[], goals: readonly Goal[]): Goal[] {
  const byId = new Map(goals.map((goal) => [goal.id, goal]));
  return unique(entries.map(({ goal }) => goal)).flatMap((id) => byId.get(id ?? "") ?? []);
}
