import { execFile, spawnSync } from "node:child_process";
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
  /** A timeout. It also detaches git from the terminal, so that ssh cannot ask for a passphrase. */
  deadlineMs?: number;
  /** git is stopped once it has printed more, which throws TOO_LARGE. */
  maxBytes?: number;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

/** These override the user's settings that would change what ccr reads. hooks/prefetch.sh has those that it needs. */
const PINNED_SETTINGS = [
  // `color.ui` is only the default for the others.
  ...["ui", "advice", "diff", "grep", "push", "remote", "status", "transport"].map((area) => `color.${area}=false`),
  "core.bigFileThreshold=512m",
  "core.quotePath=false",
  "core.useReplaceRefs=true",
  "core.warnAmbiguousRefs=true",
  // These three apply when git hashes a file, or fills a temporary index.
  "core.ignoreStat=false",
  "core.safecrlf=false",
  "core.splitIndex=false",
  // blame follows these two.
  "diff.algorithm=myers",
  "diff.indentHeuristic=true",
  "grep.column=false",
  "grep.fullName=false",
  "grep.lineNumber=false",
  "i18n.commitEncoding=UTF-8",
  "i18n.logOutputEncoding=UTF-8",
  "log.follow=false",
  "log.showSignature=false",
  "fetch.recurseSubmodules=false",
  "push.followTags=false",
  "push.recurseSubmodules=no",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

/** These override settings that are named for a submodule or a diff driver. A caller's own flags come after them. */
const PINNED_FLAGS: Record<string, readonly string[]> = {
  blame: ["--no-textconv"],
  "diff-tree": ["--ignore-submodules=none"],
  grep: ["--no-textconv"],
  status: ["--ignore-submodules=dirty"],
};

/** git sets the first of these for its hooks, and a call could go to the wrong repository. The rest change output. */
const DROPPED_VARIABLES = new RegExp(
  `^GIT_(${[
    "DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX",
    "CONFIG|ATTR_SOURCE|NAMESPACE|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE",
    "DIFF_OPTS|EXTERNAL_DIFF|NOTES_\\w+|\\w+_PATHSPECS|REDIRECT_\\w+",
  ].join("|")})$`,
);

function isDroppedVariable(name: string, value = ""): boolean {
  const tracesToOutput = name.startsWith("GIT_TRACE") && /^(\d|true|yes|on|\/dev\/(std\w+|fd\/\d))$/i.test(value);
  return tracesToOutput || DROPPED_VARIABLES.test(name);
}

const subcommand = (args: readonly string[]): string | undefined => args.find((arg) => /^[a-z][a-z-]+$/.test(arg));

function withPinnedOptions(args: readonly string[]): string[] {
  const name = subcommand(args) ?? "";
  const end = args.indexOf(name) + 1;
  return [...PINNED_SETTINGS, ...args.slice(0, end), ...(PINNED_FLAGS[name] ?? []), ...args.slice(end)];
}

let baseEnv: NodeJS.ProcessEnv | undefined;

function environment(extra: GitOptions["env"]): NodeJS.ProcessEnv {
  baseEnv ??= {
    ...Object.fromEntries(Object.entries(process.env).filter(([name, value]) => !isDroppedVariable(name, value))),
    // Without this a read may take index.lock, and make the user's own git command fail.
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    LC_ALL: "C",
  };
  return { ...baseEnv, ...extra };
}

/** Runs git and waits for it. It returns the exit status; `git` throws on a failure instead. */
export function tryGit(repo: Pick<Repo, "root">, args: readonly string[], options: GitOptions = {}): GitResult {
  const prefetched = takePrefetched(repo.root, args, options.input);
  if (prefetched) return { ...prefetched, stderr: "" };
  const result = spawnSync("git", ["-C", repo.root, ...withPinnedOptions(args)], {
    input: options.input,
    env: environment(options.env),
    maxBuffer: options.maxBytes ?? Infinity,
    windowsHide: true,
    ...(options.deadlineMs && { timeout: options.deadlineMs, detached: true }),
  });
  if (codeOf(result.error) === "ENOENT") throw new CcrError("NO_GIT", "git is not on PATH. Install it and try again.");
  if (codeOf(result.error) === "ENOBUFS") throw new CcrError("TOO_LARGE", `git ${subcommand(args)} printed too much.`);
  if (result.status === null) {
    const cause = result.error?.message ?? result.signal;
    throw new CcrError("GIT_FAILED", `git ${subcommand(args)} did not finish: ${cause}`);
  }
  return { status: result.status, stdout: result.stdout, stderr: result.stderr.toString() };
}

export function gitFailure(args: readonly string[], result: GitResult): CcrError {
  const lines = result.stderr.trim().split("\n");
  const cause = lines.find((line) => /^(fatal|error):/.test(line)) ?? (lines[0] || `exit ${result.status}`);
  // git refuses a repository that another user owns, and prints the command that allows it.
  const command = lines.find((line) => /^\s*git config .*safe\.directory/.test(line));
  const advice = command ? `. If you trust it, run: ${command.trim()}` : "";
  return new CcrError("GIT_FAILED", `git ${subcommand(args)} failed: ${cause}${advice}`);
}

export function gitBytes(repo: Pick<Repo, "root">, args: readonly string[], options?: GitOptions): Buffer {
  const result = tryGit(repo, args, options);
  if (result.status !== 0) throw gitFailure(args, result);
  return result.stdout;
}

export function git(repo: Pick<Repo, "root">, args: readonly string[], options?: GitOptions): string {
  return gitBytes(repo, args, options).toString();
}

/** Runs a query that exits with 1 when it finds nothing. Returns its output, or null. */
export function gitQuery(repo: Pick<Repo, "root">, args: readonly string[], options?: GitOptions): string | null {
  const result = tryGit(repo, args, options);
  if (result.status > 1) throw gitFailure(args, result);
  return result.status === 0 ? result.stdout.toString() : null;
}

/** Like `gitQuery`, for a slow query. git gets its input on the event loop's next turn, and then runs beside the caller. */
export function gitQueryAsync(
  repo: Pick<Repo, "root">,
  args: readonly string[],
  { input, env }: Pick<GitOptions, "input" | "env">,
): Promise<string | null> {
  const options = { env: environment(env), maxBuffer: Infinity, windowsHide: true, encoding: "buffer" } as const;
  return new Promise((resolve, reject) => {
    const child = execFile("git", ["-C", repo.root, ...withPinnedOptions(args)], options, (error, stdout, stderr) => {
      if (!error || error.code === 1) resolve(error ? null : stdout.toString());
      else
        reject(
          gitFailure(args, { status: 2, stdout, stderr: stderr.toString() || String(error.signal ?? error.code) }),
        );
    });
    // If git ends before it reads its input, its status tells why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** An environment with no index, for commands that load it without using it. Loading a large index is slow. */
export function withoutIndex({ gitDir }: Repo): Record<string, string> {
  return { GIT_INDEX_FILE: join(gitDir, "ccr-no-index") };
}

/** The items of `-z` output. */
export function splitNul(output: string | null): string[] {
  return output ? output.split("\0").slice(0, -1) : [];
}

/** The arguments that limit a command to `paths`. Too many paths are all dropped, so filter the result too. */
export function onlyPaths(paths: readonly string[] | undefined): string[] {
  return paths && paths.join(" ").length < 24_000 ? ["--", ...paths] : ["--"];
}
