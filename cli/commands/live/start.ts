import { currentAgentProcess } from "../../../lib/agents/current.js";
import { endsAtWorkTree } from "../../../lib/change/target.js";
import { workElsewhere } from "../../../lib/change/work-elsewhere.js";
import type { Project } from "../../../lib/git/project.js";
import { hasRecord } from "../../../lib/intent/sync.js";
import { AFTER_START, unansweredLines } from "../../../lib/live/agent/messages.js";
import { unansweredByOtherSessions } from "../../../lib/live/agent/ownership.js";
import { ensureServer, requireOn, urlOf } from "../../../lib/live/server/address.js";
import { startReview } from "../../../lib/live/start.js";
import { hasAgent } from "../../../lib/live/store/registry.js";
import { workspaceAt } from "../../../lib/live/version/workspace.js";
import { agentHooksState } from "../../../lib/setup/agent-settings.js";
import { openInBrowser } from "../../../lib/state/jobs.js";
import { escapeControls, pluralize } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";

const NO_AGENT_ATTACHED = "No Claude Code window is attached. For Claude to answer, type /review-live there.";
const NAME_A_TARGET = " For committed work, name a target, as in ccr live start HEAD.";
const NO_HOOKS =
  "ccr is not set up here, so comments do not reach Claude and edits are not denied. Run ccr init, then restart Claude Code.";

/** With `--plugin-dir` no settings file lists the hooks. A record then shows that they are running. */
function lacksHooks(project: Project, isRunByAgent: boolean): boolean {
  return !(isRunByAgent && hasRecord(project)) && agentHooksState(project).state === "absent";
}

export async function start(
  options: { target?: string; new?: boolean; open?: boolean },
  context: Context,
): Promise<void> {
  const { cwd, warn, warnings } = context;
  const workspace = workspaceAt(cwd, warn);
  const agentProcess = currentAgentProcess();
  requireOn(workspace.project.stateDir);
  const hasNoHooks = lacksHooks(workspace.project, agentProcess !== null);
  const started = await startReview(workspace, { agentProcess, target: options.target, fresh: options.new });
  if (!started) {
    const nothing = { review: null, url: null, version: null, files: 0, reused: false, pid: null, warnings };
    const elsewhere = endsAtWorkTree(options.target) ? workElsewhere(workspace.project).map(escapeControls) : [];
    return context.print(nothing, () =>
      elsewhere.length > 0
        ? elsewhere
        : [`There is nothing to review: no file has changed.${options.target === undefined ? NAME_A_TARGET : ""}`],
    );
  }
  const { listing, log, files, reused } = started;
  const address = await ensureServer(listing, warn);
  const [url, { version }] = [urlOf(address), log.review];
  if (hasNoHooks) warn(NO_HOOKS);
  const unanswered = agentProcess ? unansweredLines(unansweredByOtherSessions(log.review, agentProcess)) : [];
  const nextSteps = agentProcess ? [...unanswered, AFTER_START] : hasAgent(listing) ? [] : [NO_AGENT_ATTACHED];
  if (options.open) openInBrowser(url, warn);
  await context.print({ review: listing.id, url, version, files, reused, pid: address.pid, warnings }, () => [
    `Review ${listing.id}, version ${version}${reused ? " (unchanged)" : ""}, ${pluralize(files, "file")}: ${url}`,
    ...(hasNoHooks ? [] : nextSteps),
  ]);
}
