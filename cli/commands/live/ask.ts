import { parseAsk } from "../../../lib/live/agent/ask.js";
import type { Context } from "../../context.js";
import { sendMessage, textOrStdin } from "./reply.js";

export async function ask({ thread, card }: { thread: string; card: string }, context: Context): Promise<void> {
  await sendMessage(thread, parseAsk(await textOrStdin(card)), context);
}
