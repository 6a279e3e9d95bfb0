/** One running process of an agent. Its session changes at `/clear`, and moves to another process at a resume. */
export interface AgentProcess {
  pid: number | null;
  session: string | null;
}

/** What a hook of ccr's answers. For a git hook or a background job, only `notice` counts. */
export interface HookReply {
  /** Added to the model's conversation. */
  context?: { event: string; text: string };
  /** Keeps the agent from stopping, and tells it this. */
  insist?: string;
  /** Shown to the user, at no cost in tokens. */
  notice?: string;
}
