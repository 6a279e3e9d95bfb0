import { utimesSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addRemote, allObjects, gitPush } from "../support/remotes.js";
import { NO_JOBS, until, withRepo } from "../support/sandbox.js";
import { needing, withTool } from "../support/tools.js";
import { agentCommits, assertExplained } from "../support/work.js";

test(
  "--share covers the remotes that it named, also after a rename, and a push to another says how to add it",
  withRepo({}, async (repo) => {
    const company = addRemote(repo);
    assert.match(repo.ccr("init", "--share"), "after each git push to origin");
    const other = addRemote(repo, "public");
    agentCommits(repo, "a");
    assert.match(repo.must("git", ["push", "-q", "public", "main"]).stderr, "ccr init --share public");
    repo.git("remote", "rename", "origin", "company");
    await gitPush(repo, "company", "main");
    assert.equal(
      [company, other].map((remote) => allObjects(remote).includes("Why a")),
      [true, false],
    );
    assert.match(repo.git("config", "--get-all", "remote.company.fetch"), "refs/notes/remotes/company/");
    repo.ccr("init", "--share", "public");
    assert.equal(repo.json("status").shared_remotes, ["company", "public"]);
  }),
);

test(
  "doctor --fix removes a stale lock that would make git pull fail",
  withRepo({}, (repo) => {
    addRemote(repo);
    const lock = ".git/refs/notes/remotes/origin/claude-intent.lock";
    repo.write({ [lock]: "" });
    utimesSync(repo.path(lock), 1, 1);
    assert.match(repo.run("ccr", ["doctor"]).stdout, "makes git pull fail");
    assert.is(repo.run("ccr", ["doctor", "--fix"]).status, 0);
    assert.throws(() => repo.read(lock));
  }),
);

needing("ssh-keygen", "signed notes", () =>
  test(
    "pushed notes are signed when commits are",
    withRepo({}, (repo) => {
      const remote = addRemote(repo);
      repo.sh(
        "ssh-keygen -q -t ed25519 -N '' -f ~/key; git config gpg.format ssh; git config user.signingkey ~/key; git config commit.gpgsign true",
      );
      for (const name of ["a", "b"]) {
        agentCommits(repo.at(".", NO_JOBS), name);
        repo.sh("git push -q origin main; ccr push");
      }
      assert.is(remote.git("log", "--format=raw", "refs/notes/claude-intent").match(/^gpgsig /gm).length, 2);
      assert.is(remote.git("rev-list", "--count", "refs/notes/claude-intent"), "2");
    }),
  ),
);

test(
  "a partial clone fetches its notes in one call, and works offline",
  withRepo({}, (withJobs) => {
    const repo = withJobs.at(".", NO_JOBS);
    const remote = addRemote(repo);
    remote.git("config", "uploadpack.allowFilter", "true");
    const thin = repo.at("../thin");
    thin.sh(`git clone -q --filter=blob:none file://${remote.root} .; ccr init`);
    agentCommits(repo, "a", "b", "c");
    repo.sh("git push -q origin main; ccr push");
    thin.git("pull", "-q");
    thin.at(".", { GIT_TRACE: thin.path("../trace") }).ccr("show");
    assert.is(thin.read("../trace").match(/built-in: git upload-pack/g).length, 1);

    agentCommits(repo, "d");
    repo.sh("git push -q origin main; ccr push");
    thin.sh(`git pull -q; mv ${remote.root} ../away`);
    agentCommits(thin, "own");
    assertExplained(thin, "own", "a");
  }),
);

needing("jj", "sharing under jj", (jj) =>
  test(
    "jj's own commands work as before, and its pushes are followed by their notes",
    withRepo({}, async (plain) => {
      const repo = withTool(plain, jj).at(".", { JJ_USER: "Test", JJ_EMAIL: "test@example.invalid" });
      // jj needs a current git to fetch and push.
      const current = withTool(repo, jj.replace(/jj$/, "git"));
      const remote = addRemote(repo);
      agentCommits(repo, "a");
      current.sh("jj git init --colocate; ccr init --share");
      assert.not.match(current.sh("jj git fetch; jj git remote rename origin company"), /warning|error/i);
      current.sh("jj bookmark track main@company; jj git push --remote company -b main");
      repo.agent().stop();
      await until(() => allObjects(remote).includes("Why a"), "the notes");
    }),
  ),
);

test.run();
