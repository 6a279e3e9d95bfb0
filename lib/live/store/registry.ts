// The user's list of reviews, across repositories. The reviews themselves are kept with their repository.
import { join } from "node:path";
import type { AgentProcess } from "../../agents/agent.js";
import { listFolder, makePrivateFolder, readText, remove, writeAtomic } from "../../support/files.js";
import { userStateFolder } from "../../state/layout.js";
import { readCacheFile } from "../../state/cache-file.js";
import type { Review } from "./review.js";

export interface Listing {
  id: string;
  /** The work tree under review. */
  root: string;
  /** Holds its log and its versions. */
  folder: string;
  /** The Claude Code process that it belongs to. Null once that has ended, and for a review started in a terminal. */
  pid: number | null;
  /** The sessions that its window has had, the latest last. */
  sessions: string[];
}

export const REVIEW_ID = /^[0-9a-f]{6}$/;
const KEPT_SESSIONS = 20;

const listingFile = (id: string): string => join(userStateFolder(), "live/reviews", `${id}.json`);
/** hooks/guard.sh reads this folder. */
const flagFile = (id: string): string => join(userStateFolder(), "live/active", id);

function write(path: string, text: string): void {
  makePrivateFolder(join(path, ".."));
  if (readText(path) !== text) writeAtomic(path, text, 0o600);
}

export function findListing(id: string): Listing | null {
  const json = REVIEW_ID.test(id) ? readCacheFile(listingFile(id)) : null;
  if (!json) return null;
  const { root, folder, pid, sessions } = json;
  if (typeof root !== "string" || typeof folder !== "string" || !Array.isArray(sessions)) return null;
  return { id, root, folder, pid: typeof pid === "number" ? pid : null, sessions: sessions.map(String) };
}

export function allListings(): Listing[] {
  return listFolder(join(userStateFolder(), "live/reviews")).flatMap(
    (name) => findListing(name.replace(/\.json$/, "")) ?? [],
  );
}

export function saveListing(listing: Listing): void {
  write(listingFile(listing.id), `${JSON.stringify({ v: 1, ...listing })}\n`);
}

export function removeListing(id: string): void {
  remove(flagFile(id));
  remove(listingFile(id));
}

/** False for a review that only a terminal has started. */
export function hasWindow({ pid, sessions }: Listing): boolean {
  return pid !== null || sessions.length > 0;
}

export function belongsTo({ pid, sessions }: Listing, window: AgentProcess): boolean {
  return (pid !== null && pid === window.pid) || (window.session !== null && sessions.includes(window.session));
}

export function withWindow(listing: Listing, { pid, session }: AgentProcess): Listing {
  const sessions = session ? [...listing.sessions.filter((one) => one !== session), session] : listing.sessions;
  return { ...listing, pid, sessions: sessions.slice(-KEPT_SESSIONS) };
}

/**
 * Tells the sh hooks whether a window needs Node: `open` for the guard and the listener, `submitted` for the listener
 * alone. Then come the window's process and sessions. Call it with the log locked, after anything that may change it.
 */
export function updateFlag(review: Review): void {
  const listing = findListing(review.id);
  const status = review.status();
  const needsHook = status === "open" || review.unheard.submit;
  if (!listing || !hasWindow(listing) || !needsHook) remove(flagFile(review.id));
  else write(flagFile(review.id), `${[status, listing.pid ?? "-", ...listing.sessions].join(" ")}\n`);
}
