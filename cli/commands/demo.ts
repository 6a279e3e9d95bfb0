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
  const project = projectAt({ cwd: runDemo(folder && resolve(folder)), warn });
  const commit = resolveCommit(requireRepo(project, "the demo"), "HEAD") ?? "";
  const [report] = reportsOf(project, commit);
  // The commit's hook renders it in the background.
  for (const deadline = Date.now() + DEADLINE_MS; report && isPlaceholder(report) && Date.now() < deadline;)
    await sleep(50);
  if (!report || isPlaceholder(report)) {
    throw new CcrError("NOT_FOUND", `The demo's commit got no report. Run ccr doctor in ${project.root} to see why.`);
  }
  process.stderr.write(
    `An example Claude Code session was replayed and committed in ${project.root}\n` +
      "There, try ccr show, ccr why src/orders.ts:15 or git notes --ref claude-intent show. Its report:\n",
  );
  await print({ repo: project.root, commit, report }, () => [report]);
}
