import { readFileSync } from "node:fs";
import { sessionFolder } from "../../../lib/agents/claude/session.js";
import { formatDenial, isInteractive } from "../../../lib/agents/claude/window.js";
import type { AgentProcess } from "../../../lib/agents/agent.js";
import { currentAgentProcess } from "../../../lib/agents/current.js";
import { isOn } from "../../../lib/events/switch.js";
import { locate } from "../../../lib/git/locate.js";
import { followWindow } from "../../../lib/live/agent/follow.js";
import { listen, type News } from "../../../lib/live/agent/listen.js";
import { denial, newsLines } from "../../../lib/live/agent/wording.js";
import { ensureServer, runningServer, urlOf } from "../../../lib/live/server/address.js";
import { reviewsOf } from "../../../lib/live/store/find.js";
import { updateFlag } from "../../../lib/live/store/registry.js";
import { causeOf, type Warn } from "../../../lib/support/errors.js";
import { isRunning } from "../../../lib/state/lock.js";
import { appendLog } from "../../../lib/state/log.js";
import { parseJson } from "../../../lib/support/schema.js";
import { fieldOf } from "../../hooks/live.js";

/** hooks/guard.sh turns this status into the one that wakes the agent. */
const HAS_NEWS = 3;

function print(text: string): Promise<void> {
  return new Promise((resolve, reject) =>
    process.stdout.write(`${text}\n`, (error) => (error ? reject(error) : resolve())),
  );
}

/** With the server down the user cannot submit, so the edit goes ahead. */
async function guard(window: AgentProcess): Promise<void> {
  for (const { log } of reviewsOf(window)) {
    const status = log.review.status();
    if (status === "expired") await log.locked(updateFlag);
    const address = status === "open" && (await runningServer(log.folder));
    if (address) return print(formatDenial(denial(log.review.id, urlOf(address))));
  }
}

/** A window may have a review in each of several repositories. The first with news ends the wait for all. */
async function listenFor(window: AgentProcess, payload: unknown, stateDir: string, warn: Warn): Promise<number> {
  const event = fieldOf(payload, "hook_event_name");
  // The turn might wait for this hook. The one at the turn's end listens instead.
  if (event !== "Stop" && !isInteractive()) return 0;
  const reviews = event === "SessionStart" ? await followWindow(window, fieldOf(payload, "source")) : reviewsOf(window);
  let hasNews = false;
  const deliver = (news: News): Promise<void> => {
    hasNews = true;
    return print(newsLines(news).join("\n"));
  };
  const isWanted = (): boolean => !hasNews && isOn(stateDir) && (window.pid === null || isRunning(window.pid));
  const active = reviews.filter(({ log: { review } }) => review.ended === null || review.unheard.submit);
  const listeners = active.map(async (found) => {
    if (found.log.review.status() === "open") await ensureServer(found.listing, warn);
    await listen(found, { deliver, isWanted, session: window.session, warn });
  });
  for (const result of await Promise.allSettled(listeners)) {
    if (result.status === "rejected") warn(`It stopped listening for review comments: ${causeOf(result.reason)}`);
  }
  return hasNews ? HAS_NEWS : 0;
}

/** `ccr live hook NAME`, for hooks/guard.sh. Returns the exit status. A fault never denies an edit or wakes the agent. */
export async function hook(name: "guard" | "listen"): Promise<number> {
  const { stateDir } = locate(sessionFolder());
  const warn: Warn = (message) => appendLog(stateDir, message);
  try {
    const payload = parseJson(readFileSync(0, "utf8"));
    const window = currentAgentProcess(fieldOf(payload, "session_id"));
    if (window && name === "listen") return await listenFor(window, payload, stateDir, warn);
    if (window) await guard(window);
  } catch (error) {
    const fault = `Its ${name} hook failed: ${causeOf(error)}`;
    warn(fault);
    await print(JSON.stringify({ systemMessage: `ccr: ${fault}` }));
  }
  return 0;
}
