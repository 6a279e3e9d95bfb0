// What a Change and `ccr why` say where the work tree's own diff or history would mislead.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines, NO_JOBS, withRepo } from "../support/sandbox.js";
import { needing, withTool } from "../support/tools.js";
import { block } from "../support/work.js";

const inRepo = (files, body) => withRepo(files, (repo) => body(repo.at(".", NO_JOBS)));
const pathsOf = ({ files }) => files.map(({ path }) => path);

test(
  "a report only names a person's untracked file, and a review reads it",
  inRepo({}, (repo) => {
    repo.write({ "notes.txt": "Ask about the pay rise\n", "staged.txt": "Meant for the commit\n" });
    repo.git("add", "staged.txt");
    repo.agentWrites("Cap the retries", { "a.js": lines(...block("retry")) });
    const change = repo.json("report");
    for (const text of [JSON.stringify(change), repo.read(change.report)]) {
      assert.equal([text.includes("notes.txt"), text.includes("Meant for the commit")], [true, true]);
      assert.not.match(text, "pay rise");
    }
    assert.ok(repo.json("review", "--dry-run").files.some((file) => (file.path ?? file) === "notes.txt"));

    // Once the agent has committed, that file is all that is uncommitted.
    repo.git("add", "a.js");
    repo.git("commit", "--message", "Retry");
    const inSession = repo.at(".", { CLAUDE_CODE_SESSION_ID: repo.note()[0].session });
    const brief = inSession.ccr("brief", "deep");
    assert.match(brief, /Cap the retries[^]*leave out: notes.txt/);
    assert.not.match(brief, "pay rise");
  }),
);

test(
  "work in a submodule or a subagent's work tree is named, and a special file is no change",
  inRepo({ ".gitignore": "/.claude/worktrees\n", guarded: "1\n" }, (repo) => {
    repo.sh(`git clone -q . ../lib; git -c protocol.file.allow=always submodule add -q ../lib engine
      git commit -qm Engine; git worktree add -q .claude/worktrees/one; rm guarded; mkfifo guarded`);
    assert.match(repo.ccr("brief"), "nothing to review");
    assert.match(repo.sh("ccr report 2>&1"), /nothing to review\.\nccr: For the last commit, run ccr report HEAD\./);
    repo.write({ "engine/a.js": "1\n", ".claude/worktrees/one/b.js": "2\n" });
    assert.match(
      repo.ccr("brief"),
      /in the submodule engine\.[^]*uncommitted work in the work tree .claude\/worktrees\/one\./,
    );
    repo.sh("rm engine/a.js; cd .claude/worktrees/one; git add -A; git commit -qm One");
    assert.match(repo.ccr("report"), "unmerged commits in the work tree");
  }),
);

test(
  "vs main leaves out what only the remote's main has",
  inRepo({}, (repo) => {
    repo.sh(`git init -q --bare ../origin; git remote add origin ../origin
      echo 1 > theirs; git add -A; git commit -qm Theirs; git push -q origin main; git reset -q --hard HEAD~
      git switch -qc topic origin/main; echo 2 > mine; git add -A; git commit -qm Mine -m 'For the shop.'`);
    const change = repo.json("show", "vs main");
    assert.equal([pathsOf(change), change.target.commits.map(({ body }) => body)], [["mine"], ["For the shop."]]);
  }),
);

test(
  "why and log give the goal, and why takes a range of lines",
  inRepo({}, (repo) => {
    const agent = repo.agent();
    agent.prompt("Imports die when the shop answers 429 at night. Make them survive that.");
    agent.write("a.js", lines(...block("retry")));
    agent.stop();
    repo.write({ "a.js": `${repo.read("a.js")}console.log("added by a person");\n` });
    repo.commit("Retry imports");
    const own = block("retry").length;
    assert.match(repo.ccr("why", "a.js:1"), /^a.js:1 .*\n {2}Goal: Imports die/);
    assert.match(repo.ccr("log", "--grep", "AT NIGHT"), /Goal: Imports die[^]*in a.js/);
    assert.equal(
      repo.json("why", "a.js:2-999").ranges.map(({ from, to, goal }) => [from, to, goal?.source]),
      [
        [2, own, "request"],
        [own + 1, own + 1, undefined],
      ],
    );
    assert.match(repo.run("ccr", ["why", "a.js:900-999"]).stderr, "has no line 900");
    assert.equal(
      repo.json("show").chapters.map(({ title, explained }) => [title, explained]),
      [
        ["Retry imports", true],
        ["No recorded reason", false],
      ],
    );
  }),
);

test(
  "a shallow clone says that it is one, and its oldest commit gets no older code",
  inRepo({}, (repo) => {
    repo.agentWrites("The older reason", { "a.js": lines(...block("older")), "b.js": lines(...block("other")) });
    repo.commit("Older");
    repo.agentWrites("The newer reason", { "a.js": lines(...block("older"), ...block("newer")) });
    repo.commit("Newer");
    const clone = repo.at("../clone");
    const notes = "refs/notes/claude-intent";
    clone.sh(`git clone -q --depth 1 file://${repo.root} .; git fetch -q origin ${notes}:${notes}`);
    const { files, warnings } = clone.json("show");
    const added = files.map(({ path, status, additions }) => [path, status, additions]);
    assert.equal(added, [["a.js", "modified", block("newer").length]]);
    assert.match(warnings.join(), "shallow clone");
    assert.equal(
      clone.json("why", "a.js").ranges.map(({ subject, untraced, entries }) => [subject, untraced, entries[0]?.intent]),
      [
        [null, "shallow", undefined],
        ["Newer", undefined, "The newer reason"],
      ],
    );

    // With no note of its own, the oldest commit borrows none either.
    repo.sh(
      "echo 1 > c; git add c; git commit -qm Third; cd ../clone; git fetch -q --depth 1; git reset -q --hard @{u}",
    );
    for (const command of ["log", "export"]) {
      const { stdout, stderr } = clone.must("ccr", [command]);
      assert.not.match(stdout, /(older|newer) reason/);
      assert.match(stderr, "shallow clone");
    }
  }),
);

needing("jj", "ccr why in a jj workspace", (path) => {
  test(
    "in a second jj workspace, why knows which lines are committed",
    inRepo({}, (folder) => {
      const repo = withTool(folder, path).at(".", { JJ_USER: "Test", JJ_EMAIL: "test@example.invalid" });
      repo.agentWrites("Cap the retries", { "src/a.js": lines(...block("retry")) });
      repo.commit("Retry");
      repo.sh("jj git init --colocate; jj workspace add ../second");
      const second = repo.at("../second");
      second.write({ "src/a.js": `// Mine\n${second.read("src/a.js")}` });
      assert.equal(
        second.json("why", "src/a.js").ranges.map(({ from, subject, entries }) => [from, subject, entries[0]?.intent]),
        [
          [1, null, undefined],
          [2, "Retry", "Cap the retries"],
        ],
      );
    }),
  );
});

test.run();
