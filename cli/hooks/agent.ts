import { readFileSync } from "node:fs";
import type { HookReply } from "../../lib/agents/agent.js";
import { commandNameNotice, foldersMissingFromPath, withCommandName } from "../../lib/agents/command-name.js";
import { currentRuntime } from "../../lib/agents/current.js";
import { claimEvent } from "../../lib/events/once.js";
import { openProject, type Project } from "../../lib/git/project.js";
import { askForMissingReasons, INSTRUCTION } from "../../lib/intent/record/instruction.js";
import { isSharing } from "../../lib/intent/share/status.js";
import { updateRecord } from "../../lib/intent/sync.js";
import { refreshReports } from "../../lib/report/background.js";
import { ensureGitHooks, refreshInstallation } from "../../lib/setup/install.js";
import { startJob } from "../../lib/state/jobs.js";
import { describeFileError } from "../../lib/support/errors.js";
import { relativePathInside } from "../../lib/support/file-paths.js";
import { parseJson } from "../../lib/support/schema.js";
import { escapeControls } from "../../lib/support/text.js";
import { findJjWorkspace } from "../../lib/vcs/jj.js";
import type { HookCall } from "./hook-call.js";
import { liveHook } from "./live.js";
import { reflectHook } from "./reflect.js";

function instruction({ config }: Project): HookReply {
  const lines = [config.intent === "passive" ? "" : withCommandName(INSTRUCTION), commandNameNotice()];
  return { context: lines.filter(Boolean).join("\n") };
}

function sessionStart(project: Project): HookReply {
  const reply = instruction(project);
  try {
    const folders = foldersMissingFromPath();
    if (folders.length > 0) currentRuntime().extendPath(folders);
    refreshInstallation(project);
    return { ...reply, notice: (project.repo && ensureGitHooks(project, project.repo)) ?? undefined };
  } catch (error) {
    project.warn(`Could not finish its set-up here: ${describeFileError(error)}`);
    return reply;
  }
}

async function stop(project: Project, sessionId: string | undefined): Promise<HookReply> {
  const { intent, report_on_stop } = project.config;
  return updateRecord(project, async ({ store, sessions, revised, others }) => {
    refreshReports(project, revised);
    const session = sessions.find(({ id }) => id === sessionId);
    const insist = session && intent === "insist" && askForMissingReasons(session, project.root);
    // Submodules and other repositories inside the project have hooks of their own.
    const nested = others.filter(({ root }) => relativePathInside(project.root, root) !== null);
    const notices = nested.map((other) => other.repo && ensureGitHooks(other, other.repo));
    if (insist) return { insist, notice: notices.filter(Boolean).join("\n") };
    const path =
      session &&
      report_on_stop &&
      (await (await import("../../lib/report/at-stop.js")).reportAtStop(project, store, session));
    return { notice: [...notices, path && `ccr: report at ${escapeControls(path)}`].filter(Boolean).join("\n") };
  });
}

function joinReplies(replies: readonly HookReply[]): HookReply {
  const joined = (part: keyof HookReply): string => replies.flatMap((reply) => reply[part] || []).join("\n");
  return { context: joined("context"), insist: joined("insist"), notice: joined("notice") };
}

/** The hooks that run when a session, a subagent or a turn starts or ends. */
export async function agentHook({ name, place, warn }: HookCall): Promise<HookReply> {
  const project = openProject(place, warn);
  const payload = readFileSync(0, "utf8");
  if (name.endsWith("-start") && !claimEvent(project.stateDir, payload)) return {};
  if (name === "subagent-start") return instruction(project);
  if (name === "subagent-stop") return stop(project, undefined);

  const input = currentRuntime().readHookInput(parseJson(payload));
  const session = name === "stop" ? input.session : undefined;
  const replies = [name === "session-start" ? sessionStart(project) : await stop(project, session)];
  if (name === "stop" && project.repo && isSharing(project.stateDir) && findJjWorkspace(project.root))
    startJob("share-after-jj", [], project.root, warn);
  for (const hook of [() => liveHook(name, input), () => reflectHook(project, name, input)]) {
    try {
      replies.push(await hook());
    } catch (error) {
      warn(`Part of its ${name} hook failed: ${describeFileError(error)}`);
    }
  }
  return joinReplies(replies);
}
