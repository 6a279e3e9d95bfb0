import type { Agent } from "../agent.js";
import { pastSessions, sessionFiles } from "./past-sessions.js";
import { isGeneratedPrompt, parsePayload } from "./payload.js";
import { claudeRuntime } from "./runtime.js";
import { readNarration, readTranscript } from "./transcript.js";

export const claude: Agent = {
  ...claudeRuntime,
  name: "claude",
  shellTool: "Bash",
  parsePayload,
  isGeneratedPrompt,
  pastSessions,
  sessionFiles,
  readTranscript,
  readNarration,
};
