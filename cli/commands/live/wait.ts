import { currentAgentProcess, currentSession } from "../../../lib/agents/current.js";
import { listen, type ReviewUpdate } from "../../../lib/live/agent/listen.js";
import { updateLines } from "../../../lib/live/agent/messages.js";
import { findReview } from "../../../lib/live/store/find.js";
import { CcrError } from "../../../lib/support/errors.js";
import type { Context } from "../../context.js";

export async function wait(options: { review?: string; timeout?: string }, context: Context): Promise<void> {
  const { cwd, warn } = context;
  if (options.timeout !== undefined && !/^\d+(\.\d+)?$/.test(options.timeout)) {
    throw new CcrError("USAGE", "--timeout must be a number of seconds, such as 60.");
  }
  const found = findReview(options.review, currentAgentProcess(), cwd);
  const deliver = (update: ReviewUpdate): Promise<void> =>
    context.print({ ...update, ending: "news" }, () => updateLines(update));
  const timeoutMs = Number(options.timeout ?? Infinity) * 1000;
  const ending = await listen(found, { deliver, session: currentSession(), timeoutMs, warn });
  if (ending === "news") return;
  const [review, status] = [found.listing.id, found.log.review.status()];
  const messages = {
    ended: `Review ${review} is ${status}.`,
    replaced: "Another listener has taken over.",
    timeout: "No new comments.",
  };
  await context.print({ review, status, threads: [], ending }, () => [messages[ending]]);
}
