import { homedir } from "node:os";
import { join } from "node:path";

/** Where Claude Code keeps the user's settings, skills and transcripts. */
export function claudeFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
}

/** A project's settings that are not committed, from its root. */
export const LOCAL_SETTINGS = ".claude/settings.local.json";
