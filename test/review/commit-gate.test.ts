import { test } from "uvu";
import * as assert from "uvu/assert";
import { withReviewers } from "../support/reviewers.js";
import { onBothGits } from "../support/tools.js";
import { FILES, GUARD, REASON, withShop, wrongGuard } from "./shop.js";

const subject = (repo) => repo.git("log", "-1", "--format=%s");
const filesIn = ({ prompt }) => [...prompt.matchAll(/^=== (\S+)/gm)].map((match) => match[1]).sort();

test(
  "it stops a commit on a verified finding, until that is dismissed",
  withShop(async (repo) => {
    repo.ccr("review", "init", "--commit-gate");
    await withReviewers(repo, { reviewers: { commit: [wrongGuard()] } }, async ({ run, calls }) => {
      const stopped = await run("git", "commit", "--all", "--message", "Discount");
      assert.equal([stopped.status, subject(repo)], [1, "Start"]);
      assert.match(stopped.stderr, /stopped this commit[^]*IMPORTANT Everyone gets[^]*src\/price\.js:4/);
      assert.equal(
        calls.map(({ kind, model }) => `${kind} ${/opus|haiku/.exec(model)}`),
        ["review opus", "verify haiku"],
      );
      for (const text of ["truth table", REASON, GUARD]) assert.match(calls[0].prompt, text);

      repo.ccr("review", "dismiss", / id (\w+)/.exec(stopped.stderr)[1]);
      const passed = await run("git", "commit", "--all", "--message", "Discount");
      assert.equal([passed.status, subject(repo), calls.length, repo.note().length], [0, "Discount", 2, 2]);
    });
  }),
);

test(
  "it reviews what changed since it last passed, and skips rebases",
  withShop(async (repo) => {
    repo.at(repo.env.HOME).write({ ".config/ccr/config.json": '{"review": {"commitGate": true}}' });
    const debt = { commit: [wrongGuard({ severity: "DEBT" })] };
    await withReviewers(repo, { reviewers: debt }, async ({ run, calls, script }) => {
      const reviewed = async (command) => {
        calls.length = 0;
        const { status, output } = await run("sh", "-ec", command);
        assert.is(status, 0, output);
        return calls.filter(({ kind }) => kind === "review").map(filesIn);
      };
      // An empty message ends the commit after the gate has passed it.
      assert.equal(await reviewed("git add src/price.js; ! git commit -m ''"), [["src/price.js"]]);
      script.reviewers = {};
      assert.equal(await reviewed("git commit -am Discount"), [["src/cart.js"]]);
      assert.equal(await reviewed("git commit --amend -m Reworded"), []);
      assert.equal(await reviewed("echo 1 > a.txt; git add .; git commit --no-verify -m A"), []);
      assert.equal(await reviewed("echo 2 > b.txt; git add .; git commit -m B"), [["a.txt", "b.txt"]]);
      assert.equal(await reviewed("git rebase HEAD~1 --exec 'echo 3 > b.txt; git commit -a --amend --no-edit'"), []);
      assert.equal(await reviewed("ccr off; echo 4 > b.txt; git commit -am Off"), []);
    });
  }),
);

test(
  "a repository cannot turn it on, and no fault of ccr's stops a commit",
  withShop(async (repo) => {
    repo.write({ ".claude/reviewer.json": '{"review": {"commitGate": true}}' });
    assert.not.match(repo.commit("One"), "the commit gate");
    repo.ccr("review", "init", "--commit-gate");
    repo.write({ "a.txt": "1\n", "../crash.cjs": "process.exit(1);" });
    const crashing = repo.at(".", { NODE_OPTIONS: `--require ${repo.path("../crash.cjs")}` });
    assert.match(crashing.commit("Two"), "the commit gate failed to run");
    repo.write({ "a.txt": "2\n", ".claude/reviewer.json": '{"review": {"extraAgents": ["gone.md"]}}' });
    assert.match(repo.commit("Three"), /unreviewed.*gone\.md/);
    repo.ccr("review", "init", "--no-commit-gate");
    assert.not.match(repo.commit("Five", "--allow-empty"), "the commit gate");
  }),
);

test(
  "an agent's commit is let through before its Bash call would end",
  withShop(async (repo) => {
    repo.ccr("review", "init", "--commit-gate");
    await withReviewers(repo, { reviewers: () => new Promise(() => {}) }, async ({ run }) => {
      const session = ["CLAUDE_CODE_SESSION_ID=1", "BASH_DEFAULT_TIMEOUT_MS=5000"];
      const { status, stderr } = await run("env", ...session, "git", "commit", "--all", "--message", "Discount");
      assert.equal([status, /at most [0-2] s[^]*did not answer in time/.test(stderr)], [0, true], stderr);
    });
  }),
);

onBothGits(test, "the commit gate")(
  "it stops a commit also where hooks are in a shared folder",
  FILES,
  async (repo) => {
    repo.git("config", "--global", "core.hooksPath", repo.path("../shared-hooks"));
    repo.ccr("review", "init", "--commit-gate");
    repo.replace("src/price.js", "  return total;", `  ${GUARD}\n  return total;`);
    await withReviewers(repo, { reviewers: { commit: [wrongGuard()] } }, async ({ run }) => {
      const { status, stderr } = await run("git", "commit", "--message", "Discount", "src/price.js");
      assert.equal([status, /stopped this commit/.test(stderr), subject(repo)], [1, true, "Start"]);
    });
  },
);

test.run();
