import type { HookReply } from "../../lib/agents/agent.js";
import { currentAgentProcess } from "../../lib/agents/current.js";
import type { Project } from "../../lib/git/project.js";
import { followWindow, leaveWindow, leftUnanswered } from "../../lib/live/agent/follow.js";
import { reminder } from "../../lib/live/agent/wording.js";
import { isRecord } from "../../lib/support/schema.js";

/** A text field of a hook's payload. */
export function fieldOf(payload: unknown, name: string): string | undefined {
  return isRecord(payload) && typeof payload[name] === "string" ? payload[name] : undefined;
}

/** Runs after ccr's own work at session-start, stop and session-end, with the record's lock released. */
export async function liveHook(_project: Project, name: string, payload: unknown): Promise<HookReply> {
  const window = currentAgentProcess(fieldOf(payload, "session_id"));
  if (!window) return {};
  // After these two, the same process goes on with another session.
  const goesOn = ["clear", "resume"].includes(fieldOf(payload, "reason") ?? "");
  if (name === "session-end" && !goesOn) await leaveWindow(window);
  if (name !== "session-start") return {};

  const reviews = (await followWindow(window, fieldOf(payload, "source"))).map(({ log }) => log.review);
  const reminders = reviews
    .filter((review) => review.status() === "open")
    .map((review) => reminder(review.id, leftUnanswered(review, window)));
  return reminders.length > 0 ? { context: { event: "SessionStart", text: reminders.join("\n") } } : {};
}
