import { withCommandName } from "../../../lib/agents/command-name.js";
import { currentSession, shellTimeLeft } from "../../../lib/agents/current.js";
import { refuseInAgentSandbox } from "../../../lib/agents/sandbox.js";
import { locateProject } from "../../../lib/git/locate.js";
import { readJob, startReviewJob, waitForJob } from "../../../lib/review/background-job.js";
import { readPrompt } from "../../../lib/review/prompts/read-prompt.js";
import { CcrError } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { writeOut } from "../../stdout.js";
import { asksForGate, type ReviewFlags } from "./flags.js";

export async function wait(flags: ReviewFlags, context: Context): Promise<number> {
  refuseInAgentSandbox("see a background review");
  const job = await waitForJob(locateProject(context.cwd), shellTimeLeft());
  if (!job) throw new CcrError("NOT_FOUND", "No review was started with --background here.");
  if (job.state === "interrupted")
    throw new CcrError("NOT_FOUND", "The review was interrupted. Start it again: finished calls are not repeated.");
  if (job.state === "running") {
    await context.print({ running: true, progress: job.progress }, () => [
      `The review is still running${job.progress && ` (${escapeControls(job.progress)})`}.`,
      withCommandName("Run `ccr review wait` now, and again until it prints the result."),
    ]);
    // A gate that has not finished has not passed.
    return asksForGate([job.args].flat()) ? 1 : 0;
  }
  process.stderr.write(job.stderr);
  // The menu is added only to text output, since any other format is for a program.
  const offersMenu = job.status === 0 && currentSession() && !flags.json && /^Page: /m.test(job.stdout);
  if (flags.json && !/^($|\{)/.test(job.stdout))
    throw new CcrError("USAGE", "That review was started without --json. Use ccr review show --json.");
  writeOut(offersMenu ? `${job.stdout}\n${withCommandName(readPrompt("menu"))}\n` : job.stdout);
  return job.status;
}

/** Runs the same command as a job, and waits as long as the agent's shell call allows. */
export async function runInBackground(flags: ReviewFlags, context: Context): Promise<number> {
  refuseInAgentSandbox("keep a review running");
  await startReviewJob(locateProject(context.cwd), context.cwd, process.argv.slice(2));
  return wait(flags, context);
}

export async function stop(_: ReviewFlags, context: Context): Promise<void> {
  refuseInAgentSandbox("see a background review");
  const place = locateProject(context.cwd);
  const job = readJob(place);
  const stopped = job?.state === "running" && process.kill(job.pid, "SIGTERM");
  await waitForJob(place, 10_000);
  await context.print({ stopped }, () => [
    stopped ? "Stopped. Its finished calls are saved." : "No review is running.",
  ]);
}
