import type { HookReply } from "../../lib/agents/agent.js";
import { openProject } from "../../lib/git/project.js";
import { sync } from "../../lib/intent/sync.js";
import { startAllJobs } from "../../lib/jobs/start.js";
import { ensureAgentHooks } from "../../lib/setup/agent-settings.js";
import { restoreGitHooks } from "../../lib/setup/git-hooks.js";
import { statePath } from "../../lib/state/layout.js";
import { withLock } from "../../lib/state/lock.js";
import type { HookCall } from "./hook-call.js";

/** hooks/repair.sh starts this around the agent's shell commands, when a git hook is gone or a job waits. */
export async function repair({ place, warn }: HookCall): Promise<HookReply> {
  const project = openProject(place, warn);
  const { repo, stateDir } = project;
  try {
    const wereLost = repo && (await withLock(statePath(stateDir, "repair.lock"), () => restoreGitHooks(repo)));
    // The command that overwrote them may have committed too.
    if (wereLost) await sync(project, { leavesJobs: true });
  } finally {
    startAllJobs(project);
  }
  return {};
}

/** hooks/git.sh starts this when the agent's settings have lost ccr's hooks, or a new work tree needs its own. */
export async function restoreSettings({ place, warn }: HookCall): Promise<HookReply> {
  const notice = await withLock(statePath(place.stateDir, "repair.lock"), () => ensureAgentHooks(place, warn));
  return { notice: notice ?? undefined };
}
