import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkout, withFolder } from "../support/sandbox.js";
import { needing, onBothGits, withTool } from "../support/tools.js";
import { agentAdds, agentCommits, moveMain, notedIn } from "../support/work.js";

const onGit = onBothGits(test, "other hooks");
const CHECK = 'test ! -e "$HOME/refuse"';
const RECORD = 'cat >> "$HOME/input"';

function scriptsIn(repo, folder, shell = "/bin/sh") {
  repo.write({
    [`${folder}/pre-commit`]: `#!${shell}\n${CHECK}\n`,
    [`${folder}/post-rewrite`]: `#!${shell}\n${RECORD}\n`,
  });
  repo.sh(`chmod +x ${folder}/pre-commit ${folder}/post-rewrite`);
}

/** The user's pre-commit can still refuse, their post-rewrite still gets its input, and ccr writes its notes. */
function assertBothWork(repo, { input = true } = {}) {
  repo.sh("git add -A; git commit -q --allow-empty -m Tools; git switch -qc topic");
  agentAdds(repo, "a");
  assert.is(
    repo.run("sh", [
      "-c",
      'touch "$HOME/refuse"; git add -A; git commit -m No; result=$?; rm "$HOME/refuse"; exit $result',
    ]).status,
    1,
  );
  assert.match(repo.commit(), "report at");
  const before = repo.git("rev-parse", "HEAD");
  moveMain(repo);
  repo.git("rebase", "main");
  assert.equal([notedIn(repo, "HEAD"), repo.json("doctor").ok], [["a"], true]);
  if (input) assert.is(repo.read("../home/input"), `${before} ${repo.git("rev-parse", "HEAD")}\n`);
}

/** Where a manager has overwritten ccr's hooks, doctor must say so, and mend it. */
function assertMended(repo) {
  const { status, stdout } = repo.run("ccr", ["doctor"]);
  assert.is(status, 1);
  assert.match(stdout, /problem git hooks/);
  repo.ccr("doctor", "--fix");
}

onGit("existing scripts", null, (repo) => {
  repo.git("init");
  scriptsIn(repo, ".git/hooks");
  repo.ccr("init");
  assertBothWork(repo);
});

for (const [name, options] of [
  ["bash", "-eu"],
  ["zsh", "-eu"],
])
  needing(name, `hooks in ${name}`, (shell) =>
    test(
      `existing scripts for ${name} ${options} go on after ccr's lines`,
      withFolder((repo) => {
        repo.git("init");
        scriptsIn(repo, ".git/hooks", `${shell} ${options}`);
        repo.ccr("init");
        assertBothWork(repo);
      }),
    ),
  );

onGit("a global core.hooksPath, which stays as it is", null, (repo) => {
  scriptsIn(repo, "../home/hooks");
  repo.sh("git config --global core.hooksPath ~/hooks; git init -q");
  const config = repo.read(".git/config");
  repo.ccr("init");
  assertBothWork(repo);
  repo.ccr("uninstall");
  assert.equal(
    [repo.sh("ls ~/hooks; grep -l ccr ~/hooks/* ~/.gitconfig | grep -v gitconfig || :"), repo.read(".git/config")],
    ["post-rewrite\npre-commit\n", config],
  );
});

onGit("a tracked folder of hooks is not changed: git's config serves, or else a printed line", null, (repo) => {
  scriptsIn(repo, ".githooks");
  repo.sh("git init -q; git config core.hooksPath .githooks; git add -A; git commit -qm Hooks");
  const { todo } = repo.json("init");
  assert.is(repo.git("status", "--porcelain"), "");
  if (todo) {
    agentCommits(repo, "meanwhile");
    repo.ccr("status");
    assert.equal(notedIn(repo, "HEAD"), ["meanwhile"]);
    for (const [, file, line] of todo.matchAll(/^ {2}(\S+):\n {4}(.+)$/gm))
      repo.write({ [file]: `#!/bin/sh\n${line}\n${file.endsWith("pre-commit") ? CHECK : ""}\n` });
    repo.sh("chmod +x .githooks/*");
  }
  assertBothWork(repo, { input: !todo });
});

onGit("husky, installed after ccr", {}, (repo) => {
  repo.must("node", [join(checkout, "node_modules/husky/bin.js")]);
  scriptsIn(repo, ".husky");
  assertMended(repo);
  assertBothWork(repo);
});

needing("lefthook", "lefthook", (lefthook) =>
  onGit("lefthook, installed after ccr", {}, (plain) => {
    const repo = withTool(plain, lefthook);
    repo.write({
      "lefthook.yml": JSON.stringify({
        "pre-commit": { commands: { check: { run: CHECK } } },
        "post-rewrite": { commands: { record: { run: RECORD, use_stdin: true } } },
      }),
    });
    repo.sh("lefthook install");
    assertMended(repo);
    assertBothWork(repo);
  }),
);

needing("pre-commit", "pre-commit", (preCommit) =>
  onGit("pre-commit, installed after ccr", {}, (plain) => {
    const repo = withTool(plain, preCommit);
    const check = {
      id: "check",
      name: "check",
      entry: `sh -c '${CHECK}'`,
      language: "system",
      always_run: true,
      pass_filenames: false,
      stages: ["pre-commit"],
    };
    repo.write({ ".pre-commit-config.yaml": JSON.stringify({ repos: [{ repo: "local", hooks: [check] }] }) });
    repo.sh("pre-commit install -t pre-commit -t post-rewrite");
    assertMended(repo);
    assertBothWork(repo, { input: false });
  }),
);

test.run();
