import { compareText } from "../support/collections.js";
import type { SelectedLines } from "./store/events.js";
import { reviewLogsIn } from "./store/log.js";
import type { LiveReview } from "./store/review.js";

/** Something that the user wrote in a live review: a comment, the notes to a pick, or the summary at Submit. */
interface ReviewComment {
  /** A stable id. */
  id: string;
  review: string;
  /** Null for a summary, which has no file either. */
  thread: string | null;
  text: string;
  at: string;
  file: string | null;
  lines: SelectedLines | null;
  /** The entries that explain those lines. */
  entries: string[];
  session: string | null;
}

function commentsOf({ id: review, threads, submissions, sessions }: LiveReview): ReviewComment[] {
  const inThreads = [...threads.values()].flatMap(({ id: thread, version, file, lines, entries, messages }) => {
    const about = { review, thread, file, lines, entries, session: sessions.get(version) ?? null };
    return messages.filter(({ by }) => by === "user").map(({ id, text, at }) => ({ id, text, at, ...about }));
  });
  const summaries = submissions.map(({ version, summary, at }, index) => ({
    ...{ id: `${review}-summary.${index + 1}`, text: summary, at, review },
    ...{ thread: null, file: null, lines: null, entries: [], session: sessions.get(version) ?? null },
  }));
  return [...inThreads, ...summaries];
}

/** The user's comments in all reviews of a repository, oldest first. */
export function reviewComments(stateDir: string): ReviewComment[] {
  return reviewLogsIn(stateDir)
    .flatMap(({ review }) => commentsOf(review))
    .filter(({ text }) => text !== "")
    .sort((a, b) => compareText(a.at, b.at));
}
