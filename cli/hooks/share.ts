import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { HookReply } from "../../lib/agents/agent.js";
import { isAncestor } from "../../lib/git/commits.js";
import { requireRepo } from "../../lib/git/locate.js";
import { openProject } from "../../lib/git/project.js";
import { endpointOf, listRemoteRefs } from "../../lib/git/remotes.js";
import { hasUnsentNotes, pushNotes } from "../../lib/intent/share/push.js";
import { setShareFailure, sharedRemotes } from "../../lib/intent/share/status.js";
import { sync } from "../../lib/intent/sync.js";
import { isRunning } from "../../lib/state/lock.js";
import { messageOf } from "../../lib/support/errors.js";
import { splitLines } from "../../lib/support/text.js";
import type { HookCall } from "./hook-call.js";

const PUSH_DEADLINE_MS = 30 * 60_000;
const CALL_DEADLINE_MS = 60_000;

/** The job that pre-push leaves behind. Its input is pre-push's: `<local ref> <id> <remote ref> <old id>` for each ref. */
export async function share({ args: [remote = "", pid], place, warn }: HookCall): Promise<HookReply> {
  const updates = splitLines(readFileSync(0, "utf8"))
    .map((line) => line.split(" "))
    .filter(([, id = "0"]) => !/^0+$/.test(id));
  for (
    const deadline = Date.now() + PUSH_DEADLINE_MS;
    Number(pid) > 0 && isRunning(Number(pid)) && Date.now() < deadline;
  )
    await sleep(50);
  const project = openProject(place, warn);
  const repo = requireRepo(project, "sharing");
  if (updates.length === 0 || !sharedRemotes(project).includes(remote)) return {};
  try {
    const endpoint = endpointOf(repo, remote, "push", CALL_DEADLINE_MS);
    const pushedRefs = updates.map(([, , ref = ""]) => ref);
    const tips = listRemoteRefs(repo, endpoint, pushedRefs);
    // After a dry run or a rejection the ref is where it was. After a real push, someone else may have moved it on.
    const arrived = updates.some(([, id = "", ref = "", old]) => {
      const now = tips.get(ref);
      return (
        now !== undefined &&
        now !== old &&
        (now === id || isAncestor(repo, id, `refs/remotes/${remote}/${ref.replace("refs/heads/", "")}`))
      );
    });
    if (!arrived) return {};
    await sync(project);
    await pushNotes(project, repo, endpoint, false);
    setShareFailure(project.stateDir, null);
  } catch (error) {
    setShareFailure(project.stateDir, messageOf(error));
    throw error;
  }
  return {};
}

/** `jj git push` runs no hook, so in a jj repository this job follows each turn of the agent. */
export async function shareAfterJj({ place, warn }: HookCall): Promise<HookReply> {
  const project = openProject(place, warn);
  const repo = requireRepo(project, "sharing");
  try {
    for (const remote of sharedRemotes(project)) {
      const endpoint = endpointOf(repo, remote, "push", CALL_DEADLINE_MS);
      if (hasUnsentNotes(project, repo, endpoint)) await pushNotes(project, repo, endpoint, false);
    }
  } catch (error) {
    setShareFailure(project.stateDir, messageOf(error));
    throw error;
  }
  return {};
}
