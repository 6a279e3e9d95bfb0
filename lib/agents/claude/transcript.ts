import * as z from "zod/mini";
import { ifPresent, readPart } from "../../support/files.js";
import { parseJson } from "../../support/schema.js";

const FIRST_READ_BYTES = 1 << 20;
const MAX_READ_BYTES = 1 << 26;

/** Each block of a message is a row of its own. Thinking blocks have no `text`, so they are never read. */
const AssistantRow = z.object({
  type: z.literal("assistant"),
  message: z.object({
    id: z.string(),
    content: z.array(z.object({ type: z.string(), id: z.optional(z.string()), text: z.optional(z.string()) })),
  }),
});

function readTail(path: string, bytes: number): { text: string; whole: boolean } {
  const tail = readPart(path, -bytes);
  return { text: tail.bytes.toString(), whole: tail.size <= bytes };
}

function textBeforeCalls(rows: string, whole: boolean): Map<string, string> {
  const found = new Map<string, string>();
  const latestText = new Map<string, string>();
  let cutMessage: string | undefined;
  for (const line of rows.split("\n")) {
    const message = line.includes('"assistant"') ? AssistantRow.safeParse(parseJson(line)).data?.message : undefined;
    if (!message) continue;
    // The first message of a tail may have lost its text.
    if (!whole && (cutMessage ??= message.id) === message.id) continue;
    for (const block of message.content) {
      if (block.type === "text") latestText.set(message.id, block.text ?? "");
      else if (block.type === "tool_use" && block.id) found.set(block.id, latestText.get(message.id) ?? "");
    }
  }
  return found;
}

/**
 * By tool call, the visible text before it in the same message, or "". The transcript lags the hooks, so a call may
 * be missing for now. Reads from the end, and only as far back as it must.
 */
export function readNarration(transcript: string, calls: readonly string[]): Map<string, string> {
  for (let bytes = FIRST_READ_BYTES; ; bytes *= 4) {
    const { text, whole } = ifPresent(() => readTail(transcript, bytes)) ?? { text: "", whole: true };
    const found = textBeforeCalls(text, whole);
    // Calls come in order: once the first is in reach, any that is missing has not been written yet.
    if (whole || bytes >= MAX_READ_BYTES || found.has(calls[0] ?? "")) return found;
  }
}
