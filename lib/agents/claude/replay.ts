import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { locateProject } from "../../git/locate.js";
import { readJson, readText } from "../../support/files.js";
import { claudeInstaller } from "./installer.js";

interface HookSettings {
  hooks?: Record<string, { matcher?: string; hooks: { command: string; asyncRewake?: boolean }[] }[]>;
}

interface HookOutput {
  hookSpecificOutput?: { additionalContext?: string };
}

/** Variables that cut a child process off from the session that started this one. */
export const OUTSIDE_SESSION = { CLAUDE_CODE_SESSION_ID: "", CLAUDE_ENV_FILE: "" };

function matches(matcher: string, tool: string): boolean {
  return /^[\w|]+$/.test(matcher) ? matcher.split("|").includes(tool) : new RegExp(matcher).test(tool);
}

/** Acts as Claude Code does, without it: makes edits, runs commands, and sends the installed hooks their events. */
export class Replay {
  private promptId = randomUUID();
  /** What the hooks printed. */
  readonly replies: string[] = [];

  constructor(
    readonly cwd: string,
    private readonly env: NodeJS.ProcessEnv,
    readonly session: string = randomUUID(),
  ) {}

  send(event: string, fields: Record<string, unknown> = {}): void {
    const settings = readJson(claudeInstaller.settingsPath(locateProject(this.cwd))) as HookSettings | undefined;
    const common = { session_id: this.session, cwd: this.cwd, prompt_id: this.promptId, hook_event_name: event };
    const input = JSON.stringify({ ...common, ...fields });
    const env = { ...this.env, CLAUDE_PROJECT_DIR: this.cwd, CLAUDE_CODE_SESSION_ID: this.session };
    for (const { matcher, hooks } of settings?.hooks?.[event] ?? []) {
      if (matcher && !matches(matcher, String(fields.tool_name))) continue;
      // The client does not wait for those that wake the agent, and here there is no agent to wake.
      for (const { command } of hooks.filter(({ asyncRewake }) => !asyncRewake)) {
        const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd: this.cwd, env, input });
        if (status !== 0) throw new Error(`The ${event} hook failed: ${stderr.toString()}`);
        if (stdout.length > 0) this.replies.push(stdout.toString());
      }
    }
  }

  /** What the hooks added to the agent's conversation while `work` ran. */
  toldDuring(work: () => void): string {
    const before = this.replies.length;
    work();
    const replies = this.replies.slice(before).map((reply) => JSON.parse(reply) as HookOutput);
    return replies.flatMap((reply) => reply.hookSpecificOutput?.additionalContext ?? []).join("\n");
  }

  start(): void {
    this.send("SessionStart", { source: "startup" });
  }

  prompt(prompt: string): void {
    this.promptId = randomUUID();
    this.send("UserPromptSubmit", { prompt });
  }

  /** Returns the command's output. `extra` is added to both of its events. */
  bash(command: string, description?: string, extra: object = {}): string {
    const call = { tool_name: "Bash", tool_use_id: randomUUID(), tool_input: { command, description }, ...extra };
    this.send("PreToolUse", call);
    const began = Date.now();
    const env = { ...this.env, CLAUDE_CODE_SESSION_ID: this.session };
    const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd: this.cwd, env, encoding: "utf8" });
    this.send(status === 0 ? "PostToolUse" : "PostToolUseFailure", { ...call, duration_ms: Date.now() - began });
    return stdout + stderr;
  }

  /** A call of any tool that says nothing of what it changes. `extra` is added to the event after it. */
  call(tool_name: string, tool_input: object, work: () => void, extra: object = {}): void {
    const call = { tool_name, tool_use_id: randomUUID(), tool_input };
    this.send("PreToolUse", call);
    work();
    this.send("PostToolUse", { ...call, ...extra });
  }

  write(file: string, content: string, extra: object = {}): void {
    const path = resolve(this.cwd, file);
    const originalFile = readText(path);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    this.sendEdit("Write", { file_path: path, content }, { originalFile }, extra);
  }

  edit(file: string, old_string: string, new_string: string, extra: object = {}): void {
    const path = resolve(this.cwd, file);
    const originalFile = readText(path);
    if (!originalFile?.includes(old_string)) throw new Error(`${file} does not hold the text to replace.`);
    writeFileSync(
      path,
      originalFile.replace(old_string, () => new_string),
    );
    this.sendEdit("Edit", { file_path: path, old_string, new_string }, { originalFile }, extra);
  }

  stop(message = ""): void {
    this.send("Stop", { last_assistant_message: message });
  }

  private sendEdit(tool_name: string, tool_input: object, tool_response: object, extra: object): void {
    this.send("PostToolUse", { tool_name, tool_use_id: randomUUID(), tool_input, tool_response, ...extra });
  }
}
