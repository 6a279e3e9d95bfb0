import { randomBytes } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import type { AgentProcess } from "../agents/agent.js";
import { deleteRefsWithPrefix, pinTrees } from "../git/refs.js";
import type { Repo } from "../git/run.js";
import { statePath } from "../state/layout.js";
import { withLock } from "../state/lock.js";
import { CcrError } from "../support/errors.js";
import { makePrivateFolder, remove } from "../support/files.js";
import { pluralize } from "../support/text.js";
import { closeReview } from "./close.js";
import { LIVE_LIMITS } from "./limits.js";
import { loadReviews, type LoadedReview } from "./store/find.js";
import { ReviewLog, reviewLogsIn } from "./store/log.js";
import * as registry from "./store/registry.js";
import { VersionDraft } from "./version/draft.js";
import { readVersion, refPrefix, saveVersion } from "./version/version.js";
import type { Workspace } from "./version/workspace.js";

interface StartOptions {
  /** Null when the user runs the command in a terminal. */
  agentProcess: AgentProcess | null;
  /** If true, a review that could be resumed is closed, and a new one is started. */
  fresh: boolean;
}

interface StartedReview extends LoadedReview {
  files: number;
  /** True when nothing has changed, so that the latest version was reopened. */
  reused: boolean;
}

/** Deletes this repository's long-idle reviews, and unregisters the reviews of deleted repositories. */
function pruneReviews({ project, repo }: Workspace): void {
  for (const { review, folder } of reviewLogsIn(project.stateDir)) {
    // A start that was killed leaves a folder with no log.
    const activeAt = review.activeAt || statSync(folder).mtimeMs;
    if (Date.now() - activeAt < LIVE_LIMITS.keptMs) continue;
    deleteRefsWithPrefix(repo, refPrefix(review.id));
    remove(folder);
  }
  for (const { id, folder } of registry.allListings()) if (!existsSync(folder)) registry.removeListing(id);
}

/** An agent resumes its own review of this work tree, else one started in a terminal. A terminal resumes any. */
function findResumable(root: string, agentProcess: AgentProcess | null): LoadedReview | undefined {
  const here = registry.allListings().filter((listing) => listing.root === root);
  const reviews = loadReviews(here).filter(({ log }) => log.review.status() !== "closed");
  if (!agentProcess) return reviews[0];
  const own = reviews.find(({ listing }) => registry.belongsTo(listing, agentProcess));
  return own ?? reviews.find(({ listing }) => !registry.hasAgent(listing));
}

function createReview({ project: { root, stateDir } }: Workspace): LoadedReview {
  for (;;) {
    const id = randomBytes(3).toString("hex");
    const folder = statePath(stateDir, "live/*/", id);
    if (registry.findListing(id) || existsSync(folder)) continue;
    makePrivateFolder(folder);
    return { listing: { id, root, folder, pid: null, sessions: [] }, log: new ReviewLog(folder) };
  }
}

/** Saves `draft` as a new version, unless it equals the latest one. Returns the version's number. */
async function saveVersionIfChanged(draft: VersionDraft, log: ReviewLog, repo: Repo): Promise<number> {
  const { id, version: latest } = log.review;
  const previous = latest > 0 ? readVersion(log.folder, latest) : null;
  pinTrees(repo, `${refPrefix(id)}work`, { head: draft.tree });
  if (previous && draft.isSameAs(previous)) return latest;
  if (latest >= LIVE_LIMITS.versions) {
    throw new CcrError("TOO_LARGE", `Review ${id} has ${latest} versions, the most. Run ccr live start --new.`);
  }
  const version = await draft.toVersion(previous);
  const trees = version.sections.flatMap(({ base, head }, index): [string, string][] => [
    [`base-${index}`, base],
    [`head-${index}`, head],
  ]);
  pinTrees(repo, `${refPrefix(id)}${version.number}`, Object.fromEntries(trees));
  saveVersion(log.folder, version);
  return version.number;
}

/** Opens a review of the current work, or adds its next version. Returns null if nothing has changed. */
export function startReview(workspace: Workspace, options: StartOptions): Promise<StartedReview | null> {
  const { project } = workspace;
  const { agentProcess, fresh } = options;
  return withLock(statePath(project.stateDir, "live/lock"), async () => {
    pruneReviews(workspace);
    const draft = await VersionDraft.of(workspace);
    const earlier = findResumable(project.root, agentProcess);
    if (earlier && fresh) await closeReview(earlier.log);
    if (draft.fileCount === 0) {
      const isLeftOpen = earlier?.log.review.status() === "open";
      if (isLeftOpen) project.warn(`Review ${earlier.listing.id} is still open. Submit it, or run ccr live close.`);
      return null;
    }
    const found = earlier && !fresh ? earlier : createReview(workspace);
    const version = await saveVersionIfChanged(draft, found.log, workspace.repo);
    const listing = agentProcess ? registry.withAgent(found.listing, agentProcess) : found.listing;
    return found.log.update((review) => {
      const reused = version === review.version;
      const unsubmitted = reused || review.ended ? 0 : review.threadsOf(review.version).length;
      if (unsubmitted > 0)
        project.warn(`Version ${review.version} keeps ${pluralize(unsubmitted, "thread")}, never submitted.`);
      registry.saveListing(listing);
      const { tree, frozenAt } = draft;
      found.log.append({ type: "start", version, tree, frozenAt, session: agentProcess?.session ?? null });
      return { listing, log: found.log, files: draft.fileCount, reused };
    });
  });
}
