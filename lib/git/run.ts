import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { CcrError, codeOf } from "../support/errors.js";
import { takePrefetched } from "./prefetch.js";

/** A work tree and the folders where git keeps its data. All are absolute. */
export interface Repo {
  root: string;
  gitDir: string;
  commonDir: string;
}

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** It also takes git off the terminal, where ssh would ask for a passphrase. */
  deadlineMs?: number;
  /** git is stopped once it has printed more, which throws TOO_LARGE. */
  maxBytes?: number;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

/** Settings of the user's that would change what ccr parses. */
const PINNED = ["color.ui=false", "core.quotePath=false", "log.showSignature=false", "i18n.logOutputEncoding=UTF-8"];

/** git sets some of these for its hooks. They would point a call about another repository at the hook's. */
const INHERITED = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|DIFF_OPTS|NOTES_REF|\w+_PATHSPECS)$/;

const subcommand = (args: readonly string[]): string | undefined => args.find((arg) => /^[a-z][a-z-]+$/.test(arg));

let baseEnv: NodeJS.ProcessEnv | undefined;

/** The only place that starts git. For calls whose exit status is an answer; `git` is for the rest. */
export function tryGit(repo: Pick<Repo, "root">, args: readonly string[], options: GitOptions = {}): GitResult {
  const answer = takePrefetched(repo.root, args, options.input);
  if (answer) return { ...answer, stderr: "" };
  baseEnv ??= {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    // Without this a read may take index.lock, and make the user's own git command fail.
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    LC_ALL: "C",
  };
  const result = spawnSync("git", ["-C", repo.root, ...PINNED.flatMap((setting) => ["-c", setting]), ...args], {
    input: options.input,
    env: { ...baseEnv, ...options.env },
    maxBuffer: options.maxBytes ?? Infinity,
    windowsHide: true,
    ...(options.deadlineMs && { timeout: options.deadlineMs, detached: true }),
  });
  if (codeOf(result.error) === "ENOENT") throw new CcrError("NO_GIT", "git is not on PATH. Install it and try again.");
  if (codeOf(result.error) === "ENOBUFS") throw new CcrError("TOO_LARGE", `git ${subcommand(args)} printed too much.`);
  if (result.status === null) {
    throw new CcrError(
      "GIT_FAILED",
      `git ${subcommand(args)} did not finish: ${result.error?.message ?? result.signal}`,
    );
  }
  return { status: result.status, stdout: result.stdout, stderr: result.stderr.toString() };
}

export function gitFailure(args: readonly string[], result: GitResult): CcrError {
  const lines = result.stderr.trim().split("\n");
  const cause = lines.find((line) => /^(fatal|error):/.test(line)) ?? (lines[0] || `exit ${result.status}`);
  return new CcrError("GIT_FAILED", `git ${subcommand(args)} failed: ${cause}`);
}

export function gitBytes(repo: Pick<Repo, "root">, args: readonly string[], options?: GitOptions): Buffer {
  const result = tryGit(repo, args, options);
  if (result.status !== 0) throw gitFailure(args, result);
  return result.stdout;
}

export function git(repo: Pick<Repo, "root">, args: readonly string[], options?: GitOptions): string {
  return gitBytes(repo, args, options).toString();
}

/** For queries that exit 1 to say "none": their output, or null. */
export function gitQuery(repo: Pick<Repo, "root">, args: readonly string[], options?: GitOptions): string | null {
  const result = tryGit(repo, args, options);
  if (result.status > 1) throw gitFailure(args, result);
  return result.status === 0 ? result.stdout.toString() : null;
}

/** For commands that have no use for the index but load it all the same, which takes long when there are many files. */
export function withoutIndex({ gitDir }: Repo): Record<string, string> {
  return { GIT_INDEX_FILE: join(gitDir, "ccr-no-index") };
}

/** The items of `-z` output. */
export function splitNul(output: string | null): string[] {
  return output ? output.split("\0").slice(0, -1) : [];
}

/** Arguments that narrow a command to `paths`. Too many for a command line narrow nothing, so filter the result too. */
export function onlyPaths(paths: readonly string[] | undefined): string[] {
  return paths && paths.join(" ").length < 24_000 ? ["--", ...paths] : ["--"];
}
