import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { withGitea } from "../support/gitea.js";
import { lines, until, withRepo } from "../support/sandbox.js";
import { needing, onBothGits, withTool } from "../support/tools.js";
import { agentAdds, agentCommits, assertExplained, block, moveMain, notedIn } from "../support/work.js";

const onGit = onBothGits(test, "where no hook ran");
const BARE = "git -c core.hooksPath=/dev/null";
const viaOf = (repo, file) => repo.json("why", `${file}:1`).entries[0].via;

onGit("a squash: show, why, report and log find the reasons, and say where from", {}, (repo) => {
  repo.git("switch", "-qc", "topic");
  agentCommits(repo, "a", "b");
  const source = repo.git("rev-parse", "HEAD");
  repo.sh(`git switch -q main; git merge -q --squash topic; ${BARE} commit -qm Squashed; git branch -qD topic`);
  assertExplained(repo, "a", "b");
  assert.equal([viaOf(repo, "b.js"), notedIn(repo, "HEAD")], [source, [""]]);
  for (const view of [repo.ccr("show"), repo.ccr("log"), readFileSync(repo.json("report", "HEAD").report, "utf8")])
    assert.match(view, `via ${source.slice(0, 7)}`);
});

onGit("a restack, a one-line commit included, and git am", { "f.js": lines("const limit = 1;") }, (repo) => {
  repo.git("switch", "-qc", "topic");
  repo.agentWrites("Why limit", { "f.js": lines("const limit = 2;") });
  repo.commit();
  agentCommits(repo, "a");
  moveMain(repo);
  repo.sh(`${BARE} rebase -q main`);
  assert.equal([repo.reasons("f.js"), repo.json("show", "topic").entries.length], [["Why limit"], 2]);
  moveMain(repo);
  repo.sh("git format-patch -1 --stdout > ../patch; git switch -q main; git am -q ../patch");
  assertExplained(repo, "a");
});

onGit("a commit that only shares a line with a noted one borrows nothing", {}, (repo) => {
  repo.git("switch", "-qc", "topic");
  repo.agentWrites("Why", { "a.js": lines(...block("a"), ...block("b"), ...block("c")) });
  repo.commit();
  repo.git("switch", "-q", "main");
  repo.write({ "a.js": lines(block("a")[1], ...block("mine")) });
  repo.commit();
  assert.equal(repo.json("show").entries, []);
});

needing("jj", "jj", (jj) =>
  test(
    "jj: commit, rebase and squash",
    withRepo({}, (plain) => {
      const repo = withTool(plain, jj).at(".", { JJ_USER: "Test", JJ_EMAIL: "test@example.invalid" });
      repo.sh("jj git init --colocate");
      for (const name of ["a", "b"]) {
        agentAdds(repo, name);
        repo.sh(`jj commit -m ${name}`);
      }
      assertExplained(repo, "a", "b");
      assert.equal(notedIn(repo, "HEAD~", "HEAD"), ["a", "b"]);
      repo.sh(
        "jj bookmark create work -r @-; jj new main -m Upstream; echo 1 > upstream; jj rebase -b work -d @; jj squash -r work -m Both; jj new work",
      );
      assertExplained(repo, "a", "b");
      assert.ok(viaOf(repo, "a.js"));
    }),
  ),
);

needing("gitea", "Gitea", (gitea) =>
  test(
    "Gitea: a branch is pushed, squash-merged and deleted, and a fresh clone still has its reasons",
    withRepo({}, (repo) =>
      withGitea(repo, gitea, async ({ api, cloneUrl }) => {
        await api("POST", "/user/repos", { name: "shop", default_branch: "main" });
        repo.sh(
          `git remote add origin ${cloneUrl("shop")}; git push -q origin main; ccr init --share; git switch -qc topic`,
        );
        agentCommits(repo, "a", "b");
        repo.git("push", "origin", "topic");
        await until(() => repo.git("ls-remote", "origin", "refs/notes/*"), "the notes");
        await until(
          async () =>
            (await api("POST", "/repos/author/shop/pulls", { title: "Handlers", head: "topic", base: "main" })).ok,
        );
        await until(
          async () =>
            (await api("POST", "/repos/author/shop/pulls/1/merge", { Do: "squash", delete_branch_after_merge: true }))
              .ok,
        );
        await until(() => !repo.git("ls-remote", "origin", "refs/heads/topic"), "the branch to go");

        const teammate = repo.at("../teammate");
        teammate.sh(`git clone -q ${cloneUrl("shop")} .; ccr init`);
        assertExplained(teammate, "a", "b");
        const via = viaOf(teammate, "b.js");
        assert.equal([via, teammate.run("git", ["cat-file", "-e", via]).status], [repo.git("rev-parse", "topic"), 1]);
      }),
    ),
  ),
);

test.run();
