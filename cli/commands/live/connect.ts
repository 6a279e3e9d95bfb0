import { constants, setPriority } from "node:os";
import { findById } from "../../../lib/live/store/find.js";
import { connectVersions } from "../../../lib/live/version/connect.js";
import { workspaceAt } from "../../../lib/live/version/workspace.js";
import { messageOf } from "../../../lib/support/errors.js";
import { appendLog } from "../../../lib/state/log.js";

/** `ccr live connect REVIEW`, a job of the review's server. */
export async function connect(review: string): Promise<void> {
  const { listing, log } = findById(review);
  // `start` has already said what is wrong with the settings.
  const workspace = workspaceAt(listing.root, () => {});
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // Its priority is lower already.
  }
  try {
    await connectVersions(log, workspace);
  } catch (error) {
    if (log.exists()) appendLog(workspace.project.stateDir, `A live review has no connections: ${messageOf(error)}`);
  }
}
