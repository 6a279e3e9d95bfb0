// Every slash command, through the real client with its sandbox on.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ONLY_BUGS, REASON, startRepo, writeTopic } from "../forge/shop.js";
import { enqueue } from "../reflect/support.js";
import { claudeBinary, reviewTurns, toolsFor } from "../support/claude.js";
import { hasDescription } from "../support/github-description.js";
import { GITHUB_TOKEN, startGitHub } from "../support/github.js";
import { commentOn, mustPost, stateOf } from "../support/live.js";
import { toolResults } from "../support/model.js";
import { skipSuite } from "../support/outcome.js";
import { withReviewers } from "../support/reviewers.js";
import { checkout, withFolder } from "../support/sandbox.js";
import { needing, withTool } from "../support/tools.js";

const SUITE = "Claude Code's sandbox";
const STORY = { arc: "Retries are capped, so an outage now ends." };

/** Each of these names the setting, and then prints this once the setting is made. */
const NEED_THE_SETTING = {
  "/view-queue": /never push to main/,
  "/reflect --no-model": /\+- Never push to main\./,
  "/reflect-skills": /no .*(skill|repeat|recur|sessions)/i,
  "/skip-reflect": /Discarded 1 /,
  [`/review-all ${ONLY_BUGS}`]: /^Page: /m,
  "/code-review 1": /^Page: /m,
  "/review-live": /http:\/\/127\.0\.0\.1/,
};

const lastResult = (request) => toolResults(request).at(-1).text;

async function everySlashCommand(repo, reviewers) {
  const { bash } = toolsFor(repo);
  const typed = new Set();
  /** Returns what the command that the skill names has printed. `turns` may replace that call and add others. */
  const type = async (prompt, turns = [runNamedCommand]) => {
    typed.add(prompt.split(" ")[0].slice(1));
    reviewers.script.turns.push(...turns, (request) => [{ text: lastResult(request) }]);
    return (await reviewers.run(claudeBinary(), "-p", prompt)).stdout;
  };
  const runNamedCommand = (request) => {
    const command = /Run `(ccr [^`]*)`/.exec(JSON.stringify(request.messages))[1];
    return [bash(command.replace("'#N'", `'#1' ${ONLY_BUGS}`).replace("FILE:LINE", "retry.js:1"))];
  };
  const setSandbox = (more) => {
    const sandbox = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false, ...more };
    repo.write({ [join(repo.env.HOME, ".claude/settings.json")]: JSON.stringify({ sandbox }) });
  };

  setSandbox({});
  assert.match(await type("/ccr-why retry.js:1"), REASON);
  assert.match(await type("/review-changes", reviewTurns(STORY).slice(0, 2)), /\.html/);
  assert.match(await type("/end-session"), /nothing/i);
  const advice = [];
  for (const prompt of Object.keys(NEED_THE_SETTING)) {
    const printed = await type(prompt);
    advice.push(/"sandbox": (\{.*?\})/.exec(printed)?.[1] ?? `${prompt}: ${printed}`);
  }
  assert.equal([...new Set(advice)], ['{"excludedCommands": ["ccr live *","ccr review *","ccr reflect *"]}']);
  assert.equal([...typed].sort(), readdirSync(join(checkout, "skill")).sort());

  setSandbox(JSON.parse(advice[0]));
  const { "/review-live": hasUrl, ...others } = NEED_THE_SETTING;
  for (const [prompt, expected] of Object.entries(others)) assert.match(await type(prompt), expected, prompt);

  let url;
  const replyToComment = async (request) => {
    assert.match(lastResult(request), hasUrl);
    url = /http:\S+/.exec(lastResult(request))[0];
    await commentOn({ url, version: 1 }, "retry.js", 1, "Why three?");
    // The backticks keep this command in the sandbox.
    return [bash(`ccr live reply ${/Review (\w+)/.exec(lastResult(request))[1]}-1 'See \`tries\`.'`)];
  };
  const submit = async (request) => {
    assert.is(lastResult(request), "ok");
    await stateOf(url, (state) => JSON.stringify(state).includes("See"));
    await mustPost(url, "submit", { version: 1 });
    return [bash("ccr live feedback")];
  };
  assert.match(await type("/review-live", [runNamedCommand, replyToComment, submit]), "See `tries`.");
}

function defineTest(bwrap, socat) {
  test(
    "each slash command works in the sandbox, or names the one setting with which it does",
    withFolder(async (folder) => {
      const repo = startRepo(withTool(withTool(folder, bwrap), socat), "shop").at(".", {
        GH_ENTERPRISE_TOKEN: GITHUB_TOKEN,
      });
      writeTopic(repo);
      repo.agentWrites(REASON, { "retry.js": "export const tries = 3;\n" });
      enqueue(repo, "never push to main");
      const github = await startGitHub(repo);
      github.open("topic");
      try {
        await withReviewers(repo, { turns: [] }, (reviewers) => everySlashCommand(repo, reviewers));
      } finally {
        await github.close();
      }
    }),
  );
}

needing("bwrap", SUITE, (bwrap) =>
  needing("socat", SUITE, (socat) => {
    if (spawnSync(bwrap, ["--unshare-all", "--ro-bind", "/", "/", "true"]).status !== 0)
      skipSuite(SUITE, "user namespaces");
    else if (!hasDescription) skipSuite(SUITE, "GitHub's API description");
    else defineTest(bwrap, socat);
  }),
);

test.run();
