// npm run eval: measures `ccr review` on the cases in cases/. See docs/internals/evaluation.md.
import { range, unique } from "../../lib/support/collections.js";
import { CcrError, codeOf, messageOf } from "../../lib/support/errors.js";
import { pluralize, printableJson } from "../../lib/support/text.js";
import { runBatch } from "./batch.js";
import { loadCases, type Case } from "./case.js";
import { parseOptions, type Options } from "./options.js";
import { disprove } from "./prove.js";
import { readResult, reviewerId } from "./results.js";
import { describeSummary, summarise, type Outcome } from "./summary.js";
import type { Trial } from "./trial.js";

function list(cases: Case[], { json }: Options): number {
  const rows = cases.map((one) => ({ id: one.id, kind: one.kind, files: one.files.length, answer: one.answer }));
  const lines = rows.map(({ id, kind, files }) => `${id.padEnd(32)}${kind.padEnd(16)}${pluralize(files, "file")}`);
  console.log(json ? printableJson(rows, 2) : lines.join("\n"));
  return 0;
}

function prove(cases: Case[], { json }: Options): number {
  const rows = cases.map((one) => {
    let row = { id: one.id, status: "proved", detail: null };
    try {
      const detail = disprove(one);
      if (detail !== null) row = { ...row, status: "wrong", detail };
    } catch (error) {
      if (codeOf(error) !== "NOT_FOUND") throw error;
      row = { ...row, status: "skipped", detail: messageOf(error) };
    }
    if (!json) console.log(`${row.status.padEnd(8)}${row.id}${row.detail ? `: ${row.detail}` : ""}`);
    return row;
  });
  if (json) console.log(printableJson(rows, 2));
  return rows.every(({ status }) => status === "proved") ? 0 : 1;
}

/** A whole run comes before the next, so that an evaluation that stops early can still be scored. */
function trialsOf(cases: Case[], { runs, arms }: Options): Trial[] {
  return range(1, runs + 1).flatMap((run) => cases.flatMap((one) => arms.map((arm) => ({ case: one, arm, run }))));
}

function savedOutcomes(trials: Trial[], out: string): (Outcome & { reviewer: string })[] {
  return trials.flatMap((trial) => {
    const result = readResult(out, trial);
    return result ? [{ ...trial, review: result.review, reviewer: result.reviewer }] : [];
  });
}

function refuseMixing(reviewers: string[], out: string): void {
  if (unique(reviewers).length <= 1) return;
  const cause = `${out} holds reviews from another version of ccr review, or with another --config or --axes.`;
  throw new CcrError("CONFLICT", `${cause} Choose another --out, or delete that folder.`);
}

/** Returns how many reviews are still missing. */
async function fillIn(cases: Case[], options: Options): Promise<number> {
  const { arms, runs, out, setup } = options;
  const trials = trialsOf(cases, options);
  const reviewer = reviewerId(setup);
  refuseMixing([reviewer, ...savedOutcomes(trials, out).map((saved) => saved.reviewer)], out);
  const missing = trials.filter((trial) => readResult(out, trial) === null);
  const plan = `${pluralize(cases.length, "case")}, ${pluralize(runs, "run")}, ${arms.join(" and ")} reasons`;
  console.error(`${plan}: ${pluralize(trials.length, "review")}.`);
  console.error(`${trials.length - missing.length} saved in ${out}, ${missing.length} to run.`);
  return missing.length === 0 ? 0 : runBatch(missing, reviewer, options);
}

async function evaluate(cases: Case[], options: Options): Promise<number> {
  const { arms, bar, out, json } = options;
  const missing = options.score ? 0 : await fillIn(cases, options);
  if (missing > 0)
    console.error(`${pluralize(missing, "review")} did not finish. Run the same command again to resume.`);

  const outcomes = savedOutcomes(trialsOf(cases, options), out);
  refuseMixing(
    outcomes.map(({ reviewer }) => reviewer),
    out,
  );
  const summary = summarise(cases, arms, outcomes, bar);
  if (summary.runs === 0) {
    const advice = options.score && outcomes.length > 0 ? " Give the same cases and --reasons as for the run." : "";
    throw new CcrError("NOT_FOUND", `${out} holds no complete run of these cases, so there is no score.${advice}`);
  }
  console.log(json ? printableJson(summary, 2) : describeSummary(summary).join("\n"));
  return missing > 0 ? 2 : 0;
}

async function main(): Promise<number> {
  const options = parseOptions();
  const cases = loadCases(options.filters);
  if (options.list) return list(cases, options);
  return options.prove ? prove(cases, options) : evaluate(cases, options);
}

main().then(
  (code) => (process.exitCode = code),
  (error) => {
    console.error(error instanceof CcrError ? error.message : error);
    process.exitCode = 2;
  },
);
