// The hooks and allowed commands, for `ccr init` and the plugin alike. `npm run docs` copies them to hooks/.
import { hashId } from "../../support/hash.js";
import { packagePath } from "../../support/package-path.js";
import { shellQuote } from "../../support/text.js";
import { COMMAND_NAMES } from "../command-name.js";

/** Such a hook waits in the background while a live review can stay open, and wakes the agent by exiting 2. */
const WAKES = { asyncRewake: true, timeout: 25 * 3600 };

const SHELLS = ["Bash", "PowerShell"];
/** The client takes a matcher for a regular expression unless it is a list of names. */
const MCP_TOOLS = "^mcp__";
/** The tools that may change files without saying which. */
const CALLS = [SHELLS.join("|"), MCP_TOOLS];

interface ClaudeHook {
  event: string;
  matcher?: string;
  name: string;
  options?: object;
}

/** Which events Claude Code must send to hooks/claude.sh, and under what name. */
export const CLAUDE_HOOKS: readonly ClaudeHook[] = [
  { event: "SessionStart", name: "session-start" },
  // A plugin's first prompt may have to build ccr, and the client would cancel that after 30 seconds.
  { event: "UserPromptSubmit", name: "prompt", options: { timeout: 120 } },
  { event: "PreToolUse", matcher: "Bash", name: "shell-start" },
  { event: "PreToolUse", matcher: "Edit|Write|NotebookEdit|PowerShell", name: "guard" },
  { event: "PreToolUse", matcher: MCP_TOOLS, name: "guard" },
  { event: "PreToolUse", matcher: "PowerShell", name: "powershell-start" },
  { event: "PreToolUse", matcher: MCP_TOOLS, name: "tool-start" },
  ...CALLS.map((matcher) => ({ event: "PermissionRequest", matcher, name: "approval" })),
  ...["PostToolUse", "PostToolUseFailure"].flatMap((event) =>
    CALLS.map((matcher) => ({ event, matcher, name: "shell-end" })),
  ),
  { event: "PostToolUse", matcher: "Edit|Write|NotebookEdit", name: "edit" },
  { event: "PostToolUse", matcher: "ExitPlanMode", name: "plan" },
  { event: "SubagentStart", name: "subagent-start" },
  { event: "SubagentStop", name: "subagent-stop" },
  { event: "Stop", name: "stop" },
  // Without a timeout of its own, the client cancels this hook after about 1.5 seconds.
  { event: "SessionEnd", name: "session-end", options: { timeout: 30 } },
  { event: "SessionStart", name: "listen", options: WAKES },
  // A turn that is interrupted has no Stop. A listener at each prompt would slow those that have no review.
  ...SHELLS.flatMap((shell) =>
    COMMAND_NAMES.map((command) => ({
      event: "PostToolUse",
      matcher: shell,
      name: "listen",
      options: { ...WAKES, if: `${shell}(${command} live *)` },
    })),
  ),
  { event: "Stop", name: "listen", options: WAKES },
];

/** What the agent runs outside a skill's own turn. None spends tokens, runs the project's code or ends a review. */
export const ALLOWED_COMMANDS = [
  "intent *",
  "why *",
  "blame *",
  "log *",
  "show *",
  "live start",
  "live reply *",
  "live ask *",
  "live answer *",
  "live feedback *",
  "review wait *",
  "review show *",
];

export const ALLOW_RULES = [
  ...SHELLS.flatMap((shell) =>
    COMMAND_NAMES.flatMap((name) => ALLOWED_COMMANDS.map((command) => `${shell}(${name} ${command})`)),
  ),
  "Skill(ccr-why)",
];

type HookGroups = Record<string, { matcher?: string; hooks: { type: string; command: string }[] }[]>;

/** The list as the `hooks` key of a settings file has it. */
export function hookGroups(commandFor: (name: string) => string): HookGroups {
  const groups: HookGroups = {};
  for (const { event, name, options, ...matcher } of CLAUDE_HOOKS)
    (groups[event] ??= []).push({ ...matcher, hooks: [{ type: "command", command: commandFor(name), ...options }] });
  return groups;
}

const MARK = " # ccr";
/** Each command ends with this comment, so that any change to the lists makes an installation outdated. */
const LIST_VERSION = ` # ${hashId(JSON.stringify([CLAUDE_HOOKS, ALLOW_RULES])).slice(0, 6)}`;
const REMOVED =
  "ccr: it is no longer where ccr init found it, so edits are not recorded. Install it and run ccr init again.";

/** The command must do no harm once ccr has been removed, and say so at a turn's end rather than at each edit. */
export function hookCommand(name: string): string {
  const script = shellQuote(packagePath("hooks/claude.sh"));
  const tell = name === "stop" ? `; echo ${shellQuote(JSON.stringify({ systemMessage: REMOVED }))}` : "";
  const args = `${name} ${shellQuote(process.execPath)} ${shellQuote(packagePath("hooks"))}`;
  return `test -f ${script} && set -- ${args} && . ${script}; cat >/dev/null${tell}${LIST_VERSION}${MARK}`;
}

export function isOwnCommand(command: unknown): command is string {
  return typeof command === "string" && command.endsWith(MARK) && command.includes("claude.sh");
}
