// Decides what each turn is for: the plan that it carries out, else what the person asked.
import { basename } from "node:path/posix";
import { hashId } from "../../support/hash.js";
import { LIMITS } from "../../support/limits.js";
import { cleanProse } from "../store/entry.js";
import type { Goal } from "../store/goal.js";
import { hashWords, hasWord, type WordHashes } from "../text/names.js";
import { isPlan, readPlan } from "../text/plan.js";
import { CHANGE_OF_SUBJECT, fileNames, firstSentences, subjectWords } from "../text/prose.js";
import { asksToCommit, isBareReply, isGoAhead, pointsBack, requestText } from "../text/request.js";

const MAX_GOAL_CHARS = 600;
/** A shorter request explains nothing to the one after it. */
const MIN_EARLIER_WORDS = 4;
const PART_OF_PLAN =
  /\b(?:(?:the|this|that|your|our) plan|(?:step|phase|part|task|item)s? #?\d|(?:next|remaining|last|other) (?:step|phase|part)s?)\b/i;

/** The part of a session's state that is about goals. */
export interface GoalState {
  id: string;
  /** The goal of the current turn. */
  goal?: Goal | null;
  /** How far its work has come. Undefined while there has only been talk. */
  goalStage?: "edited" | "committed";
  /** The latest plan, which a later turn may come back to, and the words that it is about. */
  plan?: { goal: Goal; words: WordHashes } | null;
}

function newGoal({ id }: GoalState, timeMs: number, { source, title, text }: Omit<Goal, "id">): Goal | null {
  // Secrets are hidden before the cut, which could leave half of one.
  const short = firstSentences(cleanProse(text) ?? "", MAX_GOAL_CHARS);
  // An entry shares its goal's id, so that must tell nothing of the text.
  const goalId = hashId(id, source, String(timeMs));
  return short === "" ? null : { id: goalId, source, title: cleanProse(title, LIMITS.beatChars), text: short };
}

function wordsAndFiles(text: string): string[] {
  return [...fileNames(text).map((name) => basename(name)), ...subjectWords(text)];
}

export function adoptPlan(state: GoalState, plan: string, timeMs: number): void {
  const goal = newGoal(state, timeMs, { source: "plan", ...readPlan(plan) });
  if (!goal) return;
  state.plan = { goal, words: hashWords(wordsAndFiles(plan.slice(0, 20_000))) };
  Object.assign(state, { goal, goalStage: undefined });
}

/** Whether a request points at a part of the plan, or is mostly in the plan's own words. */
function continuesPlan({ goal, plan }: GoalState, request: string): boolean {
  if (!plan || CHANGE_OF_SUBJECT.test(request)) return false;
  if (PART_OF_PLAN.test(request)) return true;
  const words = wordsAndFiles(request);
  const known = words.filter((word) => hasWord(plan.words, word)).length;
  return goal?.id === plan.goal.id && known >= words.length / 2;
}

/** A bare reply keeps the goal of the turn before, unless it most likely answers something else. */
function answerBareReply(state: GoalState, reply: string): void {
  const { goal, goalStage } = state;
  const picksMoreWork = goalStage === "edited" && /\d/.test(reply);
  if (asksToCommit(reply)) state.goalStage = "committed";
  else if (goal?.source === "request" && (goalStage === "committed" || picksMoreWork)) state.goal = null;
}

/** "Yes, add the check" after a turn of talk, and "add tests for it", have their why in the request before. */
function withEarlierRequest({ goal, goalStage }: GoalState, request: string): string {
  const leansOnIt = pointsBack(request) || (goalStage === undefined && isGoAhead(request));
  if (!leansOnIt || goal?.source !== "request" || subjectWords(goal.text).length < MIN_EARLIER_WORDS) return request;
  return `${request.replace(/[^.!?]$/, "$&.")} Earlier: ${goal.text}`;
}

/** Sets the goal for a person's prompt. `typed` is the part of it that they wrote. */
export function adoptPrompt(state: GoalState, typed: string, timeMs: number, keepsRequests: boolean): void {
  if (isPlan(typed)) return adoptPlan(state, typed, timeMs);
  const text = requestText(typed);
  const isBare = isBareReply(text);
  // With a paste or a slash command, "fix this" is about that, and not about the turn before.
  const hasMore = text === "" || /^\/|\n.*\n/s.test(typed.trim());
  if (isBare && !hasMore) return answerBareReply(state, text);
  if (!isBare && continuesPlan(state, text)) state.goal = state.plan?.goal;
  else if (isBare || !keepsRequests) state.goal = null;
  else {
    state.goal = newGoal(state, timeMs, { source: "request", title: null, text: withEarlierRequest(state, text) });
  }
  state.goalStage = undefined;
}
