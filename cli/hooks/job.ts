import type { HookReply } from "../../lib/agents/agent.js";
import { openProject, type Project } from "../../lib/git/project.js";
import { workTreeNamed } from "../../lib/git/work-trees.js";
import { idleJobs, runJob, type JobName, type OwedJob } from "../../lib/jobs/owed.js";
import { codeOf, describeFileError } from "../../lib/support/errors.js";
import type { HookCall } from "./hook-call.js";

type JobHandler = (project: Project, args: string[]) => Promise<void>;

const HANDLERS: Record<JobName, () => Promise<JobHandler>> = {
  report: async () => (await import("./render.js")).reportJob,
  render: async () => (await import("./render.js")).renderJob,
  narrate: async () => (await import("./render.js")).narrateJob,
  distill: async () => (await import("./distill.js")).distillJob,
};

/** `ccr hook job ID` runs an owed job, and then those that nobody has begun, such as the ones that it leads to. */
export async function job({ args: [first], place, warn }: HookCall): Promise<HookReply> {
  const tried = new Set<string>();
  const next = (): string | undefined =>
    idleJobs(place).find(({ id, attempts }) => attempts === 0 && !tried.has(id))?.id;
  for (let id = first; id; id = next()) {
    tried.add(id);
    let claimed: OwedJob | undefined;
    try {
      await runJob(place, id, async (owed) => {
        claimed = owed;
        const handler = await HANDLERS[owed.name]();
        // The report of a work tree that has been removed goes to this one.
        await handler(openProject(workTreeNamed(place, owed.tree) ?? place, warn), owed.args);
      });
    } catch (error) {
      // Another process took the job at the same moment.
      if (!claimed && codeOf(error) === "LOCKED") continue;
      warn(`Its ${claimed?.name ?? "background"} job failed: ${describeFileError(error)}`);
    }
  }
  return {};
}
