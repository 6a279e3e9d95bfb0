import type { HookReply } from "../agent.js";

/** The Claude Code session that started this process, through its Bash tool or a git hook; null in a terminal. */
export function currentSession(): string | null {
  return process.env.CLAUDE_CODE_SESSION_ID || null;
}

/** Where the session began. The client sets this for hooks only. */
export function sessionFolder(): string {
  return process.env.CLAUDE_PROJECT_DIR || process.cwd();
}

export function joinReplies(replies: readonly HookReply[]): HookReply {
  const joined = (part: (reply: HookReply) => string | undefined): string =>
    replies.map(part).filter(Boolean).join("\n");
  const event = replies.find(({ context }) => context)?.context?.event;
  return {
    ...(event && { context: { event, text: joined(({ context }) => context?.text) } }),
    insist: joined(({ insist }) => insist),
    notice: joined(({ notice }) => notice),
  };
}

/** What a hook prints. */
export function formatHookReply({ context, insist, notice }: HookReply): string {
  const reply = {
    ...(context && { hookSpecificOutput: { hookEventName: context.event, additionalContext: context.text } }),
    ...(insist && { decision: "block", reason: insist }),
    ...(notice && { systemMessage: notice }),
  };
  return Object.keys(reply).length > 0 ? JSON.stringify(reply) : "";
}
