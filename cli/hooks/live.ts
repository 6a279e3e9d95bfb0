import type { HookInput, HookReply } from "../../lib/agents/agent.js";
import { currentAgentProcess } from "../../lib/agents/current.js";
import { openReviewReminder } from "../../lib/live/agent/messages.js";
import { attachReviews, detachReviews, unansweredByOtherSessions } from "../../lib/live/agent/ownership.js";

/** Runs after ccr's own work at session-start, stop and session-end, with the record's lock released. */
export async function liveHook(name: string, input: HookInput): Promise<HookReply> {
  const agentProcess = currentAgentProcess(input.session);
  if (!agentProcess) return {};
  if (name === "session-end" && !input.processContinues) await detachReviews(agentProcess);
  if (name !== "session-start") return {};

  const reviews = (await attachReviews(agentProcess, input.startCause)).map(({ log }) => log.review);
  const reminders = reviews
    .filter((review) => review.status() === "open")
    .map((review) => openReviewReminder(review.id, unansweredByOtherSessions(review, agentProcess)));
  return { context: reminders.join("\n") };
}
