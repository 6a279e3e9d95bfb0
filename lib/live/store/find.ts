import type { AgentProcess } from "../../agents/agent.js";
import { CcrError } from "../../support/errors.js";
import { pathBelow, realPath } from "../../support/file-paths.js";
import { truncate } from "../../support/text.js";
import { ReviewLog } from "./log.js";
import {
  allListings,
  belongsTo,
  findListing,
  hasWindow,
  saveListing,
  updateFlag,
  withWindow,
  type Listing,
} from "./registry.js";
import type { Review, Thread } from "./review.js";

export interface Found {
  listing: Listing;
  log: ReviewLog;
}

/** The most recently active first. One whose repository has gone is left out. */
export function openAll(listings: readonly Listing[] = allListings()): Found[] {
  return listings
    .map((listing) => ({ listing, log: new ReviewLog(listing.folder) }))
    .filter(({ log }) => log.review.version > 0)
    .sort((a, b) => b.log.review.activeAt - a.log.review.activeAt);
}

export function reviewsOf(window: AgentProcess): Found[] {
  return openAll(allListings().filter((listing) => belongsTo(listing, window)));
}

/** The id of a review, a thread or a question, as it is stored. */
export function plainId(typed: string): string {
  return typed.trim().toLowerCase();
}

export function findById(id: string): Found {
  const listing = findListing(plainId(id));
  const [found] = openAll(listing ? [listing] : []);
  if (found) return found;
  throw new CcrError("NOT_FOUND", `There is no review "${truncate(id, 40)}". ccr live list shows them.`);
}

/** The review that a command means: the one named, else this window's, else one of this work tree that is no other's. */
export function findReview(id: string | undefined, window: AgentProcess | null, cwd: string): Found {
  if (id !== undefined) return findById(id);
  const here = realPath(cwd);
  const isHere = ({ root }: Listing): boolean => root === here || pathBelow(root, here) !== null;
  const own = window ? reviewsOf(window) : [];
  const isFree = (listing: Listing): boolean => isHere(listing) && !(window && hasWindow(listing));
  const candidates = own.length > 0 ? own : openAll(allListings().filter(isFree));
  const local = candidates.filter(({ listing }) => isHere(listing));
  const pool = local.length > 0 ? local : candidates;
  const open = pool.filter(({ log }) => log.review.status() === "open");
  if (open.length > 1) {
    const ids = open.map(({ listing }) => listing.id).join(", ");
    throw new CcrError("USAGE", `Several reviews are open (${ids}). Name one.`);
  }
  const found = open[0] ?? pool[0];
  if (found) return found;
  const subject = window ? "This Claude Code window" : "This folder";
  throw new CcrError("NOT_FOUND", `${subject} has no review. ccr live start begins one, and ccr live list shows all.`);
}

/** A thread's id, and a question's, begins with its review's. */
export function findByThread(id: string): Found {
  const review = /^([0-9a-f]{6})-\d+(\.\d+)?$/.exec(plainId(id))?.[1];
  if (review) return findById(review);
  throw new CcrError(
    "USAGE",
    `"${truncate(id, 40)}" is not a thread. Its id looks like 3fa9c1-2, and comes with the comment.`,
  );
}

export function threadIn(review: Review, id: string): Thread {
  const thread = review.threads.get(plainId(id));
  if (thread) return thread;
  throw new CcrError("NOT_FOUND", `Review ${review.id} has no thread "${truncate(id, 40)}".`);
}

/** Gives a review to a window, or with a null `pid` notes that its process has ended. */
export function moveToWindow({ listing, log }: Found, window: AgentProcess): Promise<void> {
  return log.locked((review) => {
    Object.assign(listing, withWindow(findListing(listing.id) ?? listing, window));
    saveListing(listing);
    updateFlag(review);
  });
}
