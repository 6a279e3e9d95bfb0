// What the adapters of Codex, Gemini CLI and Copilot CLI have in common.
import { compareText } from "../../support/collections.js";
import { hashId } from "../../support/hash.js";
import { parseJson } from "../../support/schema.js";
import type { Agent } from "../agent.js";
import type { Origin, TranscriptItem } from "../events.js";
import { linesFromEnd } from "../rows.js";
import { fieldsOf, textOf, type JsonFields } from "./fields.js";

/** For an agent that is known only through its hooks and the transcript's end: no past session of its is read. */
export const WITHOUT_HISTORY = {
  isGeneratedPrompt: () => false,
  typedText: (prompt) => prompt.trim(),
  pastSessions: () => [],
  sessionFiles: () => [],
  readTranscript: () => [],
  commandEnding: () => null,
} satisfies Partial<Agent>;

/** Null if the payload lacks its session or its folder. */
export function originOf(agent: string, payload: JsonFields): Origin | null {
  const [session, cwd] = [textOf(payload.session_id), textOf(payload.cwd)];
  if (session === null || cwd === null) return null;
  const [model, transcript] = [textOf(payload.model), textOf(payload.transcript_path)];
  return { agent, session, subagent: "", promptId: null, model, cwd, transcript };
}

/** Stands in for a call's id. It is the same in the events before and after the call, and in the transcript. */
export function callHash(input: unknown): string {
  const fields = Object.entries(fieldsOf(input)).sort(([a], [b]) => compareText(a, b));
  return hashId(typeof input === "string" ? input : JSON.stringify(fields));
}

/** The rows whose text matches `wanted`, the newest first. The others, such as most of tools' output, are not parsed. */
export function* rowsFromEnd(transcript: string, wanted: RegExp): Generator<JsonFields> {
  for (const lines of linesFromEnd(transcript))
    for (const line of lines.reverse()) if (wanted.test(line)) yield fieldsOf(parseJson(line));
}

type ItemBase = Pick<TranscriptItem, "timeMs" | "cwd" | "model">;

export function itemBase({ timestamp }: JsonFields, model?: unknown): ItemBase {
  return { timeMs: Date.parse(textOf(timestamp) ?? "") || 0, cwd: null, model: textOf(model) };
}

/** Only its place matters: it is where a turn begins. */
export function promptItem(row: JsonFields): TranscriptItem {
  return { ...itemBase(row), kind: "prompt", id: null, text: "", byPerson: true };
}

/** One message of the model's, backwards: its calls from the last to the first, and then its text. */
export function messageItems(base: ItemBase, message: string | null, text: string, calls: string[]): TranscriptItem[] {
  const callItem = (call: string): TranscriptItem => ({
    ...base,
    kind: "call",
    call,
    tool: "",
    message,
    narration: text,
    path: null,
  });
  return [...calls.map(callItem).reverse(), { ...base, kind: "text", message, text, endsTurn: calls.length === 0 }];
}
