import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { withSample } from "../formats/sample.js";
import { filesBelow, withFolder, withRepo } from "../support/sandbox.js";

const SETTINGS = ".claude/settings.local.json";

/** All that `init` may touch. */
function setupOf(repo) {
  const folders = [".claude", ".git/hooks", ".git/info"].map((folder) => repo.path(folder)).filter(existsSync);
  const files = [...folders.flatMap(filesBelow), repo.path(".git/config")];
  return [
    folders.map((folder) => readdirSync(folder)),
    files.map((file) => [file, lstatSync(file).mode, readFileSync(file, "latin1")]),
  ];
}

test(
  "init keeps the user's settings and hooks, can be repeated, and uninstall restores every byte",
  withFolder(async (repo) => {
    repo.git("init");
    const mine = {
      permissions: { allow: ["Bash(ls)"] },
      hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] },
      model: "é",
    };
    repo.write({
      [SETTINGS]: `\ufeff${JSON.stringify(mine)}\r\n`,
      ".git/hooks/post-commit": '#!/bin/bash\nset -e\necho "mine: ${0##*/}"\nexit 0',
      ".git/hooks/check.js":
        "console.error('checked', require('path').basename(process.argv[1])); process.exit(+!!process.env.REFUSE);",
      ".git/hooks/pre-commit": "#!/usr/bin/env node\nrequire('./check.js');\n",
    });
    repo.sh("chmod 750 .git/hooks/post-commit .git/hooks/pre-commit");
    const before = setupOf(repo);
    repo.ccr("init");
    const once = setupOf(repo);
    repo.ccr("init");
    assert.equal(setupOf(repo), once);
    const { permissions, hooks, model } = JSON.parse(repo.read(SETTINGS).replace(/^\ufeff/, ""));
    assert.equal(
      [permissions.allow.slice(0, 2), hooks.Stop[0], model],
      [["Bash(ls)", "Bash(ccr intent *)"], mine.hooks.Stop[0], "é"],
    );
    assert.is(repo.git("status", "--porcelain"), "");

    repo.agentWrites("Why", { a: "1\n" });
    assert.is(repo.at(".", { REFUSE: "1" }).run("sh", ["-c", "git add a; git commit -m No"]).status, 1);
    const printed = repo.commit();
    await repo.report(printed);
    assert.match(printed, /^checked pre-commit\nccr: report at .*\nmine: post-commit\n$/);
    repo.ccr("uninstall");
    repo.sh("mv .claude/reviews ..");
    assert.equal(setupOf(repo), before);
    assert.not.ok(existsSync(repo.path(".git/hooks.before-ccr")));
  }),
);

test(
  "uninstall leaves nothing in a fresh repository, and keeps what the user has added since",
  withFolder((repo) => {
    repo.git("init");
    const before = setupOf(repo);
    repo.sh("ccr init; ccr uninstall; ccr uninstall");
    assert.equal(setupOf(repo), before);
    repo.ccr("init");
    repo.replace(SETTINGS, '"allow": [', '"allow": ["Read",');
    repo.ccr("uninstall");
    assert.equal(JSON.parse(repo.read(SETTINGS)), { permissions: { allow: ["Read"] } });
  }),
);

test(
  "a hook that was switched off stays off",
  withFolder((repo) => {
    repo.git("init");
    repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
    repo.ccr("init");
    assert.is(repo.commit("Empty", "--allow-empty"), "");
  }),
);

test(
  "settings that cannot be read, or are tracked, are refused and left alone",
  withFolder((repo) => {
    repo.git("init");
    for (const [content, message] of [
      ['{\n"hooks": {},,}', /not valid JSON \(line 2\)/],
      ['{"hooks": []}', /"hooks" must be/],
      ["{}", /tracked by git/],
    ]) {
      repo.write({ [SETTINGS]: content });
      if (content === "{}") repo.git("add", "-f", SETTINGS);
      const { status, stderr } = repo.run("ccr", ["init"]);
      assert.equal([status, repo.read(SETTINGS), existsSync(repo.path(".git/hooks/post-commit"))], [2, content, false]);
      assert.match(stderr, message);
    }
  }),
);

test(
  "a project whose path needs quoting",
  withRepo(
    {},
    (repo) => {
      repo.agentWrites("Why", { "ünï code.txt": "1\n" });
      repo.commit();
      assert.equal(repo.reasons("ünï code.txt"), ["Why"]);
    },
    { name: 'it\'s a $dir "é"' },
  ),
);

test(
  "off silences the git hooks too, and status tells what is pending",
  withRepo({}, (repo) => {
    repo.agentWrites("Why", { a: "1\n" });
    repo.ccr("off", "--global");
    const { on, claude_hooks, git_hooks, pending } = repo.json("status");
    assert.equal(
      [on, claude_hooks, git_hooks, pending],
      [false, "working", "working", { entries: 1, without_reason: 0, files: ["a"] }],
    );
    assert.is(repo.commit(), "");
    assert.match(repo.run("ccr", ["on"]).stderr, "ccr on --global");
  }),
);

test(
  "the first session after an upgrade brings the hooks up to date, and a hook that the user took out stays out",
  withSample(async (repo) => {
    assert.not.match(repo.read(SETTINGS), " guard ");
    assert.not.match(repo.read(".git/hooks/pre-commit"), "-ne 86");
    repo.agent();
    assert.match(repo.read(".git/hooks/pre-commit"), "-ne 86");
    const written = statSync(repo.path(".git/hooks/pre-commit")).ctimeMs;
    const settings = JSON.parse(repo.read(SETTINGS));
    const isGuard = ({ hooks }) => hooks[0].command.includes(" guard ");
    assert.match(settings.hooks.PreToolUse.find(isGuard).matcher, /^Edit\|Write\|NotebookEdit/);
    settings.hooks.PreToolUse = settings.hooks.PreToolUse.filter((group) => !isGuard(group));
    repo.write({ [SETTINGS]: JSON.stringify(settings) });
    repo.agent();
    assert.not.match(repo.read(SETTINGS), " guard ");
    assert.is(statSync(repo.path(".git/hooks/pre-commit")).ctimeMs, written);
  }),
);

test.run();
