import type { AgentProcess } from "../../agents/agent.js";
import { moveToWindow, reviewsOf, type Found } from "../store/find.js";
import { awaitsReply, type Review, type Thread } from "../store/review.js";

/**
 * Keeps a window's reviews with it when a session starts: through `/clear` by the process, and through a resume by the
 * session. Returns them. A process that has only just started has none by its id, which was an earlier one's.
 */
export async function followWindow(window: AgentProcess, source: string | undefined): Promise<Found[]> {
  const own: Found[] = [];
  for (const found of reviewsOf(window)) {
    const isOwn = source !== "startup" || found.listing.sessions.includes(window.session ?? "");
    await moveToWindow(found, isOwn ? window : { pid: null, session: null });
    if (isOwn) own.push(found);
  }
  return own;
}

/** The window's process is ending. Its reviews stay open for a resume. */
export async function leaveWindow({ pid }: AgentProcess): Promise<void> {
  for (const found of reviewsOf({ pid, session: null })) await moveToWindow(found, { pid: null, session: null });
}

/** Threads whose last comment went to another session, which did not answer. The listener will not bring them again. */
export function leftUnanswered(review: Review, { session }: AgentProcess): Thread[] {
  return review.threadsOf(review.version).filter((thread) => {
    const told = review.heardBy.get(thread.messages.at(-1)?.id ?? "");
    return awaitsReply(thread) && told !== undefined && told !== session;
  });
}
