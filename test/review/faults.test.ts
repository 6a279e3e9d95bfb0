// Whatever goes wrong with the model, the message is clear, the gate fails, and a commit goes through.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runAsync } from "../support/claude.js";
import { structured, withReviewers } from "../support/reviewers.js";
import { withRepo } from "../support/sandbox.js";
import { withShop, wrongGuard } from "./shop.js";

const verdictIn = (repo) => JSON.parse(repo.read(".claude/review-all/gate-verdict.json"));

function withoutClaude(user) {
  user.sh('mkdir ../only; for tool in git node ccr sh cat awk grep; do ln -s "$(command -v $tool)" ../only; done');
  return user.at(".", { PATH: user.path("../only") });
}

const FAULTS = {
  "a time-out": { answer: () => new Promise(() => {}), seconds: "2", said: /did not answer in time/ },
  "an overloaded API": { answer: () => ({ status: 529 }), said: /claude failed: .*(529|overloaded)/i },
  "invalid output": { answer: () => structured({ findings: "none" }), said: /did not have the form/ },
  "prose in place of an answer": { answer: () => [{ text: "Looks fine." }], said: /did not have the form/ },
  "no login": {
    as: (user) => user.at(".", { ANTHROPIC_API_KEY: undefined }),
    said: /not logged in.*Run claude and log in/,
  },
  "no claude": { as: withoutClaude, said: /claude is not on PATH\. Install Claude Code/ },
};

for (const [name, { answer, as = (user) => user, seconds, said }] of Object.entries(FAULTS)) {
  test(
    `${name} fails the gate and lets a commit through`,
    withShop(async (repo) => {
      repo.ccr("review", "init", "--commit-gate");
      if (seconds)
        for (const key of ["callSeconds", "commitGateSeconds"]) repo.git("config", `ccr.review.${key}`, seconds);
      await withReviewers(repo, { reviewers: answer }, async (model) => {
        const user = as(model.user);
        const gate = await runAsync(user, "ccr", ["review", "gate", "--axes", "bugs", "--json"]);
        const verdict = { pass: false, severityFloor: "CRITICAL", partial: true, blockingCount: 0, blocking: [] };
        assert.equal([gate.status, JSON.parse(gate.stdout), verdictIn(repo)], [1, verdict, verdict]);
        assert.match(gate.stderr, said);

        const commit = await runAsync(user, "git", ["commit", "--all", "--message", "Discount"]);
        assert.equal([commit.status, repo.git("log", "-1", "--format=%s")], [0, "Discount"]);
        assert.match(commit.stderr, "let this commit through unreviewed");
        assert.match(commit.stderr, said);
      });
    }),
  );
}

test(
  "with no reviewer at all, a plain review exits 2 and is never called clean",
  withShop(async (repo) => {
    const { status, stdout, stderr } = withoutClaude(repo).run("ccr", ["review"]);
    assert.is(status, 2);
    assert.match(stdout, "Incomplete");
    assert.match(stderr, "No reviewer answered: claude is not on PATH.");
  }),
);

test(
  "a verifier that does not answer leaves its finding unverified, and the gate shut",
  withShop(async (repo) => {
    const script = { reviewers: { bugs: [wrongGuard()] }, verifier: () => ({ status: 500 }) };
    await withReviewers(repo, script, async ({ ccr }) => {
      assert.is((await ccr("review", "--ci", "--axes", "bugs")).status, 1);
      const { findings, unverified, verdict } = repo.json("review", "show");
      assert.equal([findings.length, unverified.length, verdict, verdictIn(repo).partial], [0, 1, "incomplete", true]);

      script.verifier = 90;
      assert.is((await ccr("review", "gate", "--axes", "bugs")).status, 0);
      assert.is((await ccr("review", "gate", "--axes", "bugs", "--severity", "Important")).status, 1);
    });
  }),
);

test(
  "a malformed gate exits 2, and no earlier pass outlives it",
  withShop(async (repo) => {
    for (const args of [
      ["--severity", "high"],
      ["nowhere..HEAD"],
      ["--axes", "bugz"],
      ["--budget", "-1"],
      ["--paths", "scr/**"],
      ["--out", "src/cart.js", "--format", "json"],
      ["--out", "notes.md"],
      ["--severity"],
      ["--sevrity=debt"],
    ]) {
      repo.write({ ".claude/review-all/gate-verdict.json": '{"pass": true}', "notes.md": "Untracked, and mine.\n" });
      assert.equal(
        [repo.run("ccr", ["review", "gate", ...args]).status, verdictIn(repo).pass],
        [2, false],
        args.join(" "),
      );
    }
  }),
);

test(
  "a gate does not pass a change with a file too large to read, or one that is still running",
  withShop(async (repo) => {
    repo.git("config", "ccr.review.maxFileDiffBytes", "1000");
    repo.write({ "big.js": "more();\n".repeat(200) });
    const { status, output } = repo.run("ccr", ["review", "gate"]);
    assert.is(status, 1);
    assert.match(output, /in 2 files[^]*big\.js: it is too large/);
    const impatient = repo.at(".", { BASH_DEFAULT_TIMEOUT_MS: "1" });
    assert.is(impatient.run("ccr", ["review", "--background", "gate", "--exclude", "*"]).status, 1);
    assert.match(repo.ccr("review", "wait"), "Gate: passed");
  }),
);

test(
  "a file that a pipeline left behind is not all that the gate reviews",
  withRepo({}, (repo) => {
    const reviewed = (command) => {
      repo.run("sh", ["-c", command]);
      return repo.json("review", "show").files;
    };
    repo.write({ "a.js": "1\n" });
    repo.commit();
    assert.equal(reviewed("ccr review gate --json --out found.sarif > verdict.json"), ["a.js"]);
    assert.equal(reviewed("ccr review gate --out found.sarif"), ["a.js"]);
    assert.equal(reviewed("rm found.sarif verdict.json; echo built > build.log; ccr review gate"), [
      "a.js",
      "build.log",
    ]);
    repo.sh("rm build.log; git switch -c topic; echo 2 > b.js; git add b.js; git commit -m B");
    assert.equal(reviewed("echo built > build.log; ccr review gate"), ["b.js", "build.log"]);
  }),
);

test(
  "a budget stops the calls, and a second run goes on from there",
  withShop(async (repo) => {
    await withReviewers(repo, {}, async ({ review, calls }) => {
      const first = await review("--axes", "bugs,intent,standards", "--budget", "0.00002");
      assert.ok(first.partial && calls.length < 4, JSON.stringify(first.usage));
      assert.match(first.failures.at(-1).message, "the budget is spent");
      const second = await review("--axes", "bugs,intent,standards", "--budget", "1");
      assert.equal([second.partial, second.usage.reused > 0], [false, true]);
    });
  }),
);

test.run();
