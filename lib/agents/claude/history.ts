import { basename } from "node:path";
import * as z from "zod/mini";
import { LIMITS } from "../../support/limits.js";
import { isRecord } from "../../support/schema.js";
import { BLOCK_FIELDS, text } from "./block.js";
import type { PastSession } from "./past-sessions.js";
import { isTaskNotification, type AgentEvent, type Origin } from "./payload.js";
import { readRows } from "./rows.js";
import { editOf } from "./tool-edits.js";

const Block = z.object({ ...BLOCK_FIELDS, input: z.optional(z.unknown()) });
const Row = z.object({
  type: z.enum(["user", "assistant"]),
  timestamp: z.string(),
  cwd: text,
  isMeta: z.optional(z.unknown()),
  toolUseResult: z.optional(z.unknown()),
  message: z.object({ model: text, stop_reason: text, content: z.union([z.string(), z.array(Block)]) }),
});

export interface PastEvents {
  events: { event: AgentEvent; timeMs: number }[];
  /** Rows that were damaged, and edits whose content the transcript leaves out. */
  unreadable: number;
}

/** Reads one agent's transcript as the events that hooks would have sent. A shell command has only its start. */
function readAgent(origin: Origin, path: string, past: PastEvents): void {
  const calls = new Map<string | undefined, { tool: string; input: object }>();
  for (const { json, fault } of readRows(path, { lineBytes: LIMITS.eventBytes })) {
    if (fault) past.unreadable++;
    const row = Row.safeParse(json).data;
    if (!row || row.isMeta) continue;
    origin = { ...origin, cwd: row.cwd ?? origin.cwd, model: row.message.model ?? origin.model };
    const add = (event: AgentEvent): unknown => past.events.push({ event, timeMs: Date.parse(row.timestamp) || 0 });
    const { content } = row.message;
    const blocks: z.output<typeof Block>[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    for (const block of blocks) {
      const { id: call, name: tool, input, tool_use_id, is_error, text: said = "" } = block;
      if (block.type === "text" && row.type === "user") {
        if (!origin.agent) add({ ...origin, kind: "prompt", byPerson: !isTaskNotification(said) });
      } else if (block.type === "text") {
        if (row.message.stop_reason === "end_turn") add({ ...origin, kind: "stop", message: said });
      } else if (call && tool === "Bash" && isRecord(input)) {
        add({ ...origin, kind: "shell-start", call, command: text.parse(input.command) ?? "", description: null });
      } else if (call && tool && /^(Edit|Write|NotebookEdit)$/.test(tool) && isRecord(input))
        calls.set(call, { tool, input });
      const asked = calls.get(tool_use_id);
      if (!asked || !tool_use_id || is_error === true) continue;
      calls.delete(tool_use_id);
      const edit = editOf(asked.tool, asked.input, isRecord(row.toolUseResult) ? row.toolUseResult : {});
      if (edit && !("hunks" in edit && edit.hunks.length === 0))
        add({ ...origin, kind: "edit", call: tool_use_id, tool: asked.tool, edit });
      else past.unreadable++;
    }
  }
}

/** All that a past session's agents did, in order. */
export function readPastSession({ id, files }: PastSession, root: string): PastEvents {
  const past: PastEvents = { events: [], unreadable: 0 };
  for (const [index, transcript] of files.entries()) {
    const agent = index === 0 ? "" : basename(transcript, ".jsonl");
    readAgent({ session: id, agent, prompt: null, model: null, cwd: root, transcript }, transcript, past);
  }
  past.events.sort((a, b) => a.timeMs - b.timeMs);
  return past;
}
