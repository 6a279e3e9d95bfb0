import * as z from "zod/mini";
import { isRecord } from "../../support/schema.js";
import { BLOCK_FIELDS, text } from "./block.js";

/** A step of a conversation that bears on what the person wanted. */
export type Step = { timeMs: number; cwd: string | null } & (
  | { kind: "prompt"; id: string | null; text: string }
  | { kind: "rejection"; id: string; text: string; path: string | null }
  | { kind: "edit"; path: string }
  | { kind: "command"; text: string }
  | { kind: "skill"; name: string }
);

const Block = z.object({
  ...BLOCK_FIELDS,
  content: text,
  input: z.catch(z.optional(z.object({ file_path: text, notebook_path: text, command: text, skill: text })), undefined),
});
type Block = z.output<typeof Block>;
const Content = z.union([z.string(), z.array(Block)]);
const Row = z.object({
  timestamp: z.string(),
  cwd: text,
  promptId: text,
  userFeedback: text,
  permissionDecision: z.catch(z.optional(z.object({ source: text })), undefined),
  holdsPersonsWords: z.optional(z.unknown()),
  message: z.optional(z.object({ content: Content })),
  attachment: z.optional(z.object({ prompt: Content, commandMode: z.literal("prompt") })),
});
type Row = z.output<typeof Row>;

/** Older clients have no `userFeedback`, and only quote it to the model. */
const QUOTED_FEEDBACK = /^The user doesn't want to proceed with this tool use\.[^]{0,300}?the user said:\s*([^]+)/;
const EDITING_TOOLS = /^(Edit|MultiEdit|Write|NotebookEdit)$/;
const REMEMBERED_CALLS = 200;

function blocksOf(content: z.output<typeof Content> = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** A slash command reads as it was typed. */
function asTyped(said: string): string {
  const name = said.startsWith("<command-") && /<command-name>([^<]*)</.exec(said)?.[1];
  return name ? `${name} ${/<command-args>([^<]*)/.exec(said)?.[1] ?? ""}`.trim() : said;
}

/** What the person typed while refusing a tool call. An editor that asks for the client passes it on bare. */
function feedbackOf(row: Row, { content = "" }: Block): string | undefined {
  const byEditor = row.permissionDecision?.source === "user_reject" && row.holdsPersonsWords === true;
  return row.userFeedback ?? QUOTED_FEEDBACK.exec(content)?.[1] ?? (byEditor ? content : undefined);
}

/** Reads the rows of one agent's transcript, in order. */
export class Conversation {
  private readonly editedBy = new Map<string, string>();
  /** A prompt that is typed during a turn has no id of its own. */
  private promptId: string | null = null;

  stepsOf(json: unknown): Step[] {
    if (!isRecord(json) || json.isMeta || json.isCompactSummary) return [];
    const queued = isRecord(json.attachment) && json.attachment.type === "queued_command";
    const row = json.type === "user" || json.type === "assistant" || queued ? Row.safeParse(json).data : undefined;
    if (!row) return [];
    this.promptId = row.promptId ?? this.promptId;
    const when = { timeMs: Date.parse(row.timestamp) || 0, cwd: row.cwd ?? null };
    const blocks = blocksOf(row.attachment?.prompt ?? row.message?.content);
    if (json.type === "assistant") return blocks.flatMap((block) => this.call(block, when));

    const results = blocks.filter(({ type }) => type === "tool_result");
    if (results.length > 0) return results.flatMap((block) => this.result(row, block, when));
    // A sub-agent's prompts are the main agent's words.
    if (json.isSidechain) return [];
    const typed = blocks.flatMap((block) => block.text ?? []).filter((part) => !/^<(ide_|system-reminder)/.test(part));
    return [{ ...when, kind: "prompt", id: this.promptId, text: asTyped(typed.join("\n")) }];
  }

  private call({ id, name = "", input = {} }: Block, when: Pick<Step, "timeMs" | "cwd">): Step[] {
    const path = input.file_path ?? input.notebook_path;
    if (id && path && EDITING_TOOLS.test(name)) {
      if (this.editedBy.size >= REMEMBERED_CALLS) this.editedBy.clear();
      this.editedBy.set(id, path);
    }
    if (name === "Bash" && input.command) return [{ ...when, kind: "command", text: input.command }];
    return name === "Skill" && input.skill ? [{ ...when, kind: "skill", name: input.skill }] : [];
  }

  private result(row: Row, block: Block, when: Pick<Step, "timeMs" | "cwd">): Step[] {
    const { tool_use_id: id = "" } = block;
    const path = this.editedBy.get(id) ?? null;
    this.editedBy.delete(id);
    const feedback = block.is_error === true && feedbackOf(row, block);
    if (feedback) return [{ ...when, kind: "rejection", id, text: feedback, path }];
    // An edit that was refused without a word is still what the next prompt is about.
    return path ? [{ ...when, kind: "edit", path }] : [];
  }
}
