import { isInAgentSandbox } from "../../../lib/agents/sandbox.js";
import { addReply, validateText } from "../../../lib/live/agent/reply.js";
import { LIVE_LIMITS } from "../../../lib/live/limits.js";
import type { MessageBody } from "../../../lib/live/store/events.js";
import { findByThread, normalizeId } from "../../../lib/live/store/find.js";
import { CcrError } from "../../../lib/support/errors.js";
import { readStdin } from "../../../lib/support/stdin.js";
import type { Context } from "../../context.js";

interface ReplyOptions {
  thread: string;
  text: string;
  kind: "clarification" | "question" | "declined";
}

/** Returns the argument, or reads stdin if the argument is `-`. */
export async function textOrStdin(argument: string): Promise<string> {
  // The parser lets unknown options through, since a text may begin with a dash.
  if (/^--?[a-z][\w=-]*$/i.test(argument))
    throw new CcrError("USAGE", `Unknown option ${argument}. Add --help to see the usage.`);
  return argument === "-" ? readStdin(LIVE_LIMITS.bodyBytes, "Shorten it.") : argument;
}

/** Logs the message first, so that the page has it sooner and a server failure cannot lose it. */
export async function sendMessage(
  thread: string,
  body: MessageBody & { by: "agent" },
  context: Context,
): Promise<void> {
  const { listing, log } = findByThread(thread);
  const message = await addReply(log, thread, body);
  // A server would end with the sandbox. The listener, which runs outside it, starts one if need be.
  if (!isInAgentSandbox()) {
    const { ensureServer } = await import("../../../lib/live/server/address.js");
    await ensureServer(listing, context.warn).catch((error: Error) => context.warn(error.message));
  }
  await context.print({ thread: normalizeId(thread), message }, () => ["ok"]);
}

export async function reply({ thread, text, kind }: ReplyOptions, context: Context): Promise<void> {
  await sendMessage(thread, { by: "agent", kind, text: validateText(await textOrStdin(text), "reply") }, context);
}
