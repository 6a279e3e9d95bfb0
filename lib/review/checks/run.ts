import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import pLimit from "p-limit";
import type { Project } from "../../git/project.js";
import { runProgram, type ProgramResult } from "../../support/program.js";
import { redact } from "../../support/redact.js";
import { REVIEW_LIMITS } from "../limits.js";
import type { CheckResult } from "../review.js";
import type { Check } from "./plan.js";

const CHECKS_AT_ONCE = 6;
const PYTEST_FOUND_NONE = 5;

/** A shell's status for a command that it did not find, and what make and cargo say instead. */
function lacksTool({ ending, status, stderr }: ProgramResult): boolean {
  const said =
    /^make.*Error 127$|^make: \S+: No such file or directory$|no such command: .clippy|cargo-clippy. is not installed/m;
  return ending === "missing" || status === 127 || (status !== 0 && said.test(stderr));
}

function endOf({ stdout, stderr }: ProgramResult): string {
  const tails = [stdout, stderr].map((text) => {
    // Redacted before the last cut, which could leave half of a secret that is then not recognised.
    const clean = redact(stripVTControlCharacters(text.slice(-10 * REVIEW_LIMITS.checkOutputChars)));
    return clean.replace(/\r\n?/g, "\n").trim();
  });
  const room = REVIEW_LIMITS.checkOutputChars / Math.max(tails.filter(Boolean).length, 1);
  return tails
    .filter(Boolean)
    .map((text) => (text.length > room ? `…${text.slice(-room)}` : text))
    .join("\n");
}

async function runCheck({ root, config }: Project, check: Check): Promise<CheckResult> {
  const { kind, command, folder, skip } = check;
  const unrun = { kind, command, folder, status: "skipped", exit_code: null, ms: 0 } as const;
  if (skip) return { ...unrun, output: skip };
  const [program = "", ...args] = check.words;
  const began = Date.now();
  const outcome = await runProgram(program, args, {
    cwd: join(root, folder),
    // Test runners take CI to mean: run once, ask nothing, and write no new snapshot.
    env: { ...process.env, ...check.env, CI: "true", NO_COLOR: "1" },
    deadlineMs: config.review.checkSeconds * 1000,
  });
  const ran = { ...unrun, exit_code: outcome.status, ms: Date.now() - began };
  if (lacksTool(outcome)) return { ...ran, output: "its tool is not installed" };
  if (program.endsWith("pytest") && outcome.status === PYTEST_FOUND_NONE) return { ...ran, output: "it found no test" };
  if (outcome.status === 0) return { ...ran, status: "passed", output: "" };
  return { ...ran, status: outcome.ending === "timed-out" ? "timed-out" : "failed", output: endOf(outcome) };
}

/** The results are in the order of `checks`. */
export function runChecks(
  project: Project,
  checks: readonly Check[],
  onProgress?: (line: string) => void,
): Promise<CheckResult[]> {
  const limit = pLimit(CHECKS_AT_ONCE);
  const queues = new Map<string, Promise<unknown>>();
  const results = checks.map((check) => {
    const result = (queues.get(check.queue) ?? Promise.resolve()).then(async () => {
      const done = await limit(() => runCheck(project, check));
      onProgress?.(`${check.command}: ${done.status}`);
      return done;
    });
    queues.set(check.queue, result);
    return result;
  });
  return Promise.all(results);
}
