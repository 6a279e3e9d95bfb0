import { writeSync } from "node:fs";
import { formatHookReply, sessionFolder } from "../lib/agents/claude/session.js";
import type { HookReply } from "../lib/agents/agent.js";
import { isOn } from "../lib/events/switch.js";
import { locate, type ProjectLocation } from "../lib/git/locate.js";
import { causeOf, type Warn } from "../lib/support/errors.js";
import { appendLog } from "../lib/state/log.js";
import { redact } from "../lib/support/redact.js";
import { escapeControls } from "../lib/support/text.js";

export interface HookCall {
  name: string;
  args: string[];
  place: ProjectLocation;
  warn: Warn;
}

/** For a git hook or a background job, only `notice` counts. */
type Hook = (call: HookCall) => Promise<HookReply>;

const CLAUDE_HOOKS = new Set(["session-start", "subagent-start", "stop", "subagent-stop", "session-end"]);

async function load(name: string): Promise<Hook> {
  if (CLAUDE_HOOKS.has(name)) return (await import("./hooks/claude.js")).claudeHook;
  if (name === "render" || name === "narrate") return (await import("./hooks/render.js")).render;
  if (name === "commit-gate") return (await import("./hooks/commit-gate.js")).commitGate;
  if (name === "share") return (await import("./hooks/share.js")).share;
  return (await import("./hooks/git.js")).gitHook;
}

/** `ccr hook NAME`, for the scripts in hooks/. Whatever goes wrong, it exits 0, says so in one line, and logs it. */
export async function runHook([name = "", ...args]: string[]): Promise<void> {
  const forClaude = CLAUDE_HOOKS.has(name);
  const faults = new Set<string>();
  let reply: HookReply = {};
  let place: ProjectLocation | undefined;
  try {
    place = locate(forClaude ? sessionFolder() : process.cwd());
    if (isOn(place.stateDir))
      reply = await (await load(name))({ name, args, place, warn: (fault) => faults.add(fault) });
  } catch (error) {
    faults.add(`Its ${name} hook failed: ${causeOf(error)}`);
  }

  if (place) for (const fault of faults) appendLog(place.stateDir, fault);
  const [first, ...more] = faults;
  const faultLine =
    first && `ccr: ${escapeControls(redact(first))}${more.length > 0 ? " (ccr doctor lists more.)" : ""}`;
  const notice = [faultLine, reply.notice].filter(Boolean).join("\n");
  const output = forClaude ? formatHookReply({ ...reply, notice }) : notice;
  if (output) writeSync(1, `${output}\n`);
}
