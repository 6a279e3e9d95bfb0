import { locate } from "../../lib/git/locate.js";
import { openProject, projectAt } from "../../lib/git/project.js";
import { stateDirOf } from "../../lib/live/store/log.js";
import type { Listing } from "../../lib/live/store/registry.js";
import { retireReviews } from "../../lib/live/switch.js";
import {
  projectSettings,
  releaseAdopted,
  uninstall as uninstallFrom,
  uninstallGlobally,
  userSettings,
} from "../../lib/setup/install.js";
import { inspectSettings } from "../../lib/setup/settings.js";
import { escapeControls } from "../../lib/support/text.js";
import type { Context } from "../context.js";
import { drainPrompts } from "./reflect/drain.js";

export async function uninstall({ global = false }: { global?: boolean }, context: Context): Promise<void> {
  const { warn } = context;
  const own = global ? [] : [projectAt(context)];
  if (global) uninstallGlobally();
  const projects = [...own, ...releaseAdopted(warn, own[0]?.root).map((place) => openProject(place, warn))];
  for (const project of projects) {
    await uninstallFrom(project);
    await drainPrompts(project, warn);
  }
  const hasLostHooks = ({ root, folder }: Listing): boolean =>
    global
      ? inspectSettings(projectSettings(locate(root))).state === "absent"
      : projects.some(({ stateDir }) => stateDir === stateDirOf(folder));
  const closed = await retireReviews(hasLostHooks, warn);
  if (!global && inspectSettings(userSettings()).state !== "absent") {
    warn("ccr is also set up for all projects, and will come back here. Run ccr off, or ccr uninstall --global.");
  }
  const roots = projects.map(({ root }) => root);
  await context.print({ global, roots }, () => [
    ...(global ? [userSettings().path, ...roots] : roots).map((place) => `Removed ccr from ${escapeControls(place)}.`),
    ...closed.map((id) => `Closed live review ${id}.`),
    "Notes, reports and pending reasons are kept.",
  ]);
}
