import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { OUTSIDE_SESSION, Replay } from "../agents/claude/replay.js";
import { git } from "../git/run.js";
import { realPath } from "../support/file-paths.js";
import { packagePath } from "../support/package-path.js";
import { DEMO_FILES, DEMO_SUBJECT, playDemoSession } from "./demo-session.js";

/** Replays an example session through the real hooks in a new scratch repository, and commits it. Returns its root. */
export function runDemo(): string {
  const folder = realPath(mkdtempSync(join(tmpdir(), "ccr-demo-")));
  const root = join(folder, "shop");
  // The user's own settings (signing, hooks, ccr off) must not affect the demo.
  const isolated = {
    PATH: [packagePath("bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    XDG_CONFIG_HOME: join(folder, "config"),
    XDG_STATE_HOME: join(folder, "state"),
    GIT_CONFIG_GLOBAL: join(folder, "gitconfig"),
    GIT_CONFIG_NOSYSTEM: "1",
    ...OUTSIDE_SESSION,
  };
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const env = { ...Object.fromEntries(inherited), ...isolated };
  const commit = (subject: string): void => {
    git({ root }, ["add", "--all"], { env: isolated });
    git({ root }, ["commit", "--message", subject], { env: isolated });
  };

  for (const [file, content] of Object.entries(DEMO_FILES)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), content);
  }
  const gitConfig = "[user]\nname = ccr demo\nemail = demo@example.invalid\n[init]\ndefaultBranch = main\n";
  writeFileSync(isolated.GIT_CONFIG_GLOBAL, gitConfig);
  git({ root }, ["init"], { env: isolated });
  commit("Take orders");
  execFileSync(process.execPath, [packagePath("bin/ccr"), "init"], { cwd: root, env, stdio: "pipe" });
  playDemoSession(new Replay(root, env));
  commit(DEMO_SUBJECT);
  return root;
}
