import { DEFAULT_INSTALLER } from "../../lib/agents/installers.js";
import { clearDistilling, setDistillingGlobally } from "../../lib/distill/switch.js";
import { locateProject } from "../../lib/git/locate.js";
import { openProject, projectAt } from "../../lib/git/project.js";
import { stateDirOf } from "../../lib/live/store/log.js";
import type { ReviewListing } from "../../lib/live/store/registry.js";
import { uninstallReviews } from "../../lib/live/switch.js";
import { hasAgentHooks } from "../../lib/setup/agent-settings.js";
import { takeAutoInstalled, uninstall as uninstallFrom, uninstallGlobally } from "../../lib/setup/install.js";
import { escapeControls } from "../../lib/support/text.js";
import type { Context } from "../context.js";
import { drainPrompts } from "./reflect/drain.js";

export async function uninstall({ global = false }: { global?: boolean }, context: Context): Promise<void> {
  const { warn } = context;
  const own = global ? [] : [projectAt(context)];
  if (global) uninstallGlobally();
  if (global) setDistillingGlobally(false);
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
  const roots = projects.map(({ root }) => root);
  await context.print({ global, roots }, () => [
    ...(global ? [DEFAULT_INSTALLER.settingsPath("global"), ...roots] : roots).map(
      (place) => `Removed ccr from ${escapeControls(place)}.`,
    ),
    ...closed.map((id) => `Closed live review ${id}.`),
    "Notes, reports and pending reasons are kept.",
  ]);
}
