import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isTracked } from "../git/ignore.js";
import { findWorkTree, mainRoot, type ProjectLocation } from "../git/locate.js";
import { hideOwnFiles, stopHidingOwnFiles } from "../git/own-files.js";
import type { Project } from "../git/project.js";
import { endpointOf, fetchNotes, listRemotes, trackRemoteNotes } from "../git/remotes.js";
import { removeMarks } from "../git/rewrites.js";
import type { Repo } from "../git/run.js";
import { manifestPath, readManifest } from "../intent/store/manifest.js";
import { setSharing } from "../intent/share/state.js";
import { hasRecord, withRecord } from "../intent/sync.js";
import { CcrError, messageOf, type Warn } from "../support/errors.js";
import { pathBelow } from "../support/file-paths.js";
import { makePrivateFolder, remove, removeIfEmpty } from "../support/files.js";
import { claudeFolder, LOCAL_SETTINGS } from "../agents/claude/folders.js";
import { userStateFolder } from "../state/layout.js";
import { StateFile } from "../state/json-file.js";
import { inspectGitHooks, installGitHooks, uninstallGitHooks } from "./git-hooks.js";
import { inspectSettings, installSettings, uninstallSettings, type SettingsFile } from "./settings.js";
import { installSkills, uninstallSkills } from "./skills.js";

const FETCH_DEADLINE_MS = 20_000;

export function userSettings(): SettingsFile {
  return {
    path: join(claudeFolder(), "settings.json"),
    stateDir: userStateFolder(),
  };
}

/** Claude Code applies the main work tree's local settings in the linked ones too. */
export function projectSettings(place: ProjectLocation): SettingsFile {
  return { path: join(mainRoot(place), LOCAL_SETTINGS), stateDir: place.stateDir };
}

/** The repositories that got their git hooks from a session rather than from `ccr init`. */
function adoptedRepos(warn: Warn): StateFile<{ roots: string[] }> {
  return new StateFile(join(userStateFolder(), "repos.json"), { roots: [] }, warn);
}

/** Returns what the user must still do by hand, if anything. */
export function install(project: Project): string | null {
  const { repo, stateDir } = project;
  if (repo && isTracked(repo, LOCAL_SETTINGS)) {
    const fix = `Untrack it with git rm --cached ${LOCAL_SETTINGS}, or run ccr init --global.`;
    throw new CcrError("USAGE", `${LOCAL_SETTINGS} is tracked by git, and ccr changes no tracked file. ${fix}`);
  }
  installSettings(projectSettings(project));
  installSkills(dirname(projectSettings(project).path), project.warn);
  makePrivateFolder(stateDir);
  hideOwnFiles(project);
  if (!repo) return null;
  trackRemoteNotes(repo, true);
  return installGitHooks(repo);
}

/** So that a teammate needs only a clone and `ccr init`. A remote that does not answer costs a warning. */
export function fetchFirstNotes({ repo, warn }: Project): void {
  if (!repo) return;
  for (const remote of listRemotes(repo)) {
    try {
      fetchNotes(repo, endpointOf(repo, remote, "pull", FETCH_DEADLINE_MS));
    } catch (error) {
      warn(`Could not look for notes on ${remote} (${messageOf(error)}). The next git fetch or ccr pull gets them.`);
    }
  }
}

export function installGlobally(warn: Warn): void {
  installSettings(userSettings());
  installSkills(claudeFolder(), warn);
}

/** Brings the hooks in Claude Code's settings, and the copies of the skills, up to date after an upgrade. */
export function refreshInstallation(project: Project): void {
  for (const file of [projectSettings(project), userSettings()]) {
    const { state, outdated } = inspectSettings(file);
    if (outdated) installSettings(file);
    if (state !== "absent") installSkills(dirname(file.path), () => {});
  }
}

/** Gives the repository in use its git hooks where they are missing or old. Returns what to tell the user, once. */
export function ensureGitHooks(project: Project, repo: Repo): string | null {
  const { state, outdated } = inspectGitHooks(repo);
  if (state === "working" && outdated) installGitHooks(repo);
  if (state === "working") return null;
  trackRemoteNotes(repo, true);
  const byHand = installGitHooks(repo) !== null;
  makePrivateFolder(userStateFolder());
  const list = adoptedRepos(project.warn);
  const isNew = !list.data.roots.includes(mainRoot(project));
  if (isNew) list.data.roots.push(mainRoot(project));
  list.save();
  if (byHand)
    return isNew
      ? "ccr: this repository shares its git hooks, so ccr cannot add its own. Run ccr doctor --fix to see how."
      : null;
  return `ccr: added its git hooks to ${project.root}. ccr off pauses it there, and ccr uninstall takes them out.`;
}

/** Notes and reports stay, and so do pending entries: only the manifest that shows them goes. */
export async function uninstall(project: Project): Promise<void> {
  uninstallSkills(dirname(projectSettings(project).path));
  uninstallSettings(projectSettings(project));
  if (hasRecord(project)) await withRecord(project, {}, () => {});
  const { repo } = project;
  setSharing(project.stateDir, false);
  if (repo) {
    uninstallGitHooks(repo);
    trackRemoteNotes(repo, false);
    removeMarks(repo);
  }
  const isOwnManifest = readManifest(project).fault === null && !(repo && isTracked(repo, manifestPath(project)));
  const hadManifest = existsSync(manifestPath(project));
  if (isOwnManifest) remove(manifestPath(project));
  stopHidingOwnFiles(project);
  if (hadManifest || !repo) removeIfEmpty(dirname(manifestPath(project)));
}

/** Takes off the list the repositories that got their hooks from a session, all or those below `root`, to be uninstalled. */
export function releaseAdopted(warn: Warn, root?: string): ProjectLocation[] {
  const list = adoptedRepos(warn);
  const released = list.data.roots.filter((adopted) => root === undefined || pathBelow(root, adopted) !== null);
  list.data.roots = list.data.roots.filter((adopted) => !released.includes(adopted));
  list.save();
  return released.flatMap((adopted) => {
    const place = findWorkTree(adopted);
    return place?.root === adopted && inspectSettings(projectSettings(place)).state === "absent" ? [place] : [];
  });
}

export function uninstallGlobally(): void {
  uninstallSkills(claudeFolder());
  uninstallSettings(userSettings());
  setSharing(userStateFolder(), false);
}
