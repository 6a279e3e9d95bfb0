import { appendFileSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { parsePayload } from "../../lib/agents/claude/payload.js";
import { joinReplies } from "../../lib/agents/claude/session.js";
import type { HookReply } from "../../lib/agents/agent.js";
import { isFirstToHear } from "../../lib/events/once.js";
import { openProject, type Project } from "../../lib/git/project.js";
import { insistence, INSTRUCTION } from "../../lib/intent/record/instruction.js";
import { withRecord } from "../../lib/intent/sync.js";
import { refreshReports } from "../../lib/report/announce.js";
import { ensureGitHooks, refreshInstallation } from "../../lib/setup/install.js";
import { causeOf } from "../../lib/support/errors.js";
import { pathBelow } from "../../lib/support/file-paths.js";
import { canAccess } from "../../lib/support/files.js";
import { packagePath } from "../../lib/support/paths.js";
import { parseJson } from "../../lib/support/schema.js";
import { shellQuote, escapeControls } from "../../lib/support/text.js";
import type { HookCall } from "../hook.js";
import { liveHook } from "./live.js";
import { reflectHook } from "./reflect.js";

function instruction({ config }: Project, event: string): HookReply {
  return config.intent === "passive" ? {} : { context: { event, text: INSTRUCTION } };
}

/** The agent must be able to run `ccr` also when it was installed locally, or under another version of Node. */
function putOnPath(): void {
  const { CLAUDE_ENV_FILE: file, PATH = "" } = process.env;
  const has = (program: string): boolean =>
    PATH.split(delimiter).some((folder) => canAccess(join(folder, program), "run"));
  const folders = [!has("ccr") && packagePath("bin"), !has("node") && dirname(process.execPath)].filter(Boolean);
  if (file && folders.length > 0) appendFileSync(file, `export PATH="$PATH":${shellQuote(folders.join(":"))}\n`);
}

function sessionStart(project: Project): HookReply {
  const reply = instruction(project, "SessionStart");
  try {
    putOnPath();
    refreshInstallation(project);
    return { ...reply, notice: (project.repo && ensureGitHooks(project, project.repo)) ?? undefined };
  } catch (error) {
    project.warn(`Could not finish its set-up here: ${causeOf(error)}`);
    return reply;
  }
}

async function stop(project: Project, sessionId: string | undefined): Promise<HookReply> {
  const { intent, report_on_stop } = project.config;
  return withRecord(project, {}, async ({ store, sessions, revised, others }) => {
    refreshReports(project, revised);
    const session = sessions.find(({ id }) => id === sessionId);
    const insist = session && intent === "insist" && insistence(session, project.root);
    // Submodules and other repositories inside the project have hooks of their own.
    const nested = others.filter(({ root }) => pathBelow(project.root, root) !== null);
    const notices = nested.map((other) => other.repo && ensureGitHooks(other, other.repo));
    if (insist) return { insist, notice: notices.filter(Boolean).join("\n") };
    const path =
      session &&
      report_on_stop &&
      (await (await import("../../lib/report/at-stop.js")).reportAtStop(project, store, session));
    return { notice: [...notices, path && `ccr: report at ${escapeControls(path)}`].filter(Boolean).join("\n") };
  });
}

export async function claudeHook({ name, place, warn }: HookCall): Promise<HookReply> {
  const project = openProject(place, warn);
  const payload = readFileSync(0, "utf8");
  if (name.endsWith("-start") && !isFirstToHear(project.stateDir, payload)) return {};
  if (name === "subagent-start") return instruction(project, "SubagentStart");
  if (name === "subagent-stop") return stop(project, undefined);

  const json = parseJson(payload);
  const session = name === "stop" ? parsePayload(json)?.session : undefined;
  const replies = [name === "session-start" ? sessionStart(project) : await stop(project, session)];
  for (const hook of [liveHook, reflectHook]) {
    try {
      replies.push(await hook(project, name, json));
    } catch (error) {
      warn(`Part of its ${name} hook failed: ${causeOf(error)}`);
    }
  }
  return joinReplies(replies);
}
