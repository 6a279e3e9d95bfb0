import type { HookReply } from "../../lib/agents/agent.js";
import { buildChange } from "../../lib/change/build.js";
import type { LoadedChange } from "../../lib/change/load.js";
import { matchTarget } from "../../lib/change/match-target.js";
import { resolveTarget, sessionTarget } from "../../lib/change/target.js";
import { openProject } from "../../lib/git/project.js";
import { Store } from "../../lib/intent/store/store.js";
import { rewriteReports } from "../../lib/report/write.js";
import { statePath } from "../../lib/state/layout.js";
import { withLock } from "../../lib/state/lock.js";
import { hashId } from "../../lib/support/hash.js";
import { depthOf } from "../commands/depth.js";
import type { HookCall } from "./hook-call.js";

/** The background jobs `render` and `narrate`: the report of a commit, or of `session:ID`, over the pages at `paths`. */
export async function render({ name: job, args: [name = "", ...paths], place, warn }: HookCall): Promise<HookReply> {
  const project = openProject(place, warn);
  const session = /^session:(.+)/.exec(name)?.[1];
  const target = session ? sessionTarget(project, [], session) : resolveTarget(project, name);
  // A note can change while its first report is being rendered. Jobs take turns, so the last one reads the newest note.
  const renderNow = (): Promise<LoadedChange> =>
    withLock(statePath(project.stateDir, "render-*.lock", hashId(name)), async () => {
      const matched = await matchTarget(project, new Store(project.stateDir, warn), target);
      const change = await buildChange(project, matched);
      rewriteReports(project, change, depthOf({}, project.config, change.story), paths);
      return { change, matched };
    });

  const loaded = await renderNow();
  if (job === "narrate" && !loaded.change.story) {
    await (await import("../../lib/report/narrate.js")).narrate(project, loaded, depthOf({}, project.config));
    await renderNow();
  }
  return {};
}
