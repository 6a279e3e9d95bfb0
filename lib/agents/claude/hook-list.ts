import { packagePath } from "../../support/paths.js";
import { shellQuote } from "../../support/text.js";

/** It waits in the background for as long as a live review can stay open, and wakes the agent by exiting 2. */
const WAKES = { asyncRewake: true, timeout: 25 * 3600 };

interface ClaudeHook {
  event: string;
  matcher?: string;
  name: string;
  options?: object;
}

/** Which events Claude Code must send to hooks/claude.sh, and under what name. */
export const CLAUDE_HOOKS: readonly ClaudeHook[] = [
  { event: "SessionStart", name: "session-start" },
  { event: "UserPromptSubmit", name: "prompt" },
  { event: "PreToolUse", matcher: "Bash", name: "shell-start" },
  { event: "PreToolUse", matcher: "Edit|Write|NotebookEdit", name: "guard" },
  { event: "PostToolUse", matcher: "Bash", name: "shell-end" },
  { event: "PostToolUseFailure", matcher: "Bash", name: "shell-end" },
  { event: "PostToolUse", matcher: "Edit|Write|NotebookEdit", name: "edit" },
  { event: "SubagentStart", name: "subagent-start" },
  { event: "SubagentStop", name: "subagent-stop" },
  { event: "Stop", name: "stop" },
  { event: "SessionEnd", name: "session-end" },
  { event: "SessionStart", name: "listen", options: WAKES },
  // A turn that is interrupted has no Stop. A listener at each prompt would slow those that have no review.
  { event: "PostToolUse", matcher: "Bash", name: "listen", options: { ...WAKES, if: "Bash(ccr live *)" } },
  { event: "Stop", name: "listen", options: WAKES },
];

/** What the agent runs outside a skill's own turn. None spends tokens, runs the project's code or ends a review. */
export const ALLOW_RULES = [
  "Bash(ccr intent *)",
  "Skill(ccr-why)",
  "Bash(ccr live start)",
  "Bash(ccr live reply *)",
  "Bash(ccr live ask *)",
  "Bash(ccr live answer *)",
  "Bash(ccr live feedback *)",
  "Bash(ccr review wait *)",
  "Bash(ccr review show *)",
];

const MARK = " # ccr";
const REMOVED =
  "ccr: it is no longer where ccr init found it, so edits are not recorded. Install it and run ccr init again.";

/** It must do no harm once ccr has been removed, and say so at a turn's end rather than at each edit. */
export function hookCommand(name: string): string {
  const script = shellQuote(packagePath("hooks/claude.sh"));
  const tell = name === "stop" ? `; echo ${shellQuote(JSON.stringify({ systemMessage: REMOVED }))}` : "";
  const args = `${name} ${shellQuote(process.execPath)} ${shellQuote(packagePath("hooks"))}`;
  return `test -f ${script} && set -- ${args} && . ${script}; cat >/dev/null${tell}${MARK}`;
}

export function isOwnCommand(command: unknown): command is string {
  return typeof command === "string" && command.endsWith(MARK) && command.includes("claude.sh");
}

const QUOTED = /'(?:[^']|'\\'')*'/g;

/** Whether an earlier version of this same installation wrote the commands. */
export function areOutdated(commands: readonly string[]): boolean {
  const shapeOf = (command: string): string => command.replace(QUOTED, "");
  const current = new Set(CLAUDE_HOOKS.map(({ name }) => shapeOf(hookCommand(name))));
  const isOurs = (command: string): boolean => quotedPaths(command).includes(packagePath("hooks/claude.sh"));
  return commands.every(isOurs) && commands.some((command) => !current.has(shapeOf(command)));
}

/** The paths in one of ccr's commands or hook blocks: its script, and Node. */
export function quotedPaths(text: string): string[] {
  const words = [...text.matchAll(QUOTED)].map(([word]) => word.slice(1, -1).replaceAll("'\\''", "'"));
  return words.filter((word) => /^(\/|[A-Za-z]:\\)/.test(word));
}
