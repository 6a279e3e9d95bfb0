import * as z from "zod/mini";
import { editOf, patchedFilesOf, type FileEdit, type PatchedFile } from "./tool-edits.js";

/** Who did something, and in which conversation. `agent` is "" for the main agent. */
export interface Origin {
  session: string;
  agent: string;
  prompt: string | null;
  model: string | null;
  cwd: string;
  /** The file with this agent's messages. */
  transcript: string | null;
}

export interface ShellCall {
  call: string;
  command: string;
  description: string | null;
}

/** What ccr takes from one hook payload. */
export type AgentEvent = Origin &
  (
    | { kind: "session-start"; fresh: boolean }
    | { kind: "session-end" }
    | { kind: "prompt"; byPerson: boolean }
    | { kind: "edit"; call: string; tool: string; edit: FileEdit }
    | ({ kind: "shell-start" } & ShellCall)
    | ({ kind: "shell-end"; durationMs: number | null; patched: PatchedFile[] | null } & ShellCall)
    | { kind: "stop"; message: string }
  );

/** A field that a later client drops or reshapes costs that field, not the event. */
const text = z.catch(z.nullable(z.string()), null);

const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string(),
  transcript_path: text,
  prompt_id: text,
  agent_id: text,
  model: text,
  prompt: text,
  source: text,
  last_assistant_message: text,
  tool_name: text,
  tool_use_id: text,
  tool_input: z.catch(z.record(z.string(), z.unknown()), {}),
  tool_response: z.catch(z.record(z.string(), z.unknown()), {}),
  duration_ms: z.catch(z.nullable(z.number()), null),
});
type Payload = z.output<typeof Payload>;

function originOf({ session_id, agent_id, prompt_id, model, cwd, transcript_path }: Payload): Origin {
  // A sub-agent's payloads name its parent's transcript. Its own is in a folder beside that.
  const own = (path: string): string => path.replace(/\.jsonl$/, () => `/subagents/agent-${agent_id}.jsonl`);
  const transcript = transcript_path && agent_id ? own(transcript_path) : transcript_path;
  return { session: session_id, agent: agent_id ?? "", prompt: prompt_id, model, cwd, transcript };
}

function toolEvent(payload: Payload, origin: Origin): AgentEvent | null {
  const { hook_event_name: name, tool_name: tool, tool_use_id: call, tool_input: input, tool_response } = payload;
  if (!tool || !call) return null;
  if (tool !== "Bash") {
    const edit = name === "PostToolUse" ? editOf(tool, input, tool_response) : null;
    return edit && { ...origin, kind: "edit", call, tool, edit };
  }
  const shell = {
    ...origin,
    call,
    command: text.parse(input.command) ?? "",
    description: text.parse(input.description),
  };
  if (name === "PreToolUse") return { ...shell, kind: "shell-start" };
  return { ...shell, kind: "shell-end", durationMs: payload.duration_ms, patched: patchedFilesOf(tool_response) };
}

/** The client passes these off as prompts. */
export function isTaskNotification(prompt: string): boolean {
  return prompt.trimStart().startsWith("<task-notification>");
}

/** Null for a payload that ccr cannot use. */
export function parsePayload(json: unknown): AgentEvent | null {
  const payload = Payload.safeParse(json).data;
  if (!payload) return null;
  const origin = originOf(payload);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { ...origin, kind: "session-start", fresh: payload.source === "startup" || payload.source === "clear" };
    case "SessionEnd":
      return { ...origin, kind: "session-end" };
    case "UserPromptSubmit":
      return { ...origin, kind: "prompt", byPerson: !isTaskNotification(payload.prompt ?? "") };
    case "PreToolUse":
    case "PostToolUse":
    case "PostToolUseFailure":
      return toolEvent(payload, origin);
    case "Stop":
    case "SubagentStop":
      return { ...origin, kind: "stop", message: payload.last_assistant_message ?? "" };
    default:
      return null;
  }
}
