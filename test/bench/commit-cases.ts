// What ccr adds to git's own commands. Each sample is a command with ccr, less the same command without it.
import { rmSync } from "node:fs";
import { NO_JOBS } from "../support/sandbox.js";
import { pathOf, sourceOf } from "../support/ten-files.js";
import { moveMain } from "../support/work.js";
import { commitPeak, reportRendered, repoWith, requireEntries, sources, timedCommit } from "./commits.js";
import { timed } from "./measure.js";

const twinsIn = (sandbox, files) =>
  [false, true].map((init) => repoWith(sandbox.at(`repo-${init}`), sources(files), { init }));

const changeOf = (files, round) => sources(files, `export const round = ${round};\n`);

function unrecordedCommit(sandbox) {
  const [bare, own] = twinsIn(sandbox, 10);
  return (round) => {
    for (const repo of [bare, own]) repo.write(changeOf(1, round));
    return -timedCommit(bare) + timedCommit(own);
  };
}

/** While the agent is still at work, its edits have not been ingested, and the commit's hook does that too. */
function recordedCommit(files, { stopped }) {
  return (sandbox) => {
    const [bare, own] = twinsIn(sandbox, files);
    const work = (round) => {
      const agent = own.agent();
      agent.intent("Count the rounds");
      for (const [file, content] of Object.entries(changeOf(files, round))) agent.write(file, content);
      if (stopped) agent.stop();
    };
    const sample = async (round) => {
      bare.write(changeOf(files, round));
      work(round);
      const added = -timedCommit(bare) + timedCommit(own);
      requireEntries(own, files);
      await reportRendered(own);
      return added;
    };
    return { sample, peak: () => (work(-1), commitPeak(own)) };
  };
}

function rebase(sandbox) {
  const [bare, own] = twinsIn(sandbox, 10);
  const agent = own.agent();
  for (const repo of [bare, own]) repo.git("switch", "-qc", "topic");
  for (let index = 10; index < 60; index++) {
    bare.write({ [pathOf(index)]: sourceOf(index) });
    agent.write(pathOf(index), sourceOf(index));
    for (const repo of [bare, own]) repo.at(".", NO_JOBS).commit();
  }
  const timedRebase = (repo) => (moveMain(repo), timed(repo, "git", ["rebase", "--quiet", "main"]));
  return async () => {
    const added = -timedRebase(bare) + timedRebase(own);
    if (own.note().length === 0) throw new Error("The rebase lost its notes.");
    await own.jobsDone();
    return added;
  };
}

/** The line is from a five-file commit, with another commit on top. */
function why({ wholeFile = false, unseen = false }) {
  return async (sandbox) => {
    const repo = repoWith(sandbox.at("repo"), sources(10), { init: true });
    for (const [index, suffix] of [
      "export const first = 1;\n",
      "export const first = 1;\nexport const second = 2;\n",
    ].entries()) {
      repo.agentWrites(`Reason ${index}`, sources(5, suffix));
      await repo.report(repo.commit());
    }
    const [file, line] = [pathOf(2), 41];
    if (repo.json("why", `${file}:${line}`).entries[0]?.intent !== "Reason 0")
      throw new Error("The line has no reason.");
    return () => {
      if (unseen) rmSync(repo.path(".git/ccr/analyses"), { recursive: true });
      const elapsed = timed(repo, "ccr", ["why", wholeFile ? file : `${file}:${line}`]);
      return elapsed - timed(repo, "git", ["blame", ...(wholeFile ? [] : [`-L${line},${line}`]), file]);
    };
  };
}

export const CASES = [
  { name: "added to a commit with nothing recorded", budget: 0.3, prepare: unrecordedCommit },
  { name: "added to a five-file commit", budget: 3, prepare: recordedCommit(5, { stopped: true }) },
  { name: "added to a five-file commit by the agent", budget: 2.4, prepare: recordedCommit(5, { stopped: false }) },
  { name: "added to a fifty-file commit", budget: 4, rounds: 11, prepare: recordedCommit(50, { stopped: true }) },
  {
    name: "added to a fifty-file commit by the agent",
    budget: 4,
    rounds: 11,
    prepare: recordedCommit(50, { stopped: false }),
  },
  { name: "added to a 50-commit rebase", budget: 25, rounds: 7, prepare: rebase },
  { name: "ccr why FILE:LINE, beyond git blame", budget: 4, prepare: why({}) },
  { name: "ccr why FILE:LINE in a commit not seen before", budget: 4, rounds: 11, prepare: why({ unseen: true }) },
  { name: "ccr why FILE, beyond git blame", budget: 4, prepare: why({ wholeFile: true }) },
];
