import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import pLimit from "p-limit";
import type { Project } from "../../git/project.js";
import { redact } from "../../support/redact.js";
import { runProgram, type ProgramResult } from "../../support/run-program.js";
import { REVIEW_LIMITS } from "../limits.js";
import type { CheckResult } from "../review.js";
import type { PlannedCheck } from "./plan.js";

const CHECKS_AT_ONCE = 6;
const PYTEST_FOUND_NONE = 5;

/** A shell exits 127 for a command that it cannot find. make and cargo print a message instead. */
function lacksTool({ ending, status, stderr }: ProgramResult): boolean {
  const missingToolMessage =
    /^make.*Error 127$|^make: \S+: No such file or directory$|no such command: .clippy|cargo-clippy. is not installed/m;
  return ending === "missing" || status === 127 || (status !== 0 && missingToolMessage.test(stderr));
}

function outputTail({ stdout, stderr }: ProgramResult): string {
  const tails = [stdout, stderr].map((text) => {
    // Redaction comes before the last cut, which could leave half of a secret that is no longer recognised.
    const clean = redact(stripVTControlCharacters(text.slice(-10 * REVIEW_LIMITS.checkOutputChars)));
    return clean.replace(/\r\n?/g, "\n").trim();
  });
  const printed = tails.filter(Boolean);
  const room = REVIEW_LIMITS.checkOutputChars / printed.length;
  return printed.map((text) => (text.length > room ? `…${text.slice(-room)}` : text)).join("\n");
}

async function runCheck({ root, config }: Project, check: PlannedCheck): Promise<CheckResult> {
  const { kind, command, folder, skip } = check;
  const notRun = { kind, command, folder, status: "skipped", exit_code: null, ms: 0 } as const;
  if (skip) return { ...notRun, output: skip };
  const [program = "", ...args] = check.argv;
  const startedAt = Date.now();
  const outcome = await runProgram(program, args, {
    cwd: join(root, folder),
    // Test runners take CI to mean: run once, ask nothing, and write no new snapshot.
    env: { ...process.env, ...check.env, CI: "true", NO_COLOR: "1" },
    deadlineMs: config.review.checkSeconds * 1000,
  });
  const ran = { ...notRun, exit_code: outcome.status, ms: Date.now() - startedAt };
  if (lacksTool(outcome)) return { ...ran, output: "its tool is not installed" };
  if (program.endsWith("pytest") && outcome.status === PYTEST_FOUND_NONE) return { ...ran, output: "it found no test" };
  if (outcome.status === 0) return { ...ran, status: "passed", output: "" };
  return { ...ran, status: outcome.ending === "timed-out" ? "timed-out" : "failed", output: outputTail(outcome) };
}

/** Starts the checks. The results are in the order of `checks`. */
export function startChecks(project: Project, checks: readonly PlannedCheck[]): Promise<CheckResult>[] {
  const limit = pLimit(CHECKS_AT_ONCE);
  const queues = new Map<string, Promise<unknown>>();
  return checks.map((check) => {
    const result = (queues.get(check.queue) ?? Promise.resolve()).then(() => limit(() => runCheck(project, check)));
    queues.set(check.queue, result);
    return result;
  });
}
