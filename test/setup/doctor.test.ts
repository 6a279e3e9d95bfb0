import { chmodSync, rmSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { hooksDisabledBy } from "../../lib/agents/claude/hook-switches.js";
import { locateProject } from "../../lib/git/locate.js";
import { withFolder, withRepo } from "../support/sandbox.js";

test(
  "each settings file can turn the hooks off, and the strongest one decides",
  withFolder((folder) => {
    const [user, shared, local] = [
      "../home/.claude/settings.json",
      ".claude/settings.json",
      ".claude/settings.local.json",
    ];
    const [managed, part] = ["../managed/managed-settings.json", "../managed/managed-settings.d/10-hooks.json"];
    const [off, on] = [{ disableAllHooks: true }, { disableAllHooks: false }];
    const managedOnly = { allowManagedHooksOnly: true };
    const plugin = { enabledPlugins: { "ccr@claude-code-reviewer": true } };
    const cases = [
      ...[user, shared, local, managed, part, "../home/.claude/remote-settings.json"].map((file) => [
        { [file]: off },
        file,
      ]),
      [{ [shared]: off, [local]: on }, null],
      [{ [local]: on, [managed]: off }, managed],
      [{ [part]: managedOnly }, part],
      [{ [shared]: managedOnly }, null],
      [{ [managed]: { ...managedOnly, ...plugin } }, null],
      [{ [managed]: { strictPluginOnlyCustomization: ["hooks"] } }, managed],
      [{ [managed]: { strictPluginOnlyCustomization: true }, [user]: plugin }, null],
    ];
    const before = process.env;
    process.env = { ...folder.env, CLAUDE_CONFIG_DIR: folder.path("../home/.claude") };
    try {
      for (const [files, culprit] of cases) {
        for (const [file, settings] of Object.entries(files)) folder.write({ [file]: JSON.stringify(settings) });
        const found = hooksDisabledBy(locateProject(folder.root), folder.path("../managed"));
        assert.is(found?.split(" in ")[1] ?? null, culprit && folder.path(culprit), JSON.stringify(files));
        for (const file of Object.keys(files)) rmSync(folder.path(file));
      }
    } finally {
      process.env = before;
    }
  }),
);

test(
  "doctor names hooks that are off, and too old a git or client",
  withRepo({ ".claude/settings.json": '{"disableAllHooks":true}' }, (repo) => {
    repo.write({
      "../old/git": `#!/bin/sh\ncase "$*" in *" version") echo git version 2.9.5 ;; *) exec ${repo.scratch}/git/git "$@" ;; esac\n`,
      "../old/claude": '#!/bin/sh\necho "2.1.99 (Claude Code)"\n',
    });
    for (const name of ["git", "claude"]) chmodSync(repo.path(`../old/${name}`), 0o755);
    const { status, stdout } = repo.at(".", { PATH: `${repo.path("../old")}:${repo.env.PATH}` }).run("ccr", ["doctor"]);
    assert.is(status, 1);
    assert.match(
      stdout,
      /problem Claude Code hooks: turned off by "disableAllHooks" in .*\/project\/.claude\/settings.json/,
    );
    assert.match(stdout, "problem git version: 2.9.5, and ccr needs 2.30 or later");
    assert.match(stdout, /problem Claude Code version: .*2\.1\.99.*2\.1\.257 or later/);
  }),
);

test.run();
