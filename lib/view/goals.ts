import type { Change } from "../change/change.js";
import { shortened } from "../change/chapters/titles.js";
import { goalsOf, type Goal } from "../intent/store/goal.js";
import { readsTheSame } from "./wording.js";

const SHORT_CHARS = 200;

/** The goals that a view opens with, and those that lead each chapter. */
export interface GoalLayout {
  opening: Goal[];
  byChapter: Goal[][];
}

/** A goal on one line. */
export function shortGoal(goal: Goal): Goal {
  return { ...goal, title: null, text: goal.title ?? shortened(goal.text, SHORT_CHARS) };
}

/** A change's only goal is told once, in the opening. Several are listed there, oldest first, and each is told whole in its first chapter. */
export function layOutGoals({ chapters, entries, goals }: Change): GoalLayout {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const own = chapters.map((chapter) =>
    goalsOf(
      chapter.entries.flatMap((id) => byId.get(id) ?? []),
      goals,
    ),
  );
  const inChapters = new Set(own.flat());
  // The same words may have been asked in two turns.
  const distinct = (all: readonly Goal[]): Goal[] => [...new Map(all.map((goal) => [goal.text, goal])).values()];
  const opening = distinct(goals.filter((goal) => inChapters.has(goal)));
  if (opening.length < 2) return { opening, byChapter: chapters.map(() => []) };
  const told = new Set<Goal>();
  const byChapter = chapters.map(({ title }, index) =>
    distinct(own[index] ?? []).flatMap((goal) => {
      const shown = told.has(goal) ? shortGoal(goal) : { ...goal, title: goal.title === title ? null : goal.title };
      told.add(goal);
      return readsTheSame(title, shown.text) ? [] : [shown];
    }),
  );
  return { opening: opening.map((goal) => ({ ...goal, text: shortened(goal.text, SHORT_CHARS) })), byChapter };
}
