import { currentAgentProcess } from "../../../lib/agents/current.js";
import { feedbackLines, feedbackOf, recordAnswer } from "../../../lib/live/agent/feedback.js";
import { checkedText } from "../../../lib/live/agent/reply.js";
import { findByThread, findReview } from "../../../lib/live/store/find.js";
import { belongsTo, updateFlag } from "../../../lib/live/store/registry.js";
import type { Context } from "../../context.js";
import { textOrStdin } from "./input.js";

export async function feedback(options: { review?: string }, context: Context): Promise<void> {
  const window = currentAgentProcess();
  const { listing, log } = findReview(options.review, window, context.cwd);
  const document = feedbackOf(log.review);
  await context.print(document, () => feedbackLines(document, log.review.status()));
  if (!window || !belongsTo(listing, window)) return;
  // An agent that has read it needs no waking for it.
  await log.locked((review) => {
    if (review.unheard.submit) log.append({ type: "heard", session: window.session });
    updateFlag(review);
  });
}

export async function answer(options: { question: string; text: string }, context: Context): Promise<void> {
  const text = checkedText(await textOrStdin(options.text), "answer");
  const question = await recordAnswer(findByThread(options.question).log, options.question, text);
  await context.print({ question, text }, () => ["ok"]);
}
