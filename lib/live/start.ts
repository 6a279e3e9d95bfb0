import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AgentProcess } from "../agents/agent.js";
import { keepTrees } from "../git/refs.js";
import { CcrError } from "../support/errors.js";
import { makePrivateFolder } from "../support/files.js";
import { withLock } from "../state/lock.js";
import { pluralize } from "../support/text.js";
import { closeReview } from "./close.js";
import { LIVE_LIMITS } from "./limits.js";
import { pruneReviews } from "./prune.js";
import { openAll, type Found } from "./store/find.js";
import { ReviewLog, reviewsFolder } from "./store/log.js";
import {
  allListings,
  belongsTo,
  findListing,
  hasWindow,
  saveListing,
  updateFlag,
  withWindow,
} from "./store/registry.js";
import { Draft } from "./version/draft.js";
import { readVersion, refPrefix, saveVersion } from "./version/version.js";
import type { Workspace } from "./version/workspace.js";

export interface StartOptions {
  /** Null in a terminal. */
  window: AgentProcess | null;
  /** Close the review that would have been resumed. */
  fresh: boolean;
  /** The list that the project's `warn` adds to. */
  warnings: readonly string[];
}

export interface Started extends Found {
  files: number;
  /** Nothing has changed, so the latest version is open again. */
  reused: boolean;
}

/** A window resumes its own review of this work tree, or takes over one from a terminal. A terminal resumes any. */
function resumable(root: string, window: AgentProcess | null): Found | undefined {
  const here = allListings().filter((listing) => listing.root === root);
  const reviews = openAll(here).filter(({ log }) => log.review.status() !== "closed");
  if (!window) return reviews[0];
  return (
    reviews.find(({ listing }) => belongsTo(listing, window)) ?? reviews.find(({ listing }) => !hasWindow(listing))
  );
}

function create({ project: { root, stateDir } }: Workspace): Found {
  for (;;) {
    const id = randomBytes(3).toString("hex");
    const folder = join(reviewsFolder(stateDir), id);
    if (findListing(id) || existsSync(folder)) continue;
    makePrivateFolder(folder);
    return { listing: { id, root, folder, pid: null, sessions: [] }, log: new ReviewLog(folder) };
  }
}

/** Returns the number of the version that shows `draft`. */
async function versionFor(draft: Draft, { log }: Found, { repo }: Workspace, options: StartOptions): Promise<number> {
  const { id, version: latest } = log.review;
  const previous = latest > 0 ? readVersion(log.folder, latest) : null;
  keepTrees(repo, `${refPrefix(id)}work`, { head: draft.tree });
  if (previous && draft.isSameAs(previous)) return latest;
  if (latest >= LIVE_LIMITS.versions) {
    throw new CcrError("TOO_LARGE", `Review ${id} has ${latest} versions, the most. Run ccr live start --new.`);
  }
  const version = await draft.toVersion(previous, options.warnings);
  const trees = version.sections.flatMap(({ base, head }, index): [string, string][] => [
    [`base-${index}`, base],
    [`head-${index}`, head],
  ]);
  keepTrees(repo, `${refPrefix(id)}${version.number}`, Object.fromEntries(trees));
  saveVersion(log.folder, version);
  return version.number;
}

/** Opens a review of the work as it is now, or its next version. Null when there is nothing to review. */
export function startReview(workspace: Workspace, options: StartOptions): Promise<Started | null> {
  const { project } = workspace;
  const { window, fresh } = options;
  return withLock(join(reviewsFolder(project.stateDir), "lock"), async () => {
    pruneReviews(workspace);
    const draft = await Draft.of(workspace);
    const earlier = resumable(project.root, window);
    if (earlier && fresh) await closeReview(earlier.log);
    if (draft.fileCount === 0) {
      const isLeftOpen = earlier?.log.review.status() === "open";
      if (isLeftOpen) project.warn(`Review ${earlier.listing.id} is still open. Submit it, or run ccr live close.`);
      return null;
    }
    const found = earlier && !fresh ? earlier : create(workspace);
    const version = await versionFor(draft, found, workspace, options);
    const listing = window ? withWindow(found.listing, window) : found.listing;
    return found.log.locked((review) => {
      const reused = version === review.version;
      const left = reused || review.ended ? 0 : review.threadsOf(review.version).length;
      if (left > 0) project.warn(`Version ${review.version} keeps ${pluralize(left, "thread")}, never submitted.`);
      saveListing(listing);
      const { tree, frozenAt } = draft;
      found.log.append({ type: "start", version, tree, frozenAt, session: window?.session ?? null });
      updateFlag(review);
      return { listing, log: found.log, files: draft.fileCount, reused };
    });
  });
}
