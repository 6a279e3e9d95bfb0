// Every noted commit gets its report, and the person is told where it is.
import { readdirSync, readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { isPlaceholder } from "../../lib/report/folder.js";
import { lines, until, withRepo } from "../support/sandbox.js";
import { agentAdds, block } from "../support/work.js";

const noticesOf = (agent) => agent.replies.splice(0).flatMap((reply) => JSON.parse(reply).systemMessage ?? []);
const pathIn = (printed) => /report at (\S+\.html)/.exec(printed)[1];
const jobsCheck = (repo) =>
  JSON.parse(repo.run("ccr", ["doctor", "--json"]).stdout).checks.find(({ name }) => name === "Background jobs");

test(
  "another process writes the note first: the commit still prints the path of its one report",
  withRepo({}, async (repo) => {
    agentAdds(repo, "a");
    repo.write({
      ".git/hooks/reference-transaction":
        '#!/bin/sh\nif [ "$1" = committed ] && grep -q refs/heads/; then ccr status >/dev/null; fi\n',
    });
    repo.sh("chmod +x .git/hooks/reference-transaction");
    assert.match(await repo.report(repo.commit()), "Why a");
    await repo.jobsDone();
    assert.is(readdirSync(repo.path(".claude/reviews")).filter((name) => name.endsWith("-review.html")).length, 1);
  }),
);

test(
  "a report whose job dies: doctor sees it, and the next run writes it",
  withRepo({}, async (repo) => {
    agentAdds(repo, "a");
    // The job is killed while it holds its locks, just before it saves the page.
    repo.write({
      "../die.cjs": `const fs = require("fs"), { renameSync } = fs;
        fs.renameSync = (from, to) => {
          if (to.endsWith("-review.html")) fs.writeFileSync("../died", ""), process.kill(process.pid, 9);
          renameSync(from, to);
        };`,
    });
    const printed = repo.at(".", { NODE_OPTIONS: `--require ${repo.path("../die.cjs")}` }).commit();
    await until(() => readdirSync(repo.scratch).includes("died"), "the job to die");
    const { status, detail } = jobsCheck(repo);
    assert.equal([status, isPlaceholder(pathIn(printed))], ["problem", true]);
    assert.match(detail, `the report of ${repo.git("rev-parse", "--short=7", "HEAD")}`);
    repo.ccr("log");
    assert.match(await repo.report(printed), "Why a");
    assert.is(jobsCheck(repo).status, "ok");
  }),
);

test(
  "a job that keeps failing is left alone, until doctor --fix",
  withRepo({}, (repo) => {
    agentAdds(repo, "a");
    const path = pathIn(repo.at(".", { SANDBOX_RUNTIME: "1" }).commit());
    const [file] = repo.jobs();
    repo.replace(file, '"attempts":0', '"attempts":3');
    repo.sh("rm .git/ccr/jobs-waiting; SANDBOX_RUNTIME=1 ccr status; test ! -e .git/ccr/jobs-waiting");
    assert.match(repo.ccr("doctor", "--fix"), /ok +Background jobs.*mended/);
    assert.match(readFileSync(path, "utf8"), "Why a");
  }),
);

test(
  "the agent commits in its sandbox: a hook outside starts the job, and the turn's end names the report once",
  withRepo({}, async (repo) => {
    const agent = repo.agent();
    const commit = (name, flags = "") => {
      agent.write(`${name}.js`, lines(...block(name)));
      return agent.bash(`git add -A; SANDBOX_RUNTIME=1 git commit -qm ${name} ${flags}`);
    };
    agent.intent("Why it is needed");
    const first = commit("a");
    assert.match(await repo.report(first), "Why it is needed");
    agent.stop();
    assert.equal(noticesOf(agent), [first.trim()]);

    agent.prompt("Go on.");
    commit("b");
    commit("c");
    const last = commit("d", "--amend");
    agent.stop();
    assert.equal(noticesOf(agent), [`${last.trim()} (the last of 2 commits; index.html beside it lists the reports)`]);

    // A person's own commit has printed its line already.
    agent.prompt("Go on.");
    agent.write("e.js", lines(...block("e")));
    assert.match(repo.commit(), "report at");
    agent.stop();
    assert.equal(noticesOf(agent), []);
    await repo.jobsDone();
  }),
);

test.run();
