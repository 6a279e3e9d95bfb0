import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isOffEverywhere, isOn } from "../events/switch.js";
import type { Project } from "../git/project.js";
import { settingsThatPublishNotes } from "../git/remotes.js";
import { readManifest } from "../intent/store/manifest.js";
import { isSharing, shareFailure } from "../intent/share/state.js";
import { withRecord } from "../intent/sync.js";
import { messageOf } from "../support/errors.js";
import { ancestors } from "../support/file-paths.js";
import { canAccess } from "../support/files.js";
import { REPORTS } from "../state/layout.js";
import { inspectGitHooks, installGitHooks } from "./git-hooks.js";
import { install, installGlobally, projectSettings, userSettings } from "./install.js";
import { inspectSettings, type Installation } from "./settings.js";

export interface Check {
  name: string;
  /** Only a problem makes `doctor` exit 1. */
  status: "ok" | "warning" | "problem";
  detail: string;
  /** What the user can do about it. */
  fix: string | null;
}

/** A check, and what `--fix` does about it. That may return more for the user to do. */
type Finding = Omit<Check, "name"> & { mend?: () => Promise<unknown> | string | null | void };

const ok = (detail: string): Finding => ({ status: "ok", detail, fix: null });
const mendable = (detail: string, mend: Finding["mend"]): Finding => ({
  status: "problem",
  detail,
  fix: "Run ccr doctor --fix.",
  mend,
});

/** How Claude Code gets ccr's hooks here. */
export function claudeHooksState(project: Project): {
  state: Installation;
  scope: "project" | "global" | "plugin" | null;
} {
  const [own, global] = [projectSettings(project), userSettings()].map((file) => inspectSettings(file).state);
  if (own && own !== "absent") return { state: own, scope: "project" };
  if (global && global !== "absent") return { state: global, scope: "global" };
  const hasPlugin = [projectSettings(project), userSettings()].some((file) => inspectSettings(file).pluginEnabled);
  return hasPlugin ? { state: "working", scope: "plugin" } : { state: "absent", scope: null };
}

function checkClaudeHooks(project: Project): Finding {
  const disabling = [projectSettings(project), userSettings()].find((file) => inspectSettings(file).hooksDisabled);
  if (disabling)
    return {
      status: "problem",
      detail: `${disabling.path} turns all hooks off`,
      fix: 'Remove "disableAllHooks" from it.',
    };
  const { state, scope } = claudeHooksState(project);
  if (state === "working") return ok(`installed (${scope})`);
  const mend = (): string | null | void => (scope === "global" ? installGlobally(project.warn) : install(project));
  return mendable(state === "absent" ? "not installed" : "incomplete, or Node or ccr has moved", mend);
}

function checkGitHooks({ repo, root }: Project): Finding {
  if (!repo) {
    const cause = existsSync(join(root, ".git")) ? "git is not on PATH" : "this is not a git repository";
    return { status: "warning", detail: `${cause}, so there are no notes`, fix: null };
  }
  const { state, missing } = inspectGitHooks(repo);
  if (state === "working") return ok("installed");
  return mendable(`not installed, overwritten, or Node or ccr has moved: ${missing.join(", ")}`, () =>
    installGitHooks(repo),
  );
}

function checkSwitch({ stateDir }: Project): Finding {
  if (isOn(stateDir)) return ok("on");
  return {
    status: "warning",
    detail: "off, so nothing is recorded",
    fix: `Run ccr on${isOffEverywhere() ? " --global" : ""}.`,
  };
}

function checkFolders({ root, stateDir }: Project): Finding {
  const blocked = [join(stateDir, "spool"), join(root, REPORTS)]
    .flatMap((folder) => ancestors(folder).find(existsSync) ?? [])
    .find((path) => !canAccess(path, "write") || !statSync(path).isDirectory());
  return blocked
    ? { status: "problem", detail: `cannot write to ${blocked}`, fix: "Make it a folder that you can write to." }
    : ok("writable");
}

function checkManifest(project: Project): Finding {
  const { fault } = readManifest(project);
  return fault ? mendable(fault, () => withRecord(project, { repair: true }, () => {})) : ok("readable");
}

function checkSharing({ repo, stateDir }: Project): Finding {
  const risky = repo ? settingsThatPublishNotes(repo) : [];
  if (risky.length > 0) {
    const detail = `with ${risky.join(" and ")}, git push publishes every note, also those that ccr would keep back`;
    return {
      status: "warning",
      detail,
      fix: "Remove that setting, and share notes with ccr push or ccr init --share.",
    };
  }
  const failure = shareFailure(stateDir);
  return failure
    ? { status: "warning", detail: failure, fix: null }
    : ok(isSharing(stateDir) ? "after each git push" : "only by ccr push");
}

const CHECKS: Record<string, (project: Project) => Finding> = {
  Recording: checkSwitch,
  "Claude Code hooks": checkClaudeHooks,
  "git hooks": checkGitHooks,
  Folders: checkFolders,
  Manifest: checkManifest,
  Sharing: checkSharing,
};

/** With `fix`, mends what it can and reports how things stand after that. */
export async function examine(project: Project, fix: boolean): Promise<Check[]> {
  const checks: Check[] = [];
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      const found = check(project);
      const advice = fix ? await found.mend?.() : undefined;
      const { status, detail, fix: todo } = fix && found.mend ? check(project) : found;
      if (status !== found.status) checks.push({ name, status, detail: `${detail} (mended)`, fix: todo });
      else checks.push({ name, status, detail, fix: typeof advice === "string" ? advice : todo });
    } catch (error) {
      checks.push({ name, status: "problem", detail: messageOf(error), fix: null });
    }
  }
  return checks;
}
