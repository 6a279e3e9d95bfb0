// Every slash command, through the real client with its sandbox on.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ONLY_BUGS, REASON, startRepo, writeTopic } from "../forge/shop.js";
import { enqueue } from "../reflect/support.js";
import { claudeBinary, reviewTurns } from "../support/claude.js";
import { hasDescription } from "../support/github-description.js";
import { GITHUB_TOKEN, startGitHub } from "../support/github.js";
import { commentOn, mustPost, stateOf } from "../support/live.js";
import { toolResults } from "../support/model.js";
import { skipSuite } from "../support/outcome.js";
import { withReviewers } from "../support/reviewers.js";
import { checkout, withFolder } from "../support/sandbox.js";
import { needing, withTool } from "../support/tools.js";

// The sandbox has a /dev of its own, where a project in /dev/shm would be missing.
if (process.env.TMPDIR?.startsWith("/dev/")) delete process.env.TMPDIR;

const SUITE = "Claude Code's sandbox";
const STORY = { arc: "Retries are capped, so an outage now ends." };

/** Each of these names the setting, and then prints this once the setting is made. */
const NEED_THE_SETTING = {
  "/view-queue": /never push to main/,
  "/reflect --no-model": /\+- Never push to main\./,
  "/reflect-skills": /Nothing repeats enough/,
  "/skip-reflect": /Discarded 1 /,
  [`/review-all ${ONLY_BUGS}`]: /^Page: /m,
  "/code-review 1": /^Page: /m,
  "/review-live": /http:\/\/127\.0\.0\.1/,
};

const bash = (command) => ({ tool: "Bash", input: { command } });
const settingIn = (printed) => /"sandbox":\s+(\{[^]*?\})/.exec(printed)?.[1].replace(/\s+/g, " ") ?? printed;
const lastResult = (request) => toolResults(request).at(-1).text;

function runNamedCommand(request) {
  const command = [...JSON.stringify(request.messages).matchAll(/Run `(ccr [^`]*)`/g)].at(-1)[1];
  return [bash(command.replace("'#N'", `'#1' ${ONLY_BUGS}`).replace("FILE:LINE", "retry.js:1"))];
}

/**
 * One session with the sandbox on. `body` gets a function that types a prompt, plays `turns` and returns what the last
 * command printed.
 */
async function inSession({ user, script }, settings, body) {
  const sandbox = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false, ...settings };
  user.write({ [join(user.env.HOME, ".claude/settings.json")]: JSON.stringify({ sandbox }) });
  const flags = ["-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"];
  const child = spawn(claudeBinary(), flags, { cwd: user.root, env: user.env, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const rows = createInterface(child.stdout)[Symbol.asyncIterator]();
  try {
    await body(async (prompt, turns = [runNamedCommand]) => {
      script.turns.push(...turns, (request) => [{ text: lastResult(request) }]);
      child.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content: prompt } })}\n`);
      for (;;) {
        const row = JSON.parse((await rows.next()).value);
        if (row.type === "result") return row.result;
      }
    });
  } finally {
    child.kill();
    await closed;
  }
}

/** Returns the setting that the commands name. */
async function withoutTheSetting(type) {
  const working = { "/ccr-why retry.js:1": REASON, "/review-changes": ".html", "/end-session": ".html" };
  const names = Object.keys({ ...working, ...NEED_THE_SETTING }).map((prompt) => prompt.split(" ")[0].slice(1));
  assert.equal(names.sort(), readdirSync(join(checkout, "skill")).sort());
  for (const [prompt, expected] of Object.entries(working))
    assert.match(
      await type(prompt, expected === ".html" ? reviewTurns(STORY).slice(0, 2) : undefined),
      expected,
      prompt,
    );
  const advice = new Set();
  for (const prompt of Object.keys(NEED_THE_SETTING)) advice.add(settingIn(await type(prompt)));
  const inForeground = await type("/review-all", [[bash(`ccr review ${ONLY_BUGS} --no-checks`)]]);
  advice.add(settingIn(inForeground));
  assert.equal([...advice], ['{"excludedCommands": ["ccr live *","ccr review *","ccr reflect *"]}']);
  return JSON.parse([...advice][0]);
}

async function withTheSetting(type) {
  const { "/review-live": hasUrl, ...others } = NEED_THE_SETTING;
  for (const [prompt, expected] of Object.entries(others)) {
    const printed = await type(prompt);
    assert.match(printed, expected, `${prompt}: ${printed}`);
  }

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
        await withReviewers(repo, { turns: [] }, async (reviewers) => {
          let setting;
          await inSession(reviewers, {}, async (type) => (setting = await withoutTheSetting(type)));
          await inSession(reviewers, setting, withTheSetting);
        });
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
