import { chmodSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { notedHistory } from "../support/noted-history.js";
import { checkout, withFolder } from "../support/sandbox.js";
import { onTerminal } from "../support/terminal.js";

const ERASE = "\x1b[K";

/** The same repository with a git whose first `diff-tree` after each call of this takes over a second. */
function withSlowGit(repo) {
  const [folder, git] = [join(repo.scratch, "slow"), realpathSync(join(repo.scratch, "git/git"))];
  repo.write({
    [`${folder}/git`]: `#!/bin/sh\ncase "$*" in *diff-tree*) rm "$0.waits" 2>/dev/null && sleep 1.1 ;; esac\nexec ${git} "$@"\n`,
    [`${folder}/git.waits`]: "",
  });
  chmodSync(`${folder}/git`, 0o755);
  return repo.at(".", { PATH: `${folder}:${repo.env.PATH}` });
}

test(
  "a slow synchronous command shows progress on a terminal's stderr, erases it, and shows none in a pipe",
  withFolder((folder) => {
    const repo = notedHistory(folder, 3);
    for (const [command, step] of [
      ["ccr log", "Indexing notes: 3"],
      ["ccr export", "Exporting commits: 1 of 3"],
      ["ccr stats", "Reading commits: 1 of 3"],
      ["ccr blame packages/area-0/part-0/rule-1.ts", "Reading the commits that wrote the lines: 1"],
    ]) {
      const screen = onTerminal(withSlowGit(repo), `${command} >../out`);
      assert.ok(screen.includes(`${step}${ERASE}\r`), `${command} showed ${JSON.stringify(screen)}`);
      assert.ok(screen.endsWith(`\r${ERASE}`), `${command} left its line on the screen`);
      assert.is(repo.read("../out"), repo.must("sh", ["-c", command]).stdout);
    }
    assert.is(withSlowGit(repo).must("ccr", ["export"]).stderr, "");
  }),
);

test(
  "a quick step shows nothing, and one that waits is shown within the terminal's width",
  withFolder((folder) => {
    folder.write({
      "wait.cjs": `
        require(${JSON.stringify(require.resolve("tsx/cjs"))});
        const { clearProgress, showProgress, withProgress } = require(${JSON.stringify(join(checkout, "lib/support/progress.ts"))});
        [...withProgress("Quick", [1, 2, 3])];
        showProgress("Waiting for an answer that takes long");
        setTimeout(clearProgress, 1500);`,
    });
    const screen = onTerminal(folder, "stty cols 22; node wait.cjs");
    assert.equal([...new Set(screen.split("\r"))], [`Waiting for an answer${ERASE}`, ERASE]);
  }),
);

test.run();
