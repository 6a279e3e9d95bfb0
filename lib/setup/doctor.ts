import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { AgentInstaller } from "../agents/agent.js";
import { chosenAgents } from "../agents/chosen.js";
import { optionalAmong } from "../agents/installers.js";
import type { Project } from "../git/project.js";
import {
  notesFetchProblem,
  settingsThatPublishNotes,
  settingsThatRefuseNotes,
  trackRemoteNotes,
} from "../git/remotes.js";
import { git } from "../git/run.js";
import { describeSharing, shareFailure } from "../intent/share/status.js";
import { describeUnsent, unsentNotes } from "../intent/share/unsent.js";
import { readManifest } from "../intent/store/manifest.js";
import { updateRecord } from "../intent/sync.js";
import { clientProblem, findClient } from "../model/client.js";
import { REPORTS, statePath } from "../state/layout.js";
import { isOffEverywhere, isOn } from "../state/switches.js";
import { messageOf } from "../support/errors.js";
import { folderAndParents } from "../support/file-paths.js";
import { canAccess } from "../support/files.js";
import { isOlderVersion } from "../support/versions.js";
import { agentHooksState, installersInUse } from "./agent-settings.js";
import { damagedStateFiles, retryJobs, unfinishedJobs } from "./background-check.js";
import { inspectGitHooks, installGitHooks } from "./git-hooks.js";
import { install, installGlobally } from "./install.js";

const MINIMUM_GIT = "2.30";

export interface DoctorCheck {
  name: string;
  /** Only a problem makes `doctor` exit 1. */
  status: "ok" | "warning" | "problem";
  detail: string;
  /** What the user can do about it. */
  fix: string | null;
}

/** A check, and what `--fix` does about it. `repair` may return more for the user to do. */
type CheckResult = Omit<DoctorCheck, "name"> & { repair?: () => Promise<unknown> | string | null | void };

const ok = (detail: string): CheckResult => ({ status: "ok", detail, fix: null });
const warning = (detail: string, fix: string | null = null): CheckResult => ({ status: "warning", detail, fix });
const problem = (detail: string, fix: string | null): CheckResult => ({ status: "problem", detail, fix });
const repairable = (detail: string, repair: CheckResult["repair"]): CheckResult => ({
  ...problem(detail, "Run ccr doctor --fix."),
  repair,
});

function checkAgentHooks(project: Project, installer: AgentInstaller): CheckResult {
  const disabledBy = installer.inspect(project).disabledBy ?? installer.inspect("global").disabledBy;
  if (disabledBy)
    return problem(`turned off by ${disabledBy}`, "Remove that setting, or ask whoever manages that file.");
  const { state, scope } = agentHooksState(project, installer);
  // Only a session shows that the user has trusted the hooks.
  const advice = optionalAmong([installer])[0]?.trustAdvice;
  if (state === "working" && advice && !existsSync(statePath(project.stateDir, "started-*", installer.name)))
    return warning(`installed (${scope}), but they have not run here yet`, advice);
  if (state === "working") return ok(`installed (${scope})`);
  const isGlobal = scope === "global" || (scope === null && chosenAgents("global").includes(installer.name));
  const repair = (): string | null | void =>
    isGlobal ? installGlobally(project.warn, [installer]) : install(project, [installer]);
  return repairable(state === "absent" ? "not installed" : "incomplete, or Node or ccr has moved", repair);
}

function checkGitHooks({ repo, root }: Project): CheckResult {
  if (!repo) {
    const cause = existsSync(join(root, ".git")) ? "git is not on PATH" : "this is not a git repository";
    return warning(`${cause}, so there are no notes`);
  }
  const { state, missing } = inspectGitHooks(repo);
  if (state === "working") return ok("installed");
  const detail = `not installed, overwritten, or Node or ccr has moved: ${missing.join(", ")}`;
  return repairable(detail, () => installGitHooks(repo));
}

async function checkClientVersion(): Promise<CheckResult> {
  const client = await findClient();
  if (!client)
    return warning("claude was not found, so ccr cannot ask a model", "Install Claude Code, or put it on PATH.");
  const fault = clientProblem(client, { withTools: true });
  return fault ? problem(fault, "Run claude update, or install it again.") : ok(`${client.version}, at ${client.path}`);
}

function checkGitVersion({ repo }: Project): CheckResult {
  const version = repo && /\d+\.\d+(\.\d+)?/.exec(git(repo, ["version"]))?.[0];
  if (!version) return ok("not used here");
  return isOlderVersion(version, MINIMUM_GIT)
    ? problem(`${version}, and ccr needs ${MINIMUM_GIT} or later`, "Upgrade git.")
    : ok(version);
}

function checkSwitch({ stateDir }: Project): CheckResult {
  if (isOn(stateDir)) return ok("on");
  return warning("off, so nothing is recorded", `Run ccr on${isOffEverywhere() ? " --global" : ""}.`);
}

function checkFolders({ root, stateDir }: Project): CheckResult {
  const blocked = [statePath(stateDir, "spool/"), join(root, REPORTS)]
    .flatMap((folder) => folderAndParents(folder).find(existsSync) ?? [])
    .find((path) => !canAccess(path, "write") || !statSync(path).isDirectory());
  return blocked ? problem(`cannot write to ${blocked}`, "Make it a folder that you can write to.") : ok("writable");
}

function checkManifest(project: Project): CheckResult {
  const { fault } = readManifest(project);
  return fault ? repairable(fault, () => updateRecord(project, () => {}, { repair: true })) : ok("readable");
}

function checkState(project: Project): CheckResult {
  const damaged = damagedStateFiles(project);
  if (damaged.length === 0) return ok("readable");
  return repairable(`empty or damaged: ${damaged.join(", ")}`, () => updateRecord(project, () => {}));
}

function checkJobs(project: Project): CheckResult {
  const unfinished = unfinishedJobs(project);
  if (!unfinished) return ok("none is left over");
  const found = repairable(unfinished.detail, () => retryJobs(project));
  return unfinished.hasDied ? found : { ...found, status: "warning" };
}

function checkSharing(project: Project): CheckResult {
  const { repo, stateDir } = project;
  const risky = repo ? settingsThatPublishNotes(repo) : [];
  if (risky.length > 0) {
    const detail = `with ${risky.join(" and ")}, git push publishes every note, also those of commits that you have not pushed`;
    return warning(detail, "Remove that setting, and share notes with ccr push or ccr init --share.");
  }
  const failure = shareFailure(stateDir);
  return failure ? warning(failure) : ok(describeSharing(project));
}

function checkUnsentNotes(project: Project): CheckResult {
  const unsent = unsentNotes(project);
  if (unsent.length === 0) return ok("none");
  const commands = unsent.map(({ remote }) => `ccr push ${remote}`);
  return warning(unsent.map(describeUnsent).join("; "), `Run ${commands.join(" and ")}.`);
}

function checkNotesFetch({ repo }: Project): CheckResult {
  const fault = repo && notesFetchProblem(repo);
  if (fault) return repairable(fault, () => trackRemoteNotes(repo, true));
  const unforced = repo ? settingsThatRefuseNotes(repo) : [];
  if (unforced.length === 0) return ok("in order");
  return warning(
    `with ${unforced.join(" and ")}, git fetch fails once both sides have notes of ccr's`,
    "Name only your own notes there, such as refs/notes/commits, or put a + in front: ccr restores its notes.",
  );
}

type Check = (project: Project) => CheckResult | Promise<CheckResult>;

/** By name, in the order in which they run. */
const checksFor = (project: Project): Record<string, Check> => ({
  Recording: checkSwitch,
  ...Object.fromEntries(
    installersInUse(project).map((one) => [`${one.title} hooks`, () => checkAgentHooks(project, one)]),
  ),
  "git hooks": checkGitHooks,
  Folders: checkFolders,
  Manifest: checkManifest,
  State: checkState,
  "Background jobs": checkJobs,
  "Fetching notes": checkNotesFetch,
  Sharing: checkSharing,
  "Unsent notes": checkUnsentNotes,
  "git version": checkGitVersion,
  "Claude Code version": checkClientVersion,
});

/** With `fix`, repairs what it can and reports the state after that. */
export async function runChecks(project: Project, fix: boolean): Promise<DoctorCheck[]> {
  const checks: DoctorCheck[] = [];
  for (const [name, check] of Object.entries(checksFor(project))) {
    try {
      const found = await check(project);
      const advice = fix ? await found.repair?.() : undefined;
      const { status, detail, fix: todo } = fix && found.repair ? await check(project) : found;
      if (status !== found.status) checks.push({ name, status, detail: `${detail} (mended)`, fix: todo });
      else checks.push({ name, status, detail, fix: typeof advice === "string" ? advice : todo });
    } catch (error) {
      checks.push({ name, ...problem(messageOf(error), null) });
    }
  }
  return checks;
}
