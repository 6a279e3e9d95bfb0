import { currentAgentProcess } from "../../../lib/agents/current.js";
import { urlOf } from "../../../lib/live/server/address.js";
import { startServer } from "../../../lib/live/server/server.js";
import { findReview } from "../../../lib/live/store/find.js";
import { workspaceAt } from "../../../lib/live/version/workspace.js";
import { appendLog } from "../../../lib/state/log.js";
import { messageOf } from "../../../lib/support/errors.js";
import type { Context } from "../../context.js";

export async function serve({ review }: { review?: string }, context: Context): Promise<void> {
  const found = findReview(review, currentAgentProcess(), context.cwd);
  const workspace = workspaceAt(found.listing.root, context.warn);
  // A background server has no stderr, so errors also go to the log that `ccr doctor` reads.
  const onError = (error: unknown): void => {
    const message = `The live review's server: ${messageOf(error)}`;
    if (!context.warnings.includes(message)) appendLog(workspace.project.stateDir, message);
    context.warn(message);
  };
  const address = await startServer(found, workspace, onError);
  const url = urlOf(address);
  await context.print({ review: found.listing.id, url, pid: address.pid }, () => [url]);
}
