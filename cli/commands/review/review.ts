import { projectAt } from "../../../lib/git/project.js";
import { attendJob } from "../../../lib/review/job.js";
import { planLines, showPlan } from "../../../lib/review/output/plan.js";
import { planReview } from "../../../lib/review/plan.js";
import { openInBrowser } from "../../../lib/state/jobs.js";
import type { Context } from "../../context.js";
import { inBackground } from "./background.js";
import { refuseFlags, type Flags } from "./flags.js";
import { gate } from "./gate.js";
import { perform, prepare } from "./prepare.js";
import { checkOutput, printReview, writeOut, writePage } from "./print.js";

export async function review(flags: Flags, context: Context): Promise<number> {
  if (flags.ci) return gate(flags, context);
  const jobProgress = attendJob();
  refuseFlags(flags, "ccr review, but with ccr review gate", ["severity"]);
  checkOutput(flags, context);
  if (flags.background && !jobProgress && !flags.dryRun) return inBackground(flags, context);

  const prepared = await prepare(projectAt(context), flags, context);
  if (!prepared) return 0;
  const { project, change, options, earlier } = prepared;
  if (flags.dryRun) {
    const plan = showPlan(planReview(project, change, options));
    const lines = planLines(plan, project.config.review.verifierModel);
    await context.print({ ...plan, warnings: context.warnings }, () => lines);
    return 0;
  }
  const isUnchanged = earlier !== undefined && change.files.length === 0;
  if (isUnchanged) context.warn("Nothing has changed since the last review, which stands.");
  const saved = isUnchanged ? earlier : await perform(prepared, jobProgress ?? undefined);
  const page = await writePage(project, saved);
  if (flags.open && page) openInBrowser(page, context.warn);
  const posting = await prepared.post?.(saved.review);
  const lines = [...(page ? [`Page: ${page}`] : []), ...(posting?.lines ?? [])];
  await printReview(saved, flags, context, { fields: { report: page, posted: posting?.posted }, lines });
  await writeOut(saved, flags, context);
  if (posting?.failure) throw posting.failure;

  const { axes, failures } = saved.review;
  if (axes.length === 0 || axes.some(({ answered }) => answered)) return 0;
  context.warn(`No reviewer answered: ${failures.at(-1)?.message}`);
  return 2;
}
