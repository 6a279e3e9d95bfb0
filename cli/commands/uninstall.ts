import { clearDistilling, setDistillingGlobally } from "../../lib/distill/switch.js";
import { locateProject } from "../../lib/git/locate.js";
import { openProject, projectAt } from "../../lib/git/project.js";
import { stateDirOf } from "../../lib/live/store/log.js";
import type { ReviewListing } from "../../lib/live/store/registry.js";
import { uninstallReviews } from "../../lib/live/switch.js";
import { agentHooksState, hasAgentHooks, wantedInstallers } from "../../lib/setup/agent-settings.js";
import { takeAutoInstalled, uninstall as uninstallFrom, uninstallGlobally } from "../../lib/setup/install.js";
import { hasTeamFiles, withoutTeamSetup, writeTeamFiles } from "../../lib/setup/team/team-files.js";
import { escapeControls } from "../../lib/support/text.js";
import type { Context } from "../context.js";
import { drainPrompts } from "./reflect/drain.js";

export async function uninstall(options: { global?: boolean; team?: boolean }, context: Context): Promise<void> {
  const { global = false } = options;
  const { warn } = context;
  const own = global ? [] : [projectAt(context)];
  const changed = options.team ? own.flatMap((project) => writeTeamFiles(project, withoutTeamSetup(project))) : [];
  const globalFiles = global ? wantedInstallers("global").map((installer) => installer.settingsPath("global")) : [];
  if (global) {
    uninstallGlobally();
    setDistillingGlobally(false);
  }
  const projects = [...own, ...takeAutoInstalled(warn, own[0]?.root).map((place) => openProject(place, warn))];
  for (const project of projects) {
    await uninstallFrom(project);
    clearDistilling(project);
    await drainPrompts(project, warn);
  }
  const hasLostHooks = ({ root, folder }: ReviewListing): boolean =>
    global ? !hasAgentHooks(locateProject(root)) : projects.some(({ stateDir }) => stateDir === stateDirOf(folder));
  const closed = await uninstallReviews(hasLostHooks, warn);
  if (!global && hasAgentHooks("global")) {
    warn("ccr is also set up for all projects, and will come back here. Run ccr off, or ccr uninstall --global.");
  }
  if (own.some((project) => agentHooksState(project).scope === "plugin"))
    warn("ccr's plugin is installed, and will set it up here again. Run ccr off, or uninstall the plugin in /plugin.");
  const roots = projects.map(({ root }) => root);
  await context.print({ global, roots, team_files: changed }, () => [
    ...[...globalFiles, ...roots].map((place) => `Removed ccr from ${escapeControls(place)}.`),
    ...closed.map((id) => `Closed live review ${id}.`),
    ...(changed.length > 0 ? [`Took out the team's set-up. Commit the change to ${changed.join(", ")}.`] : []),
    ...(own.some(hasTeamFiles)
      ? ["The files of ccr init --team stay for your teammates; ccr uninstall --team takes them out."]
      : []),
    "Notes, reports and pending reasons are kept.",
  ]);
}
