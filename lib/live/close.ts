import { ReviewLog } from "./store/log.js";
import { allListings, removeListing } from "./store/registry.js";

/** Logs a close event. The review's server and listener exit when they read it. */
export function closeReview(log: ReviewLog): Promise<void> {
  return log.update((review) => {
    if (review.status() !== "closed") log.append({ type: "close" });
  });
}

/** Closes expired reviews in all repositories, and unregisters those of deleted ones. Returns their ids. */
export async function closeStaleReviews(): Promise<string[]> {
  const closed: string[] = [];
  for (const { id, folder } of allListings()) {
    const log = new ReviewLog(folder);
    if (!log.exists()) removeListing(id);
    else if (log.review.status() === "expired") await closeReview(log);
    else continue;
    closed.push(id);
  }
  return closed;
}
