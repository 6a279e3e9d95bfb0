// What `ccr on`, `ccr off` and `ccr uninstall` do to reviews.
import { deleteRefsWithPrefix } from "../git/refs.js";
import { messageOf, type Warn } from "../support/errors.js";
import { closeReview } from "./close.js";
import { ensureServer, waitForServerExit } from "./server/address.js";
import { loadReviews } from "./store/find.js";
import { isPaused } from "./store/log.js";
import { allListings, type ReviewListing } from "./store/registry.js";
import { refPrefix } from "./version/version.js";
import { workspaceAt } from "./version/workspace.js";

/** Starts the servers of the affected open reviews if ccr is on, or waits for them to exit if it is off. */
export async function startOrStopServers(isAffected: (listing: ReviewListing) => boolean, warn: Warn): Promise<void> {
  for (const { listing, log } of loadReviews(allListings().filter(isAffected))) {
    // A server holds the lock while it shuts down, so this waits for a shutdown in progress.
    const isOpen = await log.locked((review) => review.status() === "open");
    if (isPaused(log.folder)) await waitForServerExit(log.folder);
    else if (isOpen) await ensureServer(listing, warn).catch((error) => warn(messageOf(error)));
  }
}

/** Closes reviews and deletes their refs, since no later `start` will. Returns the ids of those that were open. */
export async function uninstallReviews(isAffected: (listing: ReviewListing) => boolean, warn: Warn): Promise<string[]> {
  const wereOpen: string[] = [];
  for (const { listing, log } of loadReviews()) {
    try {
      if (!isAffected(listing)) continue;
      if (log.review.status() === "open") wereOpen.push(listing.id);
      await closeReview(log);
      await waitForServerExit(log.folder);
      deleteRefsWithPrefix(workspaceAt(listing.root, () => {}).repo, refPrefix(listing.id));
    } catch (error) {
      warn(`Could not put away live review ${listing.id}: ${messageOf(error)}`);
    }
  }
  return wereOpen;
}
