import { join } from "node:path";
import { claudeBinary, claudeEnv } from "../support/claude.js";
import { startModel } from "../support/model.js";
import { lines } from "../support/sandbox.js";
import { withTool } from "../support/tools.js";

export const PNPM = "no, always use pnpm instead of npm";

export const queueFile = (repo) => join(repo.env.HOME, ".local/state/ccr/reflect/queue.jsonl");
export const queued = (repo) => repo.json("reflect", "queue").items;
export const lessons = (repo, ...flags) => repo.json("reflect", "--no-model", ...flags).lessons;
export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** A session in which the agent writes `files`, and the user then says each of `prompts`. */
export function correct(repo, prompts, files = {}, reason = "Why it was done") {
  const agent = repo.agent();
  if (Object.keys(files).length > 0) agent.intent(reason);
  for (const [file, content] of Object.entries(files)) agent.write(file, content);
  for (const prompt of [prompts].flat()) agent.prompt(prompt);
  agent.stop();
  return agent;
}

/** The quickest way into the queue, for tests that are not about capture. */
export function enqueue(repo, ...learnings) {
  const whole = learnings.map((one) => ({ confidence: 0.9, ...(typeof one === "string" ? { message: one } : one) }));
  repo.write({ "../learnings.json": JSON.stringify(whole) });
  repo.ccr("reflect", "import", "../learnings.json");
}

export const transcriptPath = (repo, session, root = repo.root) =>
  join(repo.env.HOME, ".claude/projects", root.replace(/[^a-zA-Z0-9]/g, "-"), `${session}.jsonl`);

/** Rows in the shapes that Claude Code 2.1.358 writes, less the fields that ccr does not read. */
export function rowsFor(repo, days = 0) {
  let tick = 0;
  const row = (type, content, more = {}) => {
    const timestamp = new Date(Date.parse(daysAgo(days)) + tick++).toISOString();
    return { type, timestamp, cwd: repo.root, message: { role: type, content }, ...more };
  };
  const call = (name, input, result = {}, more = {}) => {
    const id = `toolu_${Math.random().toString(36).slice(2)}`;
    return [
      row("assistant", [{ type: "tool_use", id, name, input }]),
      row("user", [{ type: "tool_result", tool_use_id: id, content: "Done", ...result }], more),
    ];
  };
  const refusal =
    "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, the " +
    "new_string was NOT written to the file). To tell you how to proceed, the user said:\n";
  return {
    prompt: (text, more = {}) => row("user", text, more),
    midTurn: (prompt) => ({
      ...row("attachment", ""),
      message: undefined,
      attachment: { type: "queued_command", prompt, commandMode: "prompt" },
    }),
    write: (file) => call("Write", { file_path: repo.path(file), content: "text" }),
    bash: (command) => call("Bash", { command }),
    rejected: (file, text, more: object = { userFeedback: text, toolDenialKind: "user-rejected" }) =>
      call("Write", { file_path: repo.path(file) }, { content: refusal + text, is_error: true }, more),
  };
}

export const jsonLines = (rows) =>
  lines(...rows.flat().map((row) => (typeof row === "string" ? row : JSON.stringify(row))));

export const answer = (input) => [{ tool: "StructuredOutput", input }];

/** Runs `body` as a user whose `claude` is the real client, on a model that plays `turns`. */
export async function withModel(repo, turns, body) {
  const model = await startModel({ turns });
  try {
    await body(repo.at(".", { ...claudeEnv(model.url), PATH: pathWithClaude(repo) }), model.requests);
  } finally {
    await model.close();
  }
}

export const pathWithClaude = (repo) => withTool(repo, claudeBinary()).env.PATH;

/** A PATH that has no `claude`, whatever this machine has installed. */
export function withoutClaude(repo) {
  repo.sh('mkdir -p ../only; for tool in git node ccr; do ln -sf "$(command -v $tool)" ../only; done');
  return repo.at(".", { PATH: repo.path("../only") });
}
