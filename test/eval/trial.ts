// One review of one case, in a real repository of its own.
import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";
import type { Review } from "../../lib/review/review.js";
import { PROJECT_CONFIG } from "../../lib/state/layout.js";
import { isRecord, parseJson } from "../../lib/support/schema.js";
import { checkout, Sandbox } from "../support/sandbox.js";
import { treeOf, type Case } from "./case.js";

export const ARMS = ["with", "without"] as const;
/** Whether the reviewers are given the recorded reasons. */
export type Arm = (typeof ARMS)[number];

export interface Trial {
  case: Case;
  arm: Arm;
  /** From 1. */
  run: number;
}

export interface Setup {
  /** The text of a .claude/reviewer.json for every case. */
  config: string | null;
  /** More flags for `ccr review`. */
  flags: string[];
}

/** Commits the project as it was, then makes the change through ccr's hooks, as an agent's session does. */
export function buildCase(repo: Sandbox, one: Case, config: string | null = null): void {
  repo.git("init");
  repo.write({ ...treeOf(one, "before"), ...(config !== null && { [PROJECT_CONFIG]: config }) });
  repo.commit("Start");
  repo.ccr("init");
  const after = treeOf(one, "after");
  for (const { says, files } of one.reasons) {
    repo.agentWrites(says, Object.fromEntries(files.map((path) => [path, after[path]])));
  }
}

/** The user's own Claude Code and login, but none of their settings for ccr or git. */
function reviewEnv(repo: Sandbox): NodeJS.ProcessEnv {
  // `npm run` puts the tests' copy of Claude Code first, which may be old or not built.
  const folders = (process.env.PATH ?? "").split(delimiter);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"))),
    PATH: folders.filter((folder) => folder !== join(checkout, "node_modules/.bin")).join(delimiter),
    XDG_CONFIG_HOME: join(repo.env.HOME, ".config"),
    XDG_STATE_HOME: join(repo.env.HOME, ".local/state"),
    GIT_CONFIG_GLOBAL: join(repo.env.HOME, ".gitconfig"),
    GIT_CONFIG_NOSYSTEM: "1",
  };
}

function runReview(repo: Sandbox, flags: string[], signal: AbortSignal): Promise<Review> {
  const args = [join(checkout, "bin/ccr"), "review", "--json", "--fresh", "--no-checks", ...flags];
  const options = { cwd: repo.root, env: reviewEnv(repo), maxBuffer: 1 << 26, signal };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => {
      const printed = parseJson(stdout);
      if (isRecord(printed) && Array.isArray(printed.findings)) resolve(printed as unknown as Review);
      else reject(new Error(stderr.trim() || stdout.trim() || error?.message));
    });
  });
}

/** Throws unless the review is whole, since a reviewer that did not answer would be scored as one that found nothing. */
export async function runTrial(trial: Trial, { config, flags }: Setup, signal: AbortSignal): Promise<Review> {
  // Nothing in its path or history names the case, and no review can learn from an earlier one.
  const repo = Sandbox.create();
  try {
    buildCase(repo, trial.case, config);
    const review = await runReview(repo, trial.arm === "with" ? flags : [...flags, "--no-reasons"], signal);
    if (review.partial) throw new Error(review.failures[0]?.message ?? "the review is partial");
    return review;
  } finally {
    repo.dispose();
  }
}
