import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { resolveCommit } from "../../lib/git/commits.js";
import { requireRepo } from "../../lib/git/locate.js";
import { projectAt } from "../../lib/git/project.js";
import { isPlaceholder, reportsOf } from "../../lib/report/folder.js";
import { runDemo } from "../../lib/setup/demo.js";
import { CcrError } from "../../lib/support/errors.js";
import type { Context } from "../context.js";

const DEADLINE_MS = 60_000;

export async function demo({ folder }: { folder?: string }, { warn, print }: Context): Promise<void> {
  const { root, tour } = runDemo(folder && resolve(folder));
  const project = projectAt({ cwd: root, warn });
  const commit = resolveCommit(requireRepo(project, "the demo"), "HEAD") ?? "";
  const [report] = reportsOf(project, commit);
  // The commit's hook renders it in the background.
  for (const deadline = Date.now() + DEADLINE_MS; report && isPlaceholder(report) && Date.now() < deadline;)
    await sleep(50);
  if (!report || isPlaceholder(report)) {
    throw new CcrError("NOT_FOUND", `The demo's commit got no report. Run ccr doctor in ${project.root} to see why.`);
  }
  // stdout has only the path, so that `open "$(ccr demo)"` works.
  process.stderr.write(`${tour.join("\n")}\n`);
  await print({ repo: project.root, commit, report }, () => [report]);
}
