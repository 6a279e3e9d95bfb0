import { readFileSync } from "node:fs";
import { currentAgentProcess, currentRuntime } from "../../../lib/agents/current.js";
import { locateProject } from "../../../lib/git/locate.js";
import { isEditCall } from "../../../lib/intent/record/call-effects.js";
import { editDenial, listenForNews } from "../../../lib/live/agent/hooks.js";
import { appendLog } from "../../../lib/state/log.js";
import { describeFileError, type Warn } from "../../../lib/support/errors.js";
import { parseJson } from "../../../lib/support/schema.js";

/** hooks/guard.sh turns this status into the one that wakes the agent. */
const HAS_NEWS = 3;

function print(text: string): Promise<void> {
  return new Promise((resolve, reject) =>
    process.stdout.write(`${text}\n`, (error) => (error ? reject(error) : resolve())),
  );
}

/** `ccr live hook NAME`, for hooks/guard.sh. Returns the exit status. A fault never denies an edit or wakes the agent. */
export async function hook(name: "guard" | "listen"): Promise<number> {
  const runtime = currentRuntime();
  const { root, stateDir } = locateProject(runtime.sessionFolder());
  const warn: Warn = (message) => appendLog(stateDir, message);
  try {
    const payload = parseJson(readFileSync(0, "utf8"));
    const input = runtime.readHookInput(payload);
    const agentProcess = currentAgentProcess(input.session);
    if (agentProcess && name === "listen")
      return (await listenForNews(agentProcess, input, { stateDir, print, warn })) ? HAS_NEWS : 0;
    const deny = agentProcess && isEditCall(payload, root) && (await editDenial(agentProcess));
    if (deny) await print(runtime.formatReply(name, { deny }));
  } catch (error) {
    const fault = `Its ${name} hook failed: ${describeFileError(error)}`;
    warn(fault);
    await print(runtime.formatReply(name, { notice: `ccr: ${fault}` }));
  }
  return 0;
}
