import { currentSession, shellTimeLeft } from "../../../lib/agents/current.js";
import { locate } from "../../../lib/git/locate.js";
import { awaitJob, readJob, startReviewJob } from "../../../lib/review/job.js";
import { shippedText } from "../../../lib/review/shipped.js";
import { CcrError } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { writeOut } from "../../stdout.js";
import { asksForGate, type Flags } from "./flags.js";

export async function wait(flags: Flags, context: Context): Promise<number> {
  const job = await awaitJob(locate(context.cwd), shellTimeLeft());
  if (!job) throw new CcrError("NOT_FOUND", "No review was started with --background here.");
  if (job.state === "interrupted")
    throw new CcrError("NOT_FOUND", "The review was interrupted. Start it again: finished calls are not repeated.");
  if (job.state === "running") {
    await context.print({ running: true, progress: job.progress }, () => [
      `The review is still running${job.progress && ` (${escapeControls(job.progress)})`}.`,
      "Run `ccr review wait` now, and again until it prints the result.",
    ]);
    // A gate that has not finished has not passed.
    return asksForGate([job.args].flat()) ? 1 : 0;
  }
  process.stderr.write(job.stderr);
  // A review in another format than text is for a program.
  const offersMenu = job.status === 0 && currentSession() && !flags.json && /^Page: /m.test(job.stdout);
  if (flags.json && !/^($|\{)/.test(job.stdout))
    throw new CcrError("USAGE", "That review was started without --json. Use ccr review show --json.");
  writeOut(offersMenu ? `${job.stdout}\n${shippedText("menu")}\n` : job.stdout);
  return job.status;
}

/** Runs this very command as a job, and waits for it as long as a Bash call may. */
export async function inBackground(flags: Flags, context: Context): Promise<number> {
  await startReviewJob(locate(context.cwd), context.cwd, process.argv.slice(2));
  return wait(flags, context);
}

export async function stop(_: Flags, context: Context): Promise<void> {
  const place = locate(context.cwd);
  const job = readJob(place);
  const stopped = job?.state === "running" && process.kill(job.pid, "SIGTERM");
  await awaitJob(place, 10_000);
  await context.print({ stopped }, () => [
    stopped ? "Stopped. Its finished calls are saved." : "No review is running.",
  ]);
}
