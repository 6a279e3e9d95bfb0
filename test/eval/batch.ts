// Runs the reviews that are not saved yet.
import { createInterface } from "node:readline/promises";
import pLimit from "p-limit";
import { CcrError, describeFileError, messageOf } from "../../lib/support/errors.js";
import { canAccess, makePrivateFolder } from "../../lib/support/files.js";
import { pluralize, oneLine, escapeControls } from "../../lib/support/text.js";
import type { Options } from "./options.js";
import { saveResult } from "./results.js";
import { runTrial, type Trial } from "./trial.js";

/** With no login, or past a usage limit, every further review would fail too. */
const FAILURES_IN_A_ROW = 3;

async function isAgreed(): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([terminal.question("Start? [y/N] ").catch(() => ""), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** Before any token is spent on a review that could not be kept. */
function prepareFolder(out: string): void {
  try {
    makePrivateFolder(out);
    if (!canAccess(out, "write")) throw new Error("permission denied");
  } catch (error) {
    throw new CcrError(
      "UNWRITABLE",
      `Cannot save reviews in ${out}: ${describeFileError(error)}. Choose another --out.`,
    );
  }
}

/** Returns how many of `trials` are still not done. */
export async function runBatch(trials: Trial[], reviewer: string, { out, setup, jobs, yes }: Options): Promise<number> {
  console.error("Each review makes several model calls, some to Opus, on your Claude Code login.");
  if (!yes && !(await isAgreed())) throw new CcrError("USAGE", "Nothing was run. Add --yes to start without asking.");
  prepareFolder(out);

  const interrupt = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interrupt.abort());
  let done = 0;
  let failedInARow = 0;
  const attempt = async (trial: Trial): Promise<void> => {
    if (interrupt.signal.aborted || failedInARow >= FAILURES_IN_A_ROW) return;
    const name = `${trial.case.id}, run ${trial.run}, ${trial.arm} reasons`;
    try {
      const review = await runTrial(trial, setup, interrupt.signal);
      saveResult(out, trial, reviewer, review);
      failedInARow = 0;
      const outcome = `${pluralize(review.findings.length, "finding")}, $${review.usage.cost_usd.toFixed(2)}`;
      console.error(`[${++done}/${trials.length}] ${name}: ${outcome}`);
    } catch (error) {
      failedInARow++;
      if (!interrupt.signal.aborted) console.error(`${name} failed: ${escapeControls(oneLine(messageOf(error)))}`);
    }
  };
  const limit = pLimit(jobs);
  await Promise.all(trials.map((trial) => limit(attempt, trial)));
  if (failedInARow >= FAILURES_IN_A_ROW && !interrupt.signal.aborted) {
    console.error(`Stopped after ${FAILURES_IN_A_ROW} failures in a row.`);
  }
  return trials.length - done;
}
