import { spawn, type ChildProcess } from "node:child_process";
import { codeOf } from "./errors.js";
import { atExit } from "./exit.js";

export interface ProgramOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  deadlineMs: number;
}

export interface ProgramResult {
  /** "missing" is a program that could not be started. */
  ending: "exited" | "timed-out" | "missing";
  /** Null unless it exited by itself. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Of each stream, this much of the end is kept. */
const KEPT_CHARS = 8_000_000;

const HAS_GROUPS = process.platform !== "win32";

/** Ends what the program started too, such as the workers of a test runner. */
function end(child: ChildProcess): void {
  try {
    if (HAS_GROUPS && child.pid) process.kill(-child.pid, "SIGKILL");
    else child.kill("SIGKILL");
  } catch (error) {
    if (!["ESRCH", "EPERM"].includes(codeOf(error) ?? "")) throw error;
  }
}

/** Runs a program with no shell and no terminal. Nothing that it starts outlives it, its deadline, or ccr. */
export function runProgram(program: string, args: readonly string[], options: ProgramOptions): Promise<ProgramResult> {
  const { cwd, env, input = "", deadlineMs } = options;
  const child = spawn(program, args, { cwd, env, detached: HAS_GROUPS, windowsHide: true });
  const outcome: ProgramResult = { ending: "exited", status: null, stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      outcome[stream] += text;
      if (outcome[stream].length > 2 * KEPT_CHARS) outcome[stream] = outcome[stream].slice(-KEPT_CHARS);
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const cancelCleanUp = atExit(() => end(child));
  const timer = setTimeout(() => {
    if (child.exitCode === null) outcome.ending = "timed-out";
    end(child);
    // A daemon that left the group may still hold the pipes.
    child.stdout.destroy();
    child.stderr.destroy();
  }, deadlineMs);
  return new Promise((resolve) => {
    child.on("error", () => (outcome.ending = "missing"));
    child.on("exit", () => end(child));
    child.on("close", (status) => {
      clearTimeout(timer);
      cancelCleanUp();
      resolve({ ...outcome, status: outcome.ending === "exited" ? status : null });
    });
  });
}
