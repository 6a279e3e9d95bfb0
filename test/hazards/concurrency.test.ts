// CCR_TEST_ROUNDS sets the number of rounds; docs/internals/testing.md has the long run.
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { range } from "../../lib/support/collections.js";
import { runAsync } from "../support/claude.js";
import { checkout, lines, NO_JOBS, withRepo } from "../support/sandbox.js";
import { agentAdds, block, notedIn } from "../support/work.js";

const ROUNDS = Number(process.env.CCR_TEST_ROUNDS ?? 3);

/** Each of `folders` gets an edit, and then all run `script` at once, round after round. Returns the expected reasons. */
async function inRounds(folders, script) {
  const agents = folders.map((folder) => folder.agent());
  const names = [];
  for (const round of range(0, ROUNDS)) {
    agents.forEach((agent, index) => {
      const name = `w${index}r${round}`;
      names.push(`Why ${name}`);
      agent.send("PreToolUse", {
        tool_name: "Bash",
        tool_use_id: name,
        tool_input: { command: `ccr intent 'Why ${name}'` },
      });
      agent.write(`${name}.js`, lines(...block(name)));
    });
    for (const { status, output } of await Promise.all(
      folders.map((folder) => runAsync(folder, "sh", ["-ec", script], NO_JOBS)),
    )) {
      assert.is(status, 0, output);
      assert.equal(
        output.split("\n").filter((line) => line && !/report at|^Sent 1 note/.test(line)),
        [],
      );
    }
  }
  return names.sort();
}

/** The reasons in the notes of all commits on branches. */
function reasonsIn(repo) {
  const notes = repo.git("log", "--branches", "--notes=claude-intent", "--format=%N");
  return notes
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line).intent)
    .sort();
}

test(
  "eight work trees commit at once",
  withRepo({}, async (repo) => {
    const trees = range(0, 8).map(
      (index) => (repo.git("worktree", "add", `../tree${index}`), repo.at(`../tree${index}`)),
    );
    const expected = await inRounds(trees, "git add -A; git commit -qm Work");
    assert.equal(reasonsIn(repo), expected);
  }),
);

test(
  "eight clones push notes at once, to a remote that refuses forced pushes",
  withRepo({}, async (repo) => {
    repo.sh("git clone -q --bare . ../remote.git");
    const remote = repo.at("../remote.git");
    remote.write({
      "hooks/update":
        '#!/bin/sh\ncase $2 in *[!0]*) git merge-base --is-ancestor "$2" "$3" || echo "$1" >> forced ;; esac\n',
      forced: "",
    });
    remote.sh("chmod +x hooks/update");
    const clones = range(0, 8).map((index) => repo.at(`../clone${index}`));
    clones.forEach((clone, index) => clone.sh(`git clone -q ${remote.root} .; git switch -qc work${index}; ccr init`));
    const expected = await inRounds(
      clones,
      "git add -A; git commit -qm Work; git push -q --no-verify origin HEAD; ccr push",
    );
    assert.equal([reasonsIn(remote), remote.read("forced")], [expected, ""]);
  }),
);

test(
  "kill -9 at any step of a fold, an amend's inheritance or a commit loses nothing and blocks nothing",
  withRepo({}, async (repo) => {
    // A job would write to the state folder while this test copies it.
    repo.git("config", "ccr.recall", "false");
    agentAdds(repo, "a");
    await repo.report(repo.commit());
    const agent = repo.agent();
    agent.intent("Why b");
    agent.write("b.js", lines(...block("b")));
    agent.bash("echo 1 > c.txt");
    agent.write("later.js", lines(...block("later")));
    repo.sh("git add b.js c.txt; cp -Rp . ../before");

    for (let step = 1; ; step++) {
      repo.sh("rm -rf .git .claude; cp -Rp ../before/.git ../before/.claude .");
      const env = {
        NODE_OPTIONS: `--require ${join(checkout, "test/support/kill-at.cjs")}`,
        CCR_TEST_KILL_AT: String(step),
      };
      const printed = repo.at(".", env).sh("git commit -q --amend -m Amended");
      const { entries } = repo.at(".", NO_JOBS).json("show");
      assert.equal(
        entries.map(({ file, intent }) => `${file} ${intent}`),
        ["a.js Why a", "b.js Why b", "c.txt Why b"],
        `step ${step}`,
      );
      assert.equal(
        [
          notedIn(repo, "HEAD"),
          repo
            .at(".", NO_JOBS)
            .pending()
            .map(({ file }) => file),
        ],
        [["a b b"], ["later.js"]],
        `step ${step}`,
      );
      if (!printed.includes("failed to start")) return assert.ok(step > 20, `only ${step} steps`);
    }
  }),
);

test(
  "a ref lock that a killed git left behind does not block notes",
  withRepo({}, (repo) => {
    agentAdds(repo, "a");
    repo.sh("mkdir -p .git/refs/notes; touch -t 202001010000 .git/refs/notes/claude-intent.lock");
    repo.commit();
    assert.equal(notedIn(repo, "HEAD"), ["a"]);
  }),
);

test.run();
