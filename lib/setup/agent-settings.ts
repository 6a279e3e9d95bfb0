// Keeps ccr's hooks in the agent's settings of a project. git ignores that file, so `git clean -x` removes it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AgentInstaller, InstallScope, InstallState } from "../agents/agent.js";
import { chooseAgents, chosenAgents, clearChosenAgents } from "../agents/chosen.js";
import { DEFAULT_INSTALLER, INSTALLERS } from "../agents/installers.js";
import { mainWorkTreeRoot, type ProjectLocation } from "../git/locate.js";
import { linkedWorkTrees } from "../git/work-trees.js";
import { statePath } from "../state/layout.js";
import { groupBy } from "../support/collections.js";
import { describeFileError, type Warn } from "../support/errors.js";
import { makePrivateFolder, remove, writeAtomic } from "../support/files.js";
import { escapeControls } from "../support/text.js";

/** Whether any agent's settings have ccr's hooks, working or not. */
export function hasAgentHooks(scope: InstallScope): boolean {
  return INSTALLERS.some((installer) => installer.inspect(scope).state !== "absent");
}

/** The agents that `ccr init` was run for. Until `--agent` names another, that is the default one. */
export function wantedInstallers(scope: InstallScope): AgentInstaller[] {
  const names = chosenAgents(scope);
  return names.length > 0 ? INSTALLERS.filter(({ name }) => names.includes(name)) : [DEFAULT_INSTALLER];
}

/** Whether an agent runs ccr's hooks in this project, and which settings it gets them from. */
export function agentHooksState(
  project: ProjectLocation,
  installer = DEFAULT_INSTALLER,
): { state: InstallState; scope: "project" | "global" | "plugin" | null } {
  const [own, global] = [installer.inspect(project), installer.inspect("global")];
  if (own.state !== "absent") return { state: own.state, scope: "project" };
  if (global.state !== "absent") return { state: global.state, scope: "global" };
  const hasPlugin = own.pluginEnabled || global.pluginEnabled;
  return hasPlugin ? { state: "working", scope: "plugin" } : { state: "absent", scope: null };
}

/** A settings file that cannot be read may have them, and its check then says what is wrong. */
function mayHaveHooks(project: ProjectLocation, installer: AgentInstaller): boolean {
  try {
    return agentHooksState(project, installer).state !== "absent";
  } catch {
    return true;
  }
}

/** The agents to report on: those that are set up here or for all projects, and the default one if none is. */
export function installersInUse(project: ProjectLocation): AgentInstaller[] {
  const names = [...chosenAgents(project), ...chosenAgents("global")];
  if (names.length === 0) return [DEFAULT_INSTALLER];
  return INSTALLERS.filter((one) => names.includes(one.name) || mayHaveHooks(project, one));
}

/** Adds to the agents that are set up already. */
export function addWantedInstallers(scope: InstallScope, added: readonly AgentInstaller[]): void {
  if (chosenAgents(scope).length === 0 && added.every((installer) => installer === DEFAULT_INSTALLER)) return;
  const wasSetUp = hasAgentHooks(scope) || (scope !== "global" && existsSync(watchList(scope)));
  const names = [...(wasSetUp ? wantedInstallers(scope) : []), ...added].map(({ name }) => name);
  chooseAgents(scope, names);
}

/** The work trees that need settings of their own. Claude Code applies those of the main one in the linked ones. */
function settingsPlaces(place: ProjectLocation, installer: AgentInstaller): ProjectLocation[] {
  const trees = [place, ...linkedWorkTrees(place)];
  const distinct = [...groupBy(trees, (tree) => installer.settingsPath(tree)).values()].flatMap(
    ([first]) => first ?? [],
  );
  if (installer !== DEFAULT_INSTALLER) return distinct;
  // A bare repository has no main one. There each work tree keeps its earlier settings in its own git folder.
  return distinct.map((tree) =>
    tree.repo && tree.repo.gitDir !== tree.repo.commonDir && mainWorkTreeRoot(tree) === tree.root
      ? { ...tree, stateDir: join(tree.repo.gitDir, "ccr") }
      : tree,
  );
}

function watchList({ stateDir }: ProjectLocation): string {
  return statePath(stateDir, "settings-files");
}

/** Lists the files for hooks/git.sh, which looks at them after each commit. */
function watchSettings(place: ProjectLocation): void {
  if (!place.repo) return;
  const paths = wantedInstallers(place).flatMap((installer) =>
    settingsPlaces(place, installer).map((tree) => installer.settingsPath(tree)),
  );
  const lines = paths.filter(existsSync).map((path) => `${path}\n`);
  makePrivateFolder(place.stateDir);
  writeAtomic(watchList(place), lines.join(""));
}

export function installAgentHooks(place: ProjectLocation, installers: readonly AgentInstaller[], warn: Warn): void {
  for (const installer of installers)
    for (const tree of settingsPlaces(place, installer)) installer.install(tree, warn);
  addWantedInstallers(place, installers);
  watchSettings(place);
}

export function uninstallAgentHooks(place: ProjectLocation): void {
  for (const installer of INSTALLERS) for (const tree of settingsPlaces(place, installer)) installer.uninstall(tree);
  clearChosenAgents(place);
  remove(watchList(place));
}

/** Where `ccr init` was run, gives each work tree the settings that it lacks. Returns what to tell the user. */
export function ensureAgentHooks(place: ProjectLocation, warn: Warn): string | null {
  if (!place.repo || !(existsSync(watchList(place)) || hasAgentHooks(place))) return null;
  const written: string[] = [];
  for (const installer of wantedInstallers(place)) {
    for (const tree of settingsPlaces(place, installer)) {
      try {
        const seen = [tree, "global" as const].map((scope) => installer.inspect(scope));
        if (seen.some(({ state, pluginEnabled }) => state !== "absent" || pluginEnabled)) continue;
        installer.install(tree, warn);
        written.push(installer.settingsPath(tree));
      } catch (error) {
        warn(`Edits in ${tree.root} may not be recorded: ${describeFileError(error)} Then run ccr init there.`);
      }
    }
  }
  watchSettings(place);
  if (written.length === 0) return null;
  return `ccr: its hooks were missing from ${escapeControls(written.join(" and "))}, so it added them. ccr uninstall takes them out.`;
}
