import type { Agent } from "../agent.js";
import { commandEnding, pastSessions, sessionFiles } from "./past-sessions.js";
import { isGeneratedPrompt, parsePayload, sentPayload } from "./payload.js";
import { claudeRuntime } from "./runtime.js";
import { readBackwards, readTranscript, typedText } from "./transcript.js";

export const claude: Agent = {
  ...claudeRuntime,
  name: "claude",
  shellTool: "Bash",
  parsePayload,
  sentPayload,
  isGeneratedPrompt,
  pastSessions,
  sessionFiles,
  readTranscript,
  commandEnding,
  readBackwards,
  typedText,
};
