// A commit whose hook died, or never ran, gets its note later.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines, NO_JOBS, withRepo } from "../support/sandbox.js";
import { block, notedIn } from "../support/work.js";

/** Node is killed as it starts. The sh part of the hook runs. */
const DEAD = 'NODE_OPTIONS="-r $HOME/die.cjs" git';
const HOOKLESS = "git -c core.hooksPath=/dev/null";

const withDyingHooks = (body) =>
  withRepo({}, (repo) => {
    repo.write({ "../home/die.cjs": "process.kill(process.pid, 9);\n" });
    return body(repo.at(".", NO_JOBS));
  });

/** Gives a work tree the staged file `<name>.js`, in a turn that does not end. */
function stage(agent, repo, name) {
  agent.send("PreToolUse", {
    tool_name: "Bash",
    tool_use_id: name,
    tool_input: { command: `ccr intent 'Why ${name}'` },
  });
  agent.write(`${name}.js`, lines(...block(name)));
  repo.git("add", "--all");
}

for (const [how, git] of [
  ["died", DEAD],
  ["never ran", HOOKLESS],
]) {
  test(
    `the hook ${how}: a merge, another branch, another work tree, and sixty later commits`,
    withDyingHooks((repo) => {
      repo.sh(
        "git worktree add -q ../tree; git switch -qc side; git commit -q --allow-empty -m Side; git switch -q main",
      );
      const tree = repo.at("../tree");
      const [agent, other] = [repo.agent(), tree.agent()];
      stage(other, tree, "tree");
      other.stop();
      tree.sh(`${git} commit -qm Tree`);
      const inTree = tree.git("rev-parse", "HEAD");

      repo.git("merge", "-q", "--no-ff", "--no-commit", "side");
      stage(agent, repo, "merge");
      repo.sh(`${git} commit -qm Merge; git switch -qc topic`);
      stage(agent, repo, "topic");
      repo.sh(`${git} commit -qm Topic; git switch -q main`);
      repo.sh("id=HEAD; for i in $(seq 60); do id=$(git commit-tree -p $id -m $i HEAD^{tree}); done; git merge -q $id");
      assert.equal(notedIn(repo, "main~60", "topic", inTree), ["", "", ""]);

      assert.equal(repo.pending(), []);
      assert.equal(notedIn(repo, "main~60", "topic", inTree), ["merge", "topic", "tree"]);
      assert.is(repo.sh("ls .git/ccr | grep -e unnoted -e entries || :"), "");
    }),
  );

  test(
    `the hook ${how}: the reasons follow a later amend, rebase or reset`,
    withDyingHooks((repo) => {
      repo.sh("git switch -qc upstream; git commit -q --allow-empty -m Upstream; git switch -q main");
      const agent = repo.agent();
      stage(agent, repo, "a");
      // The branch keeps the first commit alive, so both need the note.
      repo.sh(`${git} commit -qm A; git branch kept; git commit -q --amend -m Amended`);
      assert.equal(notedIn(repo, "kept", "main"), ["a", "a"]);
      stage(agent, repo, "b");
      repo.sh(`${git} commit -qm B; git rebase -q upstream`);
      assert.equal(notedIn(repo, "main~", "main"), ["a", "b"]);
      stage(agent, repo, "c");
      repo.sh(`git reset -q --soft HEAD~; ${git} commit -qm Both; ccr status`);
      assert.equal(notedIn(repo, "main"), ["b c"]);
    }),
  );
}

test(
  "the hook died in a work tree that is then removed, with no reflog, and the next session writes the note",
  withDyingHooks((repo) => {
    repo.sh("git config core.logAllRefUpdates false; git worktree add -q ../topic");
    const tree = repo.at("../topic");
    const agent = tree.agent();
    stage(agent, tree, "a");
    agent.stop();
    tree.sh(`${DEAD} commit -qm Topic`);
    repo.git("worktree", "remove", "--force", "../topic");
    repo.agent();
    assert.equal(notedIn(repo, "topic"), ["a"]);
  }),
);

test.run();
