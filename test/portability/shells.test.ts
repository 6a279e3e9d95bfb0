// The hooks need no more than POSIX gives: they run with only busybox's programs, git and Node, under two shells.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Replay } from "../../lib/agents/claude/replay.js";
import { recentLog } from "../../lib/state/log.js";
import { inWindow } from "../support/live.js";
import { checkout, filesBelow, lines, until, withRepo } from "../support/sandbox.js";
import { needing } from "../support/tools.js";
import { agentAdds, agentCommits, assertExplained, block, moveMain, notedIn } from "../support/work.js";

/** The same repository, where `sh` is `shell` and every other small program is busybox's. */
function withOnly(repo, busybox, shell) {
  const folder = join(repo.scratch, "small");
  mkdirSync(folder);
  const applets = execFileSync(busybox, ["--list"], { encoding: "utf8" }).trim().split("\n");
  const programs = { ...Object.fromEntries(applets.map((name) => [name, busybox])), sh: shell, node: process.execPath };
  for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(folder, name));
  for (const hook of filesBelow(repo.path(".git/hooks")))
    repo.write({ [hook]: repo.read(hook).replace("/bin/sh", `${folder}/sh`) });
  return repo.at(".", { PATH: [folder, join(checkout, "bin"), join(repo.scratch, "git")].join(":") });
}

async function recordAndCommit(repo) {
  repo.write({ "a b.txt": lines("by hand", "two") });
  const agent = repo.agent();
  agent.intent("Why shell");
  agent.bash("sed -i 's/two/three/' 'a b.txt'");
  agent.intent("Why tool");
  agent.write("tool.js", lines(...block("tool")));
  agent.stop();
  assert.not.match(agent.replies.join(), "systemMessage");
  const printed = repo.commit();
  assert.match(printed, /^ccr: report at \S+\n$/);
  await repo.report(printed);
  assert.equal(repo.reasons("a b.txt"), [null, "Why shell"]);
}

/** The hook's Node is kept from ending. Whoever reads git's output, as an agent does, must not wait for that. */
function commitPastSlowExit(repo) {
  const [gate, script] = ["gate", "slow-exit.cjs"].map((name) => join(repo.scratch, name));
  const wait = `for (let i = 0; i < 1200 && fs.existsSync("${gate}"); i++) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);`;
  repo.write({
    [gate]: "",
    [script]: `const fs = require("fs");
      if (process.argv[3] === "post-commit") process.on("exit", () => { ${wait} fs.rmSync("${gate}", { force: true }); });`,
  });
  agentAdds(repo, "quick");
  repo.at(".", { NODE_OPTIONS: `--require ${script}` }).commit();
  assert.ok(existsSync(gate), "the commit waited for Node to end");
  rmSync(gate);
}

function editHistory(repo) {
  const quietly = (script) => assert.match(repo.sh(script), /^(ccr: report at \S+\n)*$/, script);
  repo.git("switch", "-qc", "topic");
  agentCommits(repo, "first");
  agentAdds(repo, "second");
  quietly("git add .; git commit -q --amend -m Both");
  moveMain(repo);
  quietly("git rebase -q main");
  quietly("git reset -q --soft HEAD~; git commit -qm Again");
  quietly("git switch -q main; git cherry-pick topic >/dev/null");
  assert.equal(notedIn(repo, "main", "topic"), ["first second", "first second"]);
}

async function share(repo) {
  repo.sh("git init -q --bare ../remote.git; git remote add origin ../remote.git");
  repo.write({ ".git/ccr/share": "" });
  assert.is(repo.sh("git push -q origin main"), "");
  await until(() => notedIn(repo.at("../remote.git"), "main")[0] === "first second", "the notes");
}

function guardAndGate(repo) {
  agentAdds(repo, "reviewed");
  const window = inWindow(repo);
  window.ccr("live", "start");
  const agent = new Replay(repo.root, window.env, window.env.CLAUDE_CODE_SESSION_ID);
  agent.send("PreToolUse", { tool_name: "Edit", tool_input: {} });
  window.ccr("live", "close");
  assert.match(agent.replies.join(), '"permissionDecision":"deny"');
  // With no claude on PATH, the gate says so and lets the commit through.
  repo.write({ "../home/.config/ccr/config.json": '{ "review": { "commitGate": true } }' });
  assert.match(repo.commit(), /commit gate|not reviewed/);
}

needing("busybox", "the hooks with busybox's programs", (busybox) => {
  const underShell = (name, shell) =>
    test(
      `recording, commits, history edits, sharing, the guard and the gate under ${name}`,
      withRepo({ "a b.txt": lines("one", "two") }, async (usual) => {
        const repo = withOnly(usual, busybox, shell);
        await recordAndCommit(repo);
        commitPastSlowExit(repo);
        editHistory(repo);
        await share(repo);
        assert.equal(recentLog(repo.path(".git/ccr")), []);
        guardAndGate(repo);
        assertExplained(repo, "tool", "first", "second");
      }),
    );
  underShell("busybox's ash", busybox);
  needing("dash", "the hooks under dash", (dash) => underShell("dash", dash));
});

test.run();
