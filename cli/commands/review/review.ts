import { projectAt } from "../../../lib/git/project.js";
import { enterJobIfAny } from "../../../lib/review/background-job.js";
import { dryRunDocument, planLines } from "../../../lib/review/output/dry-run.js";
import { planReview } from "../../../lib/review/plan/plan.js";
import { openInBrowser } from "../../../lib/state/jobs.js";
import type { Context } from "../../context.js";
import { runInBackground } from "./background.js";
import { refuseFlags, type ReviewFlags } from "./flags.js";
import { gate } from "./gate.js";
import { prepareReview } from "./prepare.js";
import { checkOutput, printReview, writeOutFile, writePage } from "./print.js";
import { runAndSave } from "./run.js";

export async function review(flags: ReviewFlags, context: Context): Promise<number> {
  if (flags.ci) return gate(flags, context);
  const jobProgress = enterJobIfAny();
  refuseFlags(flags, "ccr review, but with ccr review gate", ["severity"]);
  checkOutput(flags, context);
  if (flags.background && !jobProgress && !flags.dryRun) return runInBackground(flags, context);

  const prepared = await prepareReview(projectAt(context), flags, context);
  if (!prepared) return 0;
  const { project, change, options, earlier } = prepared;
  if (flags.dryRun) {
    const plan = dryRunDocument(await planReview(project, change, options));
    const lines = planLines(plan, { model: project.config.review.verifierModel, isOnlyOne: options.oneVerifier });
    await context.print({ ...plan, warnings: context.warnings }, () => lines);
    return 0;
  }
  const isUnchanged = earlier !== undefined && change.files.length === 0;
  if (isUnchanged) context.warn("Nothing has changed since the last review, which stands.");
  const saved = isUnchanged ? earlier : await runAndSave(prepared, jobProgress ?? undefined);
  const page = await writePage(project, saved);
  if (flags.open && page) openInBrowser(page, context.warn);
  const posting = await prepared.post?.(saved.review);
  const lines = [...(page ? [`Page: ${page}`] : []), ...(posting?.lines ?? [])];
  await printReview(saved, flags, context, { fields: { report: page, posted: posting?.posted }, lines });
  await writeOutFile(saved, flags, context);
  if (posting?.failure) throw posting.failure;

  const { axes, failures } = saved.review;
  if (axes.length === 0 || axes.some(({ answered }) => answered)) return 0;
  context.warn(`No reviewer answered: ${failures.at(-1)?.message}`);
  return 2;
}
