export { shellTimeLeft } from "./claude/bash-timeout.js";
export { currentSession } from "./claude/session.js";
export { currentAgentProcess } from "./claude/window.js";
