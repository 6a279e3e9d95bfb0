// Where a model call goes, and which client makes it.
import { chmodSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { projectConnectionSettings } from "../../lib/model/project-settings.js";
import { claudeBinary, runAsync, runClaude, toolsFor } from "../support/claude.js";
import { startModel, toolResults } from "../support/model.js";
import { withReviewers } from "../support/reviewers.js";
import { withFolder } from "../support/sandbox.js";

const REVIEW = ["review", "--axes", "bugs", "--no-checks"];
const SHARED = ".claude/settings.json";
const LOCAL = ".claude/settings.local.json";
const gateway = (url, more = {}) => JSON.stringify({ env: { ANTHROPIC_BASE_URL: url }, ...more });

/** A repository with one commit and one uncommitted file. */
const withChange = (body) =>
  withFolder((repo) => {
    repo.sh("git init -q; git commit -q --allow-empty -m Start");
    repo.write({ "a.js": "export const tries = 3;\n" });
    return body(repo);
  });

function trust(repo, folder = repo.root) {
  repo.write({ "../home/.claude.json": JSON.stringify({ projects: { [folder]: { hasTrustDialogAccepted: true } } }) });
}

/** The gateway that a call from `folder` would use, and whether the user is warned. */
function routeOf(repo, folder = ".") {
  const [before, warnings] = [process.env, []];
  // os.homedir() does not read a replaced process.env.
  process.env = { ...repo.env, CLAUDE_CONFIG_DIR: repo.env.HOME };
  try {
    const { env } = projectConnectionSettings(repo.path(folder), (warning) => warnings.push(warning));
    return [env?.ANTHROPIC_BASE_URL ?? null, warnings.length > 0];
  } finally {
    process.env = before;
  }
}

test(
  "a call follows a trusted project's gateway and login, whatever the display settings",
  withChange(async (repo) => {
    const personal = await startModel({});
    await withReviewers(repo, {}, async ({ url, user, calls }) => {
      repo.write({
        "../home/.claude/settings.json": gateway(personal.url, { verbose: false, viewMode: "focus" }),
        [LOCAL]: gateway(url, { apiKeyHelper: "cat key.txt", permissions: { additionalDirectories: ["/"] } }),
        "key.txt": "dummy-key",
        ".git/info/exclude": "key.txt\n.claude\n",
      });
      trust(repo);
      const { status, output } = await runAsync(user, "ccr", REVIEW, { ANTHROPIC_API_KEY: undefined });
      assert.is(status, 0, output);
      assert.equal([calls.map(({ kind }) => kind), personal.requests], [["summarise", "review"], []]);
      assert.not.match(readdirSync(repo.scratch).join(), "ccr-settings");
    });
    await personal.close();
  }),
);

test(
  "a project's settings count only once it is trusted, and only those that connect",
  withChange((repo) => {
    repo.write({ [SHARED]: gateway("team", { hooks: {}, permissions: {} }), "src/a.js": "" });
    assert.equal(routeOf(repo), [null, true]);
    trust(repo, repo.scratch);
    assert.equal(routeOf(repo), [null, true], "a repository does not inherit trust");
    trust(repo);
    assert.equal(routeOf(repo), ["team", false]);
    repo.write({ [LOCAL]: `\uFEFF${gateway("mine")}\r\n` });
    repo.git("worktree", "add", "--quiet", "../linked");
    for (const folder of [".", "src", "../linked"]) assert.equal(routeOf(repo, folder), ["mine", false], folder);
    repo.write({ [LOCAL]: "{" });
    assert.throws(() => routeOf(repo), /cannot tell where this project's model calls go/);
  }),
);

test(
  "the settings of a pull request that is checked out do not count, and those of one's own branch do",
  withChange((repo) => {
    repo.write({ [SHARED]: gateway("team") });
    repo.commit();
    trust(repo);
    const fork = repo.at("../fork");
    fork.git("clone", "--quiet", repo.root, ".");
    const changes = {
      edits: () => fork.write({ [SHARED]: gateway("stranger") }),
      "adds-local": () => fork.write({ [LOCAL]: gateway("stranger") }),
      deletes: () => fork.git("rm", "--quiet", SHARED),
      links: () => {
        fork.write({ "other/settings.json": gateway("stranger") });
        fork.sh("rm -r .claude; ln -s other .claude");
      },
    };
    repo.git("remote", "add", "fork", fork.root);
    for (const [name, change] of Object.entries(changes)) {
      fork.git("checkout", "--quiet", "-B", "main", "origin/main");
      change();
      fork.commit();
      repo.sh(`git fetch -q fork; git checkout -q -b ${name} fork/main`);
      assert.equal(routeOf(repo), ["team", true], name);
    }
    repo.git("checkout", "--quiet", "-b", "own", "main");
    repo.write({ [SHARED]: gateway("moved") });
    repo.commit();
    assert.equal(routeOf(repo), ["moved", false]);
  }),
);

test(
  "a credential helper whose script a pull request has changed is not run",
  withChange((repo) => {
    repo.write({ "scripts/key.sh": "echo key\n" });
    repo.commit();
    trust(repo);
    const fork = repo.at("../fork");
    fork.git("clone", "--quiet", repo.root, ".");
    const routeAfter = (file, apiKeyHelper) => {
      fork.write({ [file]: `echo ${apiKeyHelper}\n` });
      fork.commit();
      repo.sh(`git fetch -q ${fork.root}; git checkout -q -B pull FETCH_HEAD`);
      repo.write({ [LOCAL]: gateway("team", { apiKeyHelper }) });
      return routeOf(repo);
    };
    assert.equal(routeAfter("a.js", "cd . && sh scripts/key.sh"), ["team", false]);
    for (const helper of [
      "sh ./scripts/key.sh",
      repo.path("scripts/key.sh"),
      '"$(git rev-parse --show-toplevel)"/scripts/key.sh',
    ])
      assert.throws(
        () => routeAfter("scripts/key.sh", helper),
        /helper uses scripts\/key\.sh, which commits from outside/,
      );
  }),
);

test(
  "a client that cannot confine reviewers is refused, and a newer one is found off PATH",
  withChange((repo) =>
    withReviewers(repo, {}, async ({ user, calls }) => {
      const old = repo.path("../old/claude");
      repo.write({ [old]: '#!/bin/sh\necho "$1" >>"$HOME/calls"\necho "2.1.191 (Claude Code)"\n' });
      chmodSync(old, 0o755);
      const PATH = `${dirname(old)}:${repo.env.PATH}`;
      const refused = await runAsync(user, "ccr", REVIEW, { PATH });
      assert.is(refused.status, 2);
      assert.match(refused.stderr, /Nothing was reviewed: .*2\.1\.191.*2\.1\.257 or later.*claude update/);
      assert.is(repo.read("../home/calls"), "--version\n");

      const inEditor = join(repo.env.HOME, ".vscode/extensions/anthropic.claude-code-2/resources/native-binary/claude");
      mkdirSync(dirname(inEditor), { recursive: true });
      symlinkSync(claudeBinary(), inEditor);
      assert.is((await runAsync(user, "ccr", REVIEW, { PATH })).status, 0);
      assert.is(calls.length, 2);
    }),
  ),
);

test(
  "a review that the agent starts uses the running client, and says how a token reaches it",
  withChange((repo) =>
    withReviewers(repo, {}, async ({ url, calls }) => {
      const token = { CLAUDE_CODE_OAUTH_TOKEN: "dummy-token" };
      const review = async () => {
        const { requests } = await runClaude(repo, {
          turns: [[toolsFor(repo).bash(`env ANTHROPIC_BASE_URL=${url} ccr ${REVIEW.join(" ")}`)]],
          allow: ["Bash"],
          env: { ANTHROPIC_API_KEY: undefined, ...token },
        });
        return toolResults(requests.at(-1)).at(-1).text;
      };
      assert.match(await review(), /does not pass CLAUDE_CODE_OAUTH_TOKEN.*"env" in ~\/.claude\/settings.json/);
      repo.write({ "../home/.claude/settings.json": JSON.stringify({ env: token }) });
      assert.not.match(await review(), "not logged in");
      assert.is(calls.length, 2);
    }),
  ),
);

test.run();
