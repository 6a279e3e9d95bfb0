import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { OUTSIDE_SESSION, Replay } from "../agents/claude/replay.js";
import { git } from "../git/run.js";
import { CcrError } from "../support/errors.js";
import { realPath } from "../support/file-paths.js";
import { packagePath } from "../support/package-path.js";
import { escapeControls } from "../support/text.js";
import { DEMO_FILES, DEMO_LINE, refuseDuplicates, sendReceipts } from "./demo-session.js";

function makeFolder(folder = join(mkdtempSync(join(tmpdir(), "ccr-demo-")), "shop")): string {
  if (existsSync(folder))
    throw new CcrError("USAGE", `${folder} already exists. Name a new folder, or none for a temporary one.`);
  mkdirSync(folder, { recursive: true });
  return realPath(folder);
}

/** The outline and the goal of the last commit, and the history of the line that it rewrote. */
const SHOWN_COMMANDS = ["show --outline", `why ${DEMO_LINE}`];

/** Replays two example sessions through the real hooks in a new repository, and commits each. `tour` is for the user. */
export function runDemo(folder?: string): { root: string; tour: string[] } {
  const root = makeFolder(folder);
  // The user's own settings (signing, hooks, ccr off) must not affect the demo.
  const isolated = {
    PATH: [packagePath("bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    XDG_CONFIG_HOME: join(root, ".git/demo/config"),
    XDG_STATE_HOME: join(root, ".git/demo/state"),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    ...OUTSIDE_SESSION,
  };
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const env = { ...Object.fromEntries(inherited), ...isolated };
  const runGit = (...args: string[]): void => void git({ root }, args, { env: isolated });
  const ccr = (words: string): string =>
    execFileSync(process.execPath, [packagePath("bin/ccr"), ...words.split(" ")], {
      cwd: root,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });
  const commit = (subject: string, dates = {}): void => {
    runGit("add", "--all");
    git({ root }, ["commit", "--message", subject], { env: { ...isolated, ...dates } });
  };

  for (const [file, content] of Object.entries(DEMO_FILES)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), content);
  }
  runGit("init", "--initial-branch", "main");
  // With an author of its own, the repository also takes commits from someone who has not set git up.
  runGit("config", "user.name", "ccr demo");
  runGit("config", "user.email", "demo@example.invalid");
  // Commit times have only seconds, and this one must be older than the first recorded edit.
  const earlier = new Date(Date.now() - 60_000).toISOString();
  commit("Take orders", { GIT_AUTHOR_DATE: earlier, GIT_COMMITTER_DATE: earlier });
  ccr("init");
  refuseDuplicates(new Replay(root, env));
  commit("Refuse duplicate orders");
  const recalled = sendReceipts(new Replay(root, env));
  commit("Send a receipt for each order");
  const tour = [
    `Replayed and committed two example Claude Code sessions in ${escapeControls(root)}\n`,
    ...SHOWN_COMMANDS.map((words) => `$ ccr ${words}\n${ccr(words)}`),
    `When the second session rewrote ${DEMO_LINE}, ccr told the agent:\n${recalled.replace(/^/gm, "  ")}\n`,
    "You can run ccr in that folder. The last commit's report is:",
  ];
  return { root, tour };
}
