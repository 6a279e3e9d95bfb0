import { locateProject } from "../../../lib/git/locate.js";
import { projectAt } from "../../../lib/git/project.js";
import { enterJobIfAny } from "../../../lib/review/background-job.js";
import { gateVerdict, parseSeverity, writeGateVerdict, type GateVerdict } from "../../../lib/review/gates/ci-gate.js";
import { reviewLines } from "../../../lib/review/output/terminal.js";
import { failureLines, omissionLines } from "../../../lib/review/output/wording.js";
import { messageOf } from "../../../lib/support/errors.js";
import { pluralize } from "../../../lib/support/text.js";
import { printError, type Context } from "../../context.js";
import { runInBackground } from "./background.js";
import { asksForGate, refuseFlags, type ReviewFlags } from "./flags.js";
import { prepareReview } from "./prepare.js";
import { checkOutput, writeOutFile, writePage } from "./print.js";
import { runAndSave } from "./run.js";

function verdictLine({ pass, partial, blockingCount, severityFloor }: GateVerdict, files: readonly string[]): string {
  if (pass && files.length === 0) return "Gate: passed, since there was nothing to review.";
  const found = `${pluralize(blockingCount, "finding")} at ${severityFloor} or above`;
  if (pass) return `Gate: passed, with ${found}.`;
  return `Gate: failed, with ${found}${partial ? ", and part of the review did not finish" : ""}.`;
}

/** Writes a failing verdict after a usage error, so that the file never keeps an earlier pass. */
export function failGateIfRequested(args: readonly string[]): void {
  try {
    if (asksForGate(args)) writeGateVerdict(locateProject(process.cwd()), gateVerdict(null, "CRITICAL"));
  } catch (error) {
    printError(messageOf(error));
  }
}

export async function gate(flags: ReviewFlags, context: Context): Promise<number> {
  const jobProgress = enterJobIfAny();
  // A failing verdict is written first, so that a run which throws or is killed leaves no earlier pass.
  writeGateVerdict(locateProject(context.cwd), gateVerdict(null, "CRITICAL"));
  const project = projectAt(context);
  const floor = parseSeverity(flags.severity ?? "critical");
  refuseFlags(flags, "the gate", ["dryRun", "delta", "open"]);
  if (flags.out === undefined) refuseFlags(flags, "the gate, unless there is an --out", ["format"]);
  checkOutput(flags, context);
  writeGateVerdict(project, gateVerdict(null, floor));

  if (flags.background && !jobProgress) return runInBackground(flags, context);

  const prepared = await prepareReview(project, { ...flags, force: true, ci: true }, context);
  if (!prepared) return 1;
  const saved = await runAndSave(prepared, jobProgress ?? undefined);
  const verdict = gateVerdict(saved.review, floor);
  await writePage(project, saved);
  await writeOutFile(saved, flags, context);
  writeGateVerdict(project, verdict);
  // The verdict's JSON has no field for failures and skips, so they become warnings.
  if (flags.json)
    for (const line of [...failureLines(saved.review), ...omissionLines(saved.review)]) context.warn(line);
  const posting = await prepared.post?.(saved.review);
  if (posting?.failure) context.warn(posting.failure.message);
  await context.print(verdict, () => [
    ...reviewLines(saved.review, context.colors),
    ...(posting?.lines ?? []),
    verdictLine(verdict, saved.review.files),
  ]);
  return verdict.pass ? 0 : 1;
}
