// What ccr adds to the real client's requests, against the same session without it. CCR_TEST_FIGURES=1 prints them.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runClaude, tokensOf, toolsFor } from "../support/claude.js";
import { withFolder } from "../support/sandbox.js";
import { tenFileTurns } from "../support/ten-files.js";

function assertWithin(what, tokens, budget) {
  if (process.env.CCR_TEST_FIGURES) console.log(`\n${what}: ${Math.round(tokens)} tokens`);
  assert.ok(tokens > 0 && tokens <= budget, `${what} adds ${tokens} tokens`);
}

test(
  "recording adds at most 600 tokens and no request; a commit by the agent at most 60",
  withFolder(async (folder) => {
    const runs = [];
    // The names are of one length, since paths are in the requests.
    for (const [name, declare] of [
      ["bare", false],
      ["with", true],
    ]) {
      const repo = folder.at(name);
      repo.sh(`git init -q; git commit -q --allow-empty -m Start; ${declare ? "ccr init" : ""}`);
      const turns = [
        ...tenFileTurns(repo, { declare }),
        [toolsFor(repo).bash("git add -A && git commit -m 'Import in stages'")],
      ];
      runs.push((await runClaude(repo, { turns, allow: ["Bash(git *)"] })).requests);
      assert.is(repo.note().length, declare ? 10 : 0);
    }
    const added = (index) => tokensOf(runs[1].at(index)) - tokensOf(runs[0].at(index));
    assert.is(runs[1].length, runs[0].length);
    assertWithin("Recording", added(-2), 600);
    assertWithin("A commit", added(-1) - added(-2), 60);
  }),
);

test.run();
