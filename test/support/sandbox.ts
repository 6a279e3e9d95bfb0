import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isPlaceholder } from "../../lib/report/folder.js";
import { Replay } from "../../lib/agents/claude/replay.js";
import { shellQuote } from "../../lib/support/text.js";

export const checkout = resolve(__dirname, "../..");

/** In a sandbox's environment, it keeps hooks from rendering reports. */
export const NO_JOBS = { NODE_OPTIONS: `--require ${join(__dirname, "no-jobs.cjs")}` };

export async function until(isDone, what = "a condition") {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
    const result = await isDone();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

export function filesBelow(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath ?? entry.path, entry.name));
}

/** A folder, in a scratch HOME of its own, where tests run git and ccr as a user would. */
export class Sandbox {
  constructor(
    readonly root,
    readonly env,
  ) {
    mkdirSync(root, { recursive: true });
  }

  /** `bin` is the folder that holds the ccr under test. `git` is the path of another git than the installed one. */
  static create({ bin = join(checkout, "bin"), name = "project", git = undefined } = {}) {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ccr-test-")));
    const HOME = join(scratch, "home");
    mkdirSync(HOME);
    const gitConfig =
      "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n";
    writeFileSync(join(HOME, ".gitconfig"), `${gitConfig}[maintenance]\nauto = false\n`);
    const installed = process.env.PATH.split(":")
      .map((folder) => join(folder, "git"))
      .find(existsSync);
    mkdirSync(join(scratch, "git"));
    symlinkSync(git ?? installed, join(scratch, "git/git"));
    const PATH = [bin, join(scratch, "git"), dirname(process.execPath), "/usr/bin:/bin"].join(":");
    return new Sandbox(join(scratch, name), {
      HOME,
      PATH,
      TMPDIR: scratch,
      LANG: "C.UTF-8",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_EDITOR: "true",
    });
  }

  get scratch() {
    return dirname(this.env.HOME);
  }

  /** Another folder of the same user. */
  at(path, env = {}) {
    return new Sandbox(resolve(this.root, path), { ...this.env, ...env });
  }

  path(file) {
    return resolve(this.root, file);
  }

  read(file) {
    return readFileSync(this.path(file), "utf8");
  }

  /** As a person does: no hook hears of it. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), content);
    }
  }

  replace(file, from, to) {
    if (!this.read(file).includes(from)) throw new Error(`${file} does not hold ${from}`);
    this.write({ [file]: this.read(file).replace(from, () => to) });
  }

  run(program, args, options = {}) {
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd: this.root,
      env: this.env,
      encoding: "utf8",
      maxBuffer: 1 << 28,
      ...options,
    });
    if (error) throw error;
    return { status, stdout, stderr, output: stdout + stderr };
  }

  /** Like `run`, but it must succeed. */
  must(program, args, options = {}) {
    const result = this.run(program, args, options);
    if (result.status !== 0) throw new Error(`${program} ${args.join(" ")} exited ${result.status}\n${result.output}`);
    return result;
  }

  sh(script) {
    return this.must("sh", ["-ec", script]).output;
  }

  git(...args) {
    return this.must("git", args).stdout.trim();
  }

  ccr(...args) {
    return this.must("ccr", args).stdout;
  }

  json(...args) {
    return JSON.parse(this.ccr(...args, "--json"));
  }

  /** Commits everything, and returns what the hooks printed. */
  commit(message = "Change", ...flags) {
    this.git("add", "--all");
    return this.must("git", ["commit", "--quiet", "--message", message, ...flags]).output;
  }

  /** A Claude Code session in which the user has just prompted. */
  agent() {
    const agent = new Replay(this.root, this.env);
    agent.send("SessionStart", { source: "startup" });
    agent.prompt("Do the work.");
    const intent = (...args) => agent.bash(`ccr intent ${args.map(shellQuote).join(" ")}`);
    return Object.assign(agent, { intent });
  }

  /** One whole turn of the agent's, with one reason. */
  agentWrites(reason, files, ...flags) {
    const agent = this.agent();
    agent.intent(reason, ...flags);
    for (const [file, content] of Object.entries(files)) agent.write(file, content);
    agent.stop();
  }

  /** The reason for each line of a file, from `ccr why`. */
  reasons(file) {
    return this.json("why", file).ranges.flatMap(({ from, to, entries }) =>
      Array(to - from + 1).fill(entries[0]?.intent ?? null),
    );
  }

  /** The records in a commit's note, as git has them. */
  note(commit = "HEAD") {
    const { stdout } = this.run("git", ["notes", "--ref", "claude-intent", "show", commit]);
    return stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  pending() {
    this.ccr("status");
    const manifest = ".claude/.session-manifest.json";
    return existsSync(this.path(manifest)) ? JSON.parse(this.read(manifest)).entries : [];
  }

  /** The report whose path a commit printed, once it is rendered. */
  async report(printed) {
    const path = /report at (.+\.html)/.exec(printed)?.[1];
    if (!path) throw new Error(`No report was announced in: ${printed}`);
    // The job holds a lock until it has written the index too.
    const state = this.path(join(this.git("rev-parse", "--git-common-dir"), "ccr"));
    await until(() => !isPlaceholder(path) && !readdirSync(state).some((name) => name.startsWith("render-")), path);
    return readFileSync(path, "utf8");
  }

  /** The files of the jobs that were left to the background, and have not ended. */
  jobs() {
    const folder = this.path(".git/ccr/jobs");
    return readdirSync(folder)
      .filter((name) => name.endsWith(".json"))
      .map((name) => join(folder, name));
  }

  jobsDone() {
    return until(() => this.jobs().length === 0, "the jobs to end");
  }

  /** Background jobs may still be writing, so it tries again. */
  dispose() {
    try {
      rmSync(this.scratch, { recursive: true, force: true, maxRetries: 10 });
    } catch {
      // A leftover folder is no reason to fail a test.
    }
  }
}

/** Wraps a test that needs an empty folder. */
export function withFolder(body, options = {}) {
  return async () => {
    const folder = Sandbox.create(options);
    try {
      await body(folder);
    } finally {
      folder.dispose();
    }
  };
}

/** Wraps a test that needs a repository, with `files` committed and `ccr init` run. */
export function withRepo(files, body, options = {}) {
  return withFolder(async (repo) => {
    repo.git("init", ...(options.init ?? []));
    repo.write(files);
    repo.commit("Start", "--allow-empty");
    repo.ccr("init");
    await body(repo);
  }, options);
}

export const lines = (...texts) => texts.map((text) => `${text}\n`).join("");
