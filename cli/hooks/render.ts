import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildChange } from "../../lib/change/build.js";
import { resolveTarget } from "../../lib/change/target.js";
import type { HookReply } from "../../lib/claude/session.js";
import { openProject } from "../../lib/git/project.js";
import { Store } from "../../lib/intent/store.js";
import { writeReport } from "../../lib/report/write.js";
import { withLock } from "../../lib/support/lock.js";
import type { HookCall } from "../hook.js";

/** A background job: renders a commit's report over the pages at `paths`. */
export async function render({ args: [commit = "", ...paths], place, warn }: HookCall): Promise<HookReply> {
  const warnings: string[] = [];
  const project = openProject(place, (message) => {
    warnings.push(message);
    warn(message);
  });
  const target = resolveTarget(project, commit);
  // A note can change while its first report is being rendered. Taking turns, the last job reads the last note.
  await withLock(join(project.stateDir, `render-${target.head}.lock`), async () => {
    const change = await buildChange(project, new Store(project.stateDir, warn), target, warnings);
    // An amend may have removed a report meanwhile.
    for (const path of paths.filter(existsSync))
      writeReport(project, change, { mode: "quick", level: project.config.default_level }, path);
  });
  return {};
}
