import { constants, setPriority } from "node:os";
import { findById } from "../../../lib/live/store/find.js";
import { addMissingConnections } from "../../../lib/live/version/connections.js";
import { workspaceAt } from "../../../lib/live/version/workspace.js";
import { appendLog } from "../../../lib/state/log.js";
import { messageOf } from "../../../lib/support/errors.js";

/** `ccr live connect REVIEW`: the background job that finds the connections of a review's versions. */
export async function connect(review: string): Promise<void> {
  const { listing, log } = findById(review);
  // `ccr live start` has already printed any warnings about the settings.
  const workspace = workspaceAt(listing.root, () => {});
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // The process already has a lower priority.
  }
  try {
    await addMissingConnections(log, workspace);
  } catch (error) {
    if (log.exists()) appendLog(workspace.project.stateDir, `A live review has no connections: ${messageOf(error)}`);
  }
}
