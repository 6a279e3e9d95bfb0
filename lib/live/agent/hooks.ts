// What the guard and the listener of hooks/guard.sh do.
import type { AgentProcess, HookInput } from "../../agents/agent.js";
import { currentRuntime } from "../../agents/current.js";
import { isRunning } from "../../state/lock.js";
import { isOn } from "../../state/switches.js";
import { describeFileError, type Warn } from "../../support/errors.js";
import { ensureServer, runningServer, urlOf } from "../server/address.js";
import { reviewsOwnedBy, type LoadedReview } from "../store/find.js";
import { updateHookFlag } from "../store/registry.js";
import { listen, type ReviewUpdate } from "./listen.js";
import { editDeniedMessage, updateLines } from "./messages.js";
import { attachReviews } from "./ownership.js";

/** Why the agent may not edit now, or null. With the server down the user cannot submit, so the edit goes ahead. */
export async function editDenial(agentProcess: AgentProcess): Promise<string | null> {
  for (const { log } of reviewsOwnedBy(agentProcess)) {
    const status = log.review.status();
    if (status === "expired") await log.locked(updateHookFlag);
    const address = status === "open" && (await runningServer(log.folder));
    if (address) return editDeniedMessage(log.review.id, urlOf(address));
  }
  return null;
}

/** This waits for the turn's end, since an open review would deny the edits that follow a first commit. */
async function openNextVersion(found: LoadedReview, agentProcess: AgentProcess, warn: Warn): Promise<void> {
  const { log } = found;
  if (log.review.ended !== "submitted" || log.review.undelivered.submit) return;
  if (!log.review.awaitsFixes()) return log.locked(updateHookFlag);
  const { startAfterCommit } = await import("../start.js");
  await startAfterCommit(found, agentProcess, warn).catch((error) =>
    warn(`The live review's next version did not open: ${describeFileError(error)}`),
  );
}

/** Waits on all the reviews of an agent process, until one has news to print. Returns whether one had. */
export async function listenForNews(
  agentProcess: AgentProcess,
  input: HookInput,
  { stateDir, print, warn }: { stateDir: string; print: (text: string) => Promise<void>; warn: Warn },
): Promise<boolean> {
  // The turn might wait for this hook. The one at the turn's end listens instead.
  if (!input.isTurnEnd && !currentRuntime().runsHooksInBackground()) return false;
  const reviews = input.isSessionStart
    ? await attachReviews(agentProcess, input.startCause)
    : reviewsOwnedBy(agentProcess);
  if (input.isTurnEnd) for (const found of reviews) await openNextVersion(found, agentProcess, warn);
  let hasNews = false;
  const deliver = (news: ReviewUpdate): Promise<void> => {
    hasNews = true;
    return print(updateLines(news).join("\n"));
  };
  const isWanted = (): boolean =>
    !hasNews && isOn(stateDir) && (agentProcess.pid === null || isRunning(agentProcess.pid));
  const active = reviews.filter(({ log: { review } }) => review.ended === null || review.undelivered.submit);
  const listeners = active.map(async (found) => {
    if (found.log.review.status() === "open") await ensureServer(found.listing, warn);
    await listen(found, { deliver, isWanted, session: agentProcess.session, warn });
  });
  for (const result of await Promise.allSettled(listeners)) {
    if (result.status === "rejected")
      warn(`It stopped listening for review comments: ${describeFileError(result.reason)}`);
  }
  return hasNews;
}
