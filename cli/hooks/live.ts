import type { HookInput, HookReply } from "../../lib/agents/agent.js";
import { currentAgentProcess } from "../../lib/agents/current.js";
import { followWindow, leaveWindow, leftUnanswered } from "../../lib/live/agent/follow.js";
import { reminder } from "../../lib/live/agent/wording.js";

/** Runs after ccr's own work at session-start, stop and session-end, with the record's lock released. */
export async function liveHook(name: string, input: HookInput): Promise<HookReply> {
  const agentProcess = currentAgentProcess(input.session);
  if (!agentProcess) return {};
  if (name === "session-end" && !input.processContinues) await leaveWindow(agentProcess);
  if (name !== "session-start") return {};

  const reviews = (await followWindow(agentProcess, input.startCause)).map(({ log }) => log.review);
  const reminders = reviews
    .filter((review) => review.status() === "open")
    .map((review) => reminder(review.id, leftUnanswered(review, agentProcess)));
  return { context: reminders.join("\n") };
}
