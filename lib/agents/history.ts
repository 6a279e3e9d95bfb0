import { basename } from "node:path";
import { LIMITS } from "../support/limits.js";
import type { AgentEvent, Origin, PastSession, TranscriptItem } from "./events.js";
import { agentNamed } from "./index.js";

interface PastEvents {
  events: { event: AgentEvent; timeMs: number }[];
  /** Rows that were damaged, and edits whose content the transcript leaves out. */
  unreadable: number;
}

/** The event that a hook would have sent for an item. A shell command has only its start. */
function eventOf(item: TranscriptItem, origin: Origin): AgentEvent | "unreadable" | null {
  if (item.kind === "prompt" && !origin.subagent)
    return { ...origin, kind: "prompt", text: item.text, byPerson: item.byPerson };
  if (item.kind === "text" && item.endsTurn) return { ...origin, kind: "stop", message: item.text };
  if (item.kind === "command")
    return { ...origin, kind: "shell-start", call: item.call, command: item.text, description: null };
  if (item.kind !== "edit" || item.failed) return null;
  const edit = item.readEdit();
  if (!edit || ("hunks" in edit && edit.hunks.length === 0)) return "unreadable";
  return { ...origin, kind: "edit", call: item.call, tool: item.tool, edit };
}

/** All that a past session's agent and subagents did, in order. */
export function readPastSession({ agent, id, files }: PastSession, root: string): PastEvents {
  const past: PastEvents = { events: [], unreadable: 0 };
  for (const [index, transcript] of files.entries()) {
    const subagent = index === 0 ? "" : basename(transcript, ".jsonl");
    let origin: Origin = { agent, session: id, subagent, promptId: null, model: null, cwd: root, transcript };
    for (const { items, fault } of agentNamed(agent).readTranscript(transcript, { lineBytes: LIMITS.eventBytes })) {
      if (fault) past.unreadable++;
      for (const item of items) {
        origin = { ...origin, cwd: item.cwd ?? origin.cwd, model: item.model ?? origin.model };
        const event = eventOf(item, origin);
        if (event === "unreadable") past.unreadable++;
        else if (event) past.events.push({ event, timeMs: item.timeMs });
      }
    }
  }
  past.events.sort((a, b) => a.timeMs - b.timeMs);
  return past;
}
