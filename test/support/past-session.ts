import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { projectFolderName } from "../../lib/agents/claude/past-sessions.js";

/**
 * A session that no hook sees: it edits a sandbox's files, and writes the transcript as an older client does, with no
 * `stop_reason`. With `startMs` it has a clock of its own, which moves a second with each row.
 */
export class PastSession {
  readonly id = randomUUID();
  readonly path;
  private message = randomUUID();

  constructor(
    private readonly folder,
    private startMs = undefined,
  ) {
    this.path = join(folder.env.HOME, ".claude/projects", projectFolderName(folder.root), `${this.id}.jsonl`);
    mkdirSync(dirname(this.path), { recursive: true });
  }

  private row(type, content, more = {}) {
    const timestamp = new Date(this.startMs === undefined ? Date.now() : (this.startMs += 1000)).toISOString();
    const message = { ...(type === "assistant" && { id: this.message, stop_reason: null }), content };
    const row = { type, sessionId: this.id, cwd: this.folder.root, timestamp, message, ...more };
    appendFileSync(this.path, `${JSON.stringify(row)}\n`);
    if (type === "user") this.message = randomUUID();
    return this;
  }

  prompt(text) {
    return this.row("user", text);
  }

  say(text) {
    return this.row("assistant", [{ type: "text", text }]);
  }

  think(thinking) {
    return this.row("assistant", [{ type: "thinking", thinking }]);
  }

  call(name, input, { output = "", failed = false, result = {} } = {}) {
    const id = randomUUID();
    this.row("assistant", [{ type: "tool_use", id, name, input }]);
    const block = { type: "tool_result", tool_use_id: id, content: output, is_error: failed };
    return this.row("user", [block], { toolUseResult: result });
  }

  bash(command, ending = {}) {
    return this.call("Bash", { command }, ending);
  }

  write(file, content) {
    const originalFile = existsSync(this.folder.path(file)) ? this.folder.read(file) : null;
    this.folder.write({ [file]: content });
    return this.call("Write", { file_path: this.folder.path(file), content }, { result: { originalFile } });
  }

  multiEdit(file, ...pairs) {
    const originalFileContents = this.folder.read(file);
    for (const [from, to] of pairs) this.folder.replace(file, from, to);
    const edits = pairs.map(([old_string, new_string]) => ({ old_string, new_string }));
    return this.call("MultiEdit", { file_path: this.folder.path(file), edits }, { result: { originalFileContents } });
  }
}

/** Lines that no other file has. */
export function code(name) {
  return [1, 2, 3].map((n) => `export const ${name}Setting${n} = computeFrom("${name}", ${n});\n`).join("");
}
