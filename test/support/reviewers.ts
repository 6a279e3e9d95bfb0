// Scripted reviewers and verifiers, played to the real client. They show what ccr does with an answer, not what a model would say.
import { claudeBinary, claudeEnv, runAsync } from "./claude.js";
import { startModel, textOf } from "./model.js";
import { withTool } from "./tools.js";

export const structured = (input) => [{ tool: "StructuredOutput", input }];

/** A reviewer's finding. `more` sets or overrides any field. */
export function claim(file, line, quote, more = {}) {
  const title = more.title ?? `A fault at ${quote}`;
  return { file, line, quote, severity: "IMPORTANT", title, detail: "It goes wrong.", cause: title, ...more };
}

export function vote(score, more = {}) {
  return { evidence: "I traced it.", introduced: true, score, ...more };
}

/** What a request asks for. `prompt` is its system prompt and then its `task`. `turn` counts the model's earlier messages in the same call. Null for anything else. */
function callOf(request) {
  const task = textOf(request.messages[0].content);
  const prompt = `${textOf(request.system)}\n${task}`;
  const [, kind, detail] = /^# Task: (review|verify|summarise)(?: \((.*)\))?$/m.exec(task) ?? [];
  if (!kind) return null;
  const turn = request.messages.filter(({ role }) => role === "assistant").length;
  const call = { kind, model: request.model, prompt, task, turn, request };
  if (kind === "review") return { ...call, axis: detail };
  if (kind === "summarise") return call;
  const records = /^# The findings\n\n<data-\w+>\n([^]*?)\n<\/data-/m.exec(task)[1].split("\n");
  return { ...call, findings: records.map((record) => JSON.parse(record)), vote: Number(detail.split(" ")[1]) };
}

const isMessage = (value) => value?.status || (Array.isArray(value) && value.some(({ tool, text }) => tool || text));

async function votesOn(call, verifier) {
  const votes = [];
  for (const finding of call.findings) {
    const given = typeof verifier === "function" ? await verifier({ ...call, finding }) : verifier;
    if (isMessage(given)) return given;
    votes.push({ finding: finding.finding, same_as: 0, ...(typeof given === "number" ? vote(given) : given) });
  }
  return structured({ votes });
}

/**
 * Starts the model, and returns `user`: the sandbox with the real client on its PATH.
 *
 * - `reviewers` maps an axis to its claims, or is a function of the call that gives them. The default is none.
 * - `verifier` is a function of the call, with one `finding` of it, that gives a score or a `vote`. The default is 90.
 * - Either may give a whole message instead, such as tool calls or `{ status: 529 }`, and may be async.
 * - `turns` are for a session that runs beside them, as in `startModel`.
 *
 * `calls` gets each call's first request as { kind, axis, findings, vote, model, prompt, task, request },
 * with the times `sentAt` and `answeredAt`.
 */
export async function startReviewers(sandbox, script = {}) {
  const calls = [];
  const respond = async (request) => {
    const call = callOf(request);
    if (!call) return undefined;
    if (call.turn === 0) calls.push(call);
    call.sentAt = performance.now();
    const message = await messageFor(call);
    call.answeredAt = performance.now();
    return message;
  };
  const messageFor = async (call) => {
    const { reviewers = {}, verifier = 90, summary = "It changes some code." } = script;
    if (call.kind === "verify") return votesOn(call, verifier);
    const part = call.kind === "summarise" ? summary : (reviewers[call.axis] ?? reviewers);
    const given = typeof part === "function" ? await part(call) : part;
    if (isMessage(given)) return given;
    if (call.kind === "summarise") return structured({ summary: given });
    return structured({ findings: Array.isArray(given) ? given : [] });
  };
  const model = await startModel({ turns: script.turns, respond });
  const user = withTool(sandbox, claudeBinary()).at(".", claudeEnv(model.url));
  /** A sandbox's own `run` would keep this process from playing the model. */
  const run = async (program, ...args) => {
    const result = await runAsync(user, program, args);
    if (model.errors.length > 0) throw model.errors[0];
    return result;
  };
  const ccr = (...args) => run("ccr", ...args);
  const review = async (...args) => {
    const { stdout, output } = await ccr("review", ...args, "--json");
    if (!stdout) throw new Error(output);
    return JSON.parse(stdout);
  };
  return { ...model, user, calls, script, run, ccr, review };
}

/** Runs `body` with them, and stops the model. */
export async function withReviewers(sandbox, script, body) {
  const reviewers = await startReviewers(sandbox, script);
  try {
    return await body(reviewers);
  } finally {
    await reviewers.close();
  }
}
