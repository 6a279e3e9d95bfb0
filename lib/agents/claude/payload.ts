import { isRecord } from "../../support/schema.js";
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

const textOf = (value: unknown): string | null => (typeof value === "string" ? value : null);

/** A field that a later client drops or reshapes costs that field, not the event. */
interface Payload {
  [field: string]: unknown;
  hook_event_name: string;
  session_id: string;
  cwd: string;
}

/** By hand, since a commit waits for every event of a turn, and a schema makes an error for each absent field. */
function isPayload(json: unknown): json is Payload {
  return isRecord(json) && [json.hook_event_name, json.session_id, json.cwd].every((field) => textOf(field) !== null);
}

function originOf(payload: Payload): Origin {
  const agent = textOf(payload.agent_id) ?? "";
  const path = textOf(payload.transcript_path);
  // A sub-agent's payloads name its parent's transcript. Its own is in a folder beside that.
  const transcript = path && agent ? path.replace(/\.jsonl$/, () => `/subagents/agent-${agent}.jsonl`) : path;
  const { session_id: session, cwd } = payload;
  return { session, agent, prompt: textOf(payload.prompt_id), model: textOf(payload.model), cwd, transcript };
}

function toolEvent(payload: Payload, origin: Origin): AgentEvent | null {
  const name = payload.hook_event_name;
  const tool = textOf(payload.tool_name);
  const call = textOf(payload.tool_use_id);
  if (!tool || !call) return null;
  const input = isRecord(payload.tool_input) ? payload.tool_input : {};
  const response = isRecord(payload.tool_response) ? payload.tool_response : {};
  if (tool !== "Bash") {
    const edit = name === "PostToolUse" ? editOf(tool, input, response) : null;
    return edit && { ...origin, kind: "edit", call, tool, edit };
  }
  const shell = { ...origin, call, command: textOf(input.command) ?? "", description: textOf(input.description) };
  if (name === "PreToolUse") return { ...shell, kind: "shell-start" };
  const durationMs = typeof payload.duration_ms === "number" ? payload.duration_ms : null;
  return { ...shell, kind: "shell-end", durationMs, patched: patchedFilesOf(response) };
}

/** The client passes these off as prompts. */
export function isTaskNotification(prompt: string): boolean {
  return prompt.trimStart().startsWith("<task-notification>");
}

/** Null for a payload that ccr cannot use. */
export function parsePayload(payload: unknown): AgentEvent | null {
  if (!isPayload(payload)) return null;
  const origin = originOf(payload);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { ...origin, kind: "session-start", fresh: payload.source === "startup" || payload.source === "clear" };
    case "SessionEnd":
      return { ...origin, kind: "session-end" };
    case "UserPromptSubmit":
      return { ...origin, kind: "prompt", byPerson: !isTaskNotification(textOf(payload.prompt) ?? "") };
    case "PreToolUse":
    case "PostToolUse":
    case "PostToolUseFailure":
      return toolEvent(payload, origin);
    case "Stop":
    case "SubagentStop":
      return { ...origin, kind: "stop", message: textOf(payload.last_assistant_message) ?? "" };
    default:
      return null;
  }
}
