import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { AgentInstaller } from "../agents/agent.js";
import { clearChosenAgents } from "../agents/chosen.js";
import { DEFAULT_INSTALLER, INSTALLERS } from "../agents/installers.js";
import { isTracked } from "../git/file-rules/ignore.js";
import { removeManifestFile } from "../git/file-rules/manifest-file.js";
import { hideOwnFiles, stopHidingOwnFiles } from "../git/file-rules/own-files.js";
import { findWorkTree, mainWorkTreeRoot, type ProjectLocation } from "../git/locate.js";
import type { Project } from "../git/project.js";
import { endpointOf, fetchNotes, listRemotes, trackRemoteNotes } from "../git/remotes.js";
import type { Repo } from "../git/run.js";
import { removeMarks } from "../intent/notes/marks.js";
import { stopSharing } from "../intent/share/status.js";
import { manifestPath, readManifest } from "../intent/store/manifest.js";
import { hasRecord, updateRecord } from "../intent/sync.js";
import { StateFile } from "../state/json-file.js";
import { userStateFolder, userStatePath } from "../state/layout.js";
import { messageOf, type Warn } from "../support/errors.js";
import { relativePathInside } from "../support/file-paths.js";
import { makePrivateFolder, removeIfEmpty } from "../support/files.js";
import { addWantedInstallers, hasAgentHooks, installAgentHooks, uninstallAgentHooks } from "./agent-settings.js";
import {
  inspectGitHooks,
  installGitHooks,
  stopWatchingGitHooks,
  uninstallGitHooks,
  watchGitHooks,
} from "./git-hooks.js";
import { clearAsked } from "./team/share-question.js";

const FETCH_DEADLINE_MS = 20_000;

/** The repositories that got their git hooks from a session rather than from `ccr init`. */
function autoInstalledRepos(warn: Warn): StateFile<{ roots: string[] }> {
  return new StateFile(userStatePath("repos.json"), { roots: [] }, warn);
}

/** Returns what the user must still do by hand, if anything. */
export function install(project: Project, installers: readonly AgentInstaller[] = [DEFAULT_INSTALLER]): string | null {
  const { repo, stateDir } = project;
  installAgentHooks(project, installers, project.warn);
  makePrivateFolder(stateDir);
  hideOwnFiles(project);
  if (!repo) return null;
  trackRemoteNotes(repo, true);
  return installGitHooks(repo);
}

/** Fetches each remote's notes, so that a teammate needs only a clone and `ccr init`. A failure is only a warning. */
export function fetchFirstNotes({ repo, warn }: Project): void {
  if (!repo) return;
  for (const remote of listRemotes(repo)) {
    try {
      fetchNotes(repo, endpointOf(repo, remote, FETCH_DEADLINE_MS));
    } catch (error) {
      warn(`Could not look for notes on ${remote} (${messageOf(error)}). The next git fetch or ccr pull gets them.`);
    }
  }
}

export function installGlobally(warn: Warn, installers: readonly AgentInstaller[] = [DEFAULT_INSTALLER]): void {
  for (const installer of installers) installer.install("global", warn);
  addWantedInstallers("global", installers);
}

/** Brings the hooks in the agents' settings, and the copies of the skills, up to date after an upgrade. */
export function refreshInstallation(project: Project): void {
  for (const installer of INSTALLERS) for (const scope of [project, "global"] as const) installer.refresh(scope);
  if (existsSync(manifestPath(project))) hideOwnFiles(project);
}

/** Gives the repository in use its git hooks where they are missing or old. Returns what to tell the user, once. */
export function ensureGitHooks(project: Project, repo: Repo): string | null {
  // A remote may have been added since.
  trackRemoteNotes(repo, true);
  const { state, outdated } = inspectGitHooks(repo);
  if (state === "working" && outdated) installGitHooks(repo);
  else if (state === "working") watchGitHooks(repo);
  if (state === "working") return null;
  const byHand = installGitHooks(repo) !== null;
  makePrivateFolder(userStateFolder());
  const list = autoInstalledRepos(project.warn);
  const isNew = !list.data.roots.includes(mainWorkTreeRoot(project));
  if (isNew) list.data.roots.push(mainWorkTreeRoot(project));
  list.save();
  const shared = "ccr: this repository shares its git hooks, so ccr cannot add its own.";
  if (byHand) return isNew ? `${shared} Run ccr doctor --fix to see how.` : null;
  return `ccr: added its git hooks to ${project.root}. ccr off pauses it there, and ccr uninstall takes them out.`;
}

/** Notes and reports stay, and so do pending entries: only the manifest that shows them goes. */
export async function uninstall(project: Project): Promise<void> {
  uninstallAgentHooks(project);
  if (hasRecord(project)) await updateRecord(project, () => {});
  const { repo } = project;
  stopSharing(project.stateDir);
  clearAsked(project);
  if (repo) {
    uninstallGitHooks(repo);
    stopWatchingGitHooks(repo);
    trackRemoteNotes(repo, false);
    removeMarks(repo);
  }
  const isOwnManifest = readManifest(project).fault === null && !(repo && isTracked(repo, manifestPath(project)));
  const hadManifest = existsSync(manifestPath(project));
  if (isOwnManifest) removeManifestFile(project);
  stopHidingOwnFiles(project);
  if (hadManifest || !repo) removeIfEmpty(dirname(manifestPath(project)));
}

/** Returns and forgets the repositories that got their git hooks from a session: all, or those below `root`. */
export function takeAutoInstalled(warn: Warn, root?: string): ProjectLocation[] {
  const list = autoInstalledRepos(warn);
  const taken = list.data.roots.filter((listed) => root === undefined || relativePathInside(root, listed) !== null);
  list.data.roots = list.data.roots.filter((listed) => !taken.includes(listed));
  list.save();
  return taken.flatMap((listed) => {
    const place = findWorkTree(listed);
    return place?.root === listed && !hasAgentHooks(place) ? [place] : [];
  });
}

export function uninstallGlobally(): void {
  for (const installer of INSTALLERS) installer.uninstall("global");
  clearChosenAgents("global");
  stopSharing(userStateFolder());
}
