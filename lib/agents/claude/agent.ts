import type { Agent } from "../agent.js";
import { pastSessions, sessionFiles } from "./past-sessions.js";
import { isGeneratedPrompt, parsePayload, sentPayload } from "./payload.js";
import { claudeRuntime } from "./runtime.js";
import { readBackwards, readNarration, readTranscript, typedText } from "./transcript.js";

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
  readNarration,
  readBackwards,
  typedText,
};
