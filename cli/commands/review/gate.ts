import { locate } from "../../../lib/git/locate.js";
import { projectAt } from "../../../lib/git/project.js";
import { gateVerdict, severityNamed, writeGateVerdict, type GateVerdict } from "../../../lib/review/gate.js";
import { attendJob } from "../../../lib/review/job.js";
import { reviewLines } from "../../../lib/review/output/terminal.js";
import { failureLines, omissionLines } from "../../../lib/review/output/wording.js";
import { messageOf } from "../../../lib/support/errors.js";
import { pluralize } from "../../../lib/support/text.js";
import { printError, type Context } from "../../context.js";
import { inBackground } from "./background.js";
import { asksForGate, refuseFlags, type Flags } from "./flags.js";
import { perform, prepare } from "./prepare.js";
import { checkOutput, writeOut, writePage } from "./print.js";

function verdictLine({ pass, partial, blockingCount, severityFloor }: GateVerdict, files: readonly string[]): string {
  if (pass && files.length === 0) return "Gate: passed, since there was nothing to review.";
  const found = `${pluralize(blockingCount, "finding")} at ${severityFloor} or above`;
  if (pass) return `Gate: passed, with ${found}.`;
  return `Gate: failed, with ${found}${partial ? ", and part of the review did not finish" : ""}.`;
}

/** After a usage error, so that no earlier pass outlives it. */
export function shutIfAsked(args: readonly string[]): void {
  try {
    if (asksForGate(args)) writeGateVerdict(locate(process.cwd()), gateVerdict(null, "CRITICAL"));
  } catch (error) {
    printError(messageOf(error));
  }
}

export async function gate(flags: Flags, context: Context): Promise<number> {
  const jobProgress = attendJob();
  // First of all, so that no earlier pass outlives a run that is malformed or killed.
  writeGateVerdict(locate(context.cwd), gateVerdict(null, "CRITICAL"));
  const project = projectAt(context);
  const floor = severityNamed(flags.severity ?? "critical");
  refuseFlags(flags, "the gate", ["dryRun", "delta", "open"]);
  if (flags.out === undefined) refuseFlags(flags, "the gate, unless there is an --out", ["format"]);
  checkOutput(flags, context);
  writeGateVerdict(project, gateVerdict(null, floor));

  if (flags.background && !jobProgress) return inBackground(flags, context);

  const prepared = await prepare(project, { ...flags, force: true, ci: true }, context);
  if (!prepared) return 1;
  const saved = await perform(prepared, jobProgress ?? undefined);
  const verdict = gateVerdict(saved.review, floor);
  await writePage(project, saved);
  await writeOut(saved, flags, context);
  writeGateVerdict(project, verdict);
  // The verdict's JSON has no field for them.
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
