import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parse } from "yaml";
import { runAsync } from "../support/claude.js";
import { hasDescription } from "../support/github-description.js";
import { startGitHub, WORKFLOW_TOKEN } from "../support/github.js";
import { skipSuite } from "../support/outcome.js";
import { withReviewers } from "../support/reviewers.js";
import { checkout, withFolder } from "../support/sandbox.js";
import { needing } from "../support/tools.js";
import { CLAIMS, onGitea, startRepo, writeTopic } from "./shop.js";

const FORGES = ["github", "gitea", "forgejo"];

const jobOf = (forge) => parse(readFileSync(join(checkout, `templates/workflows/${forge}.yml`), "utf8")).jobs.ccr;

/** The steps that a runner would run for pull request #1. The workflows' expressions are also valid JavaScript. */
function stepsFor(
  forge,
  { token = "", key = "", vars = {}, repo = "acme/shop", ref = "topic", on = "pull_request_target", api_url = "" },
) {
  const context = {
    github: {
      token,
      event_name: on,
      api_url,
      repository: "acme/shop",
      event: { pull_request: { number: 1, head: { ref, repo: { full_name: repo } } } },
    },
    secrets: { GITHUB_TOKEN: token, GITEA_TOKEN: token, ANTHROPIC_API_KEY: key },
    vars,
    startsWith: (text, start) => text.startsWith(start),
    contains: (text, part) => text.includes(part),
    cancelled: () => false,
  };
  const fill = (text) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, expression) => runInNewContext(expression, context));
  const job = jobOf(forge);
  const envOf = (step) =>
    Object.fromEntries(Object.entries({ ...job.env, ...step.env }).map(([name, text]) => [name, fill(text)]));
  const holds = (condition = "true", env) =>
    runInNewContext(condition.replace(/^\$\{\{|\}\}$/g, ""), { ...context, env });
  return (holds(job.if, {}) ? job.steps : [])
    .map((step) => ({ ...step, env: envOf(step) }))
    .filter((step) => holds(step.if, step.env));
}

/** Plays a runner for the steps that call ccr. */
async function runSteps(forge, clone, event, env = {}) {
  const steps = stepsFor(forge, event);
  for (const step of steps.filter(({ run }) => /^ccr /m.test(run ?? ""))) {
    const { status, output } = await runAsync(clone, "bash", ["-ec", step.run], { ...env, ...step.env });
    assert.is(status, 0, output);
  }
  const attached = steps.find(({ uses }) => uses?.includes("upload-artifact")).with.path;
  assert.match(clone.read(attached), "src/discount.js");
}

test("a stranger's pull request gets the summary, but spends on the key only if the repository allows it", () => {
  for (const forge of FORGES) {
    const reviews = (event) => {
      const names = stepsFor(forge, { key: "dummy-key", ...event }).map(({ name }) => name);
      assert.ok(names.includes("Post the summary"));
      return names.includes("Review");
    };
    const [fork, allowed] = [{ repo: "stranger/shop" }, { vars: { CCR_REVIEW_FORKS: "true" } }];
    assert.equal([{}, { ...fork, ...allowed }, fork, { key: "", ...allowed }].map(reviews), [true, true, false, false]);
    if (forge !== "github") assert.not(reviews({ ref: "refs/pull/1/head" }));
  }
});

test("GitHub's workflow uses an event that a public repository allows, and attaches the report last", () => {
  const { on } = parse(readFileSync(join(checkout, "templates/workflows/github.yml"), "utf8"));
  assert.equal(Object.keys(on), ["pull_request"]);
  assert.equal(stepsFor("github", { on: "pull_request", repo: "stranger/shop" }), []);
  const lastAction = (api_url) => stepsFor("github", { on: "pull_request", key: "dummy-key", api_url }).at(-1).uses;
  assert.equal(["https://api.github.com", "https://git.example/api/v3"].map(lastAction), [
    "actions/upload-artifact@v4",
    "actions/upload-artifact@v3.1.3",
  ]);
});

needing("actionlint", "the workflow files", (actionlint) =>
  test(
    "ccr review workflow writes files that pass actionlint, and replaces no other unasked",
    withFolder((repo) => {
      repo.git("init");
      const paths = FORGES.map((forge) => repo.json("review", "workflow", forge).path);
      assert.equal(
        paths,
        FORGES.map((forge) => repo.path(`.${forge}/workflows/ccr.yml`)),
      );
      repo.must(actionlint, paths);

      repo.replace(paths[0], "pull_request.number", "pull_request.number && nothing.known");
      assert.is(repo.run(actionlint, paths).status, 1);
      assert.match(repo.run("ccr", ["review", "workflow", "github"]).stderr, "Add --force to replace it");
      repo.ccr("review", "workflow", "GitHub", "--force");
      assert.not.match(repo.read(paths[0]), "nothing.known");
      assert.match(repo.run("ccr", ["review", "workflow", "gitlab"]).stderr, "Name one of: github, gitea, forgejo");
    }),
  ),
);

onGitea(test, "the workflows' steps", (test) =>
  test("on Gitea, the steps post the summary, and review only where a key is set", ({ gitea, reviewer, get }) =>
    withReviewers(reviewer.at(".", { GITEA_TOKEN: "" }), { reviewers: { bugs: [CLAIMS[0]] } }, async ({ user }) => {
      const { token } = gitea.as("reviewer");
      const posted = async () => [(await get("/issues/1/comments")).length, (await get("/pulls/1/reviews")).length];
      await runSteps("forgejo", user, { token });
      assert.equal(await posted(), [1, 0]);
      await runSteps("gitea", user, { token, key: "dummy-key" });
      assert.equal(await posted(), [1, 1]);
    })),
);

if (!hasDescription) skipSuite("the GitHub workflow's steps", "the API description that .ci/run fetches");
else {
  test(
    "on the stand-in for GitHub, the steps post the summary",
    withFolder(async (folder) => {
      const author = startRepo(folder, "shop");
      writeTopic(author);
      const github = await startGitHub(author);
      github.open("topic");
      await runAsync(folder, "git", ["clone", `${github.url}/acme/shop.git`, "."]);
      await runSteps("github", folder, { token: WORKFLOW_TOKEN }, { GITHUB_API_URL: `${github.url}/api/v3` });
      assert.equal([github.comments.length, github.errors], [1, []]);
    }),
  );
}

test.run();
