// What ccr adds in a repository of 100,000 files and as many noted commits, over what it adds in one of 100.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { historyFile, historyLines, historyReason, notedHistory } from "../support/noted-history.js";
import { lines, Sandbox, until } from "../support/sandbox.js";
import { pathOf, sourceOf } from "../support/ten-files.js";
import { commitPeak, reportRendered, requireEntries, sources, timedCommit, WITHOUT_HOOKS } from "./commits.js";
import { timed, timedHooks } from "./measure.js";

const SIZES = [100_000, 100];

/** It has a remote with the same commits and notes, and ccr has built its index. */
function repoOfSize(bin, size) {
  const repo = notedHistory(Sandbox.create({ bin }), size);
  process.on("exit", () => repo.dispose());
  repo.write(sources(5));
  repo.commit("Import in stages");
  // git's own upkeep would have written this, and without it a walk through the history is slow for anyone.
  repo.git("commit-graph", "write", "--reachable");
  repo.git("clone", "--quiet", "--mirror", "--shared", ".", "../remote.git");
  repo.git("remote", "add", "origin", "../remote.git");
  repo.ccr("init");
  repo.git("fetch", "--quiet");
  repo.ccr("push");
  return Object.assign(repo, { size, changes: 0 });
}

/** The large one takes about a minute to build, so all cases share the two. */
let repos;

/** `sampleIn(repo, round)` takes one sample, in either repository. */
function inBoth(sampleIn, setUp?) {
  return async (sandbox) => {
    repos ??= SIZES.map((size) => repoOfSize(sandbox.env.PATH.split(":")[0], size));
    for (const repo of repos) await setUp?.(repo);
    const [sample, against] = repos.map((repo) => (round) => sampleIn(repo, round));
    return { sample, against };
  };
}

const nextChange = (repo) => sources(5, `export const change = ${++repo.changes};\n`);

/** The agent has changed five files, and is still at work. */
function agentEdits(repo) {
  const agent = repo.agent();
  agent.intent("Count the changes");
  for (const [file, content] of Object.entries(nextChange(repo))) agent.write(file, content);
  return agent;
}

async function agentCommits(repo) {
  agentEdits(repo).stop();
  await repo.report(repo.commit());
}

function edit(repo, round) {
  const fields = {
    tool_name: "Edit",
    tool_use_id: `edit-${round}`,
    tool_input: { file_path: repo.path(pathOf(1)), old_string: "total", new_string: "total" },
    tool_response: { originalFile: sourceOf(1) },
  };
  return timedHooks(repo, "PreToolUse", fields) + timedHooks(repo, "PostToolUse", fields);
}

/** With `declares`, it is the first command after a `ccr intent`. It returns once the scans in the background have ended. */
function shellCommand({ declares }) {
  return async (repo, round) => {
    const inSession = repo.at(".", { CLAUDE_CODE_SESSION_ID: "s" });
    const call = (id, command) => {
      const fields = { tool_name: "Bash", tool_use_id: `${id}-${round}`, tool_input: { command } };
      return timedHooks(inSession, "PreToolUse", fields) + timedHooks(inSession, "PostToolUse", fields);
    };
    if (declares) call("intent", "ccr intent 'Name it b'");
    const elapsed = call(declares ? "declared" : "shell", `sed -i s/a/b/ ${pathOf(1)}`);
    const spool = repo.path(".git/ccr/spool");
    const isScanning = (name) => name.endsWith(".scan") && statSync(join(spool, name)).size > 0;
    await until(() => !readdirSync(spool).some(isScanning), "the scans");
    return elapsed;
  };
}

/** A commit by the agent, less one of the same files with no hooks. `command` is what the agent ran last. */
function commit(command?) {
  const work = (repo) => {
    const agent = agentEdits(repo);
    if (command) agent.bash(command);
  };
  const sample = async (repo) => {
    repo.write(nextChange(repo));
    const bare = timedCommit(repo, ...WITHOUT_HOOKS);
    work(repo);
    const added = timedCommit(repo) - bare;
    requireEntries(repo, 5);
    await reportRendered(repo);
    return added;
  };
  const peak = () => (work(repos[0]), commitPeak(repos[0]));
  return async (sandbox) => ({ ...(await inBoth(sample)(sandbox)), peak });
}

function personCommits(repo) {
  repo.write({ [`by-hand-${repo.changes++}.ts`]: lines(...historyLines(-repo.changes)) });
  repo.commit();
}

/** The whole repository is then searched for users of the function. */
async function agentChangesSignature(repo) {
  const signature = `(rows: string[], change${++repo.changes} = 0)`;
  repo.agentWrites("Take an option", { [pathOf(1)]: sourceOf(1).replace("(rows: string[])", signature) });
  await repo.report(repo.commit());
}

const show = (repo) => timed(repo, "ccr", ["show"]);

function showUnseen(repo) {
  rmSync(repo.path(".git/ccr/analyses"), { recursive: true });
  return show(repo);
}

/** The line is from the middle of the history. */
function why(repo) {
  const file = historyFile(repo.size / 2);
  return timed(repo, "ccr", ["why", `${file}:3`]) - timed(repo, "git", ["blame", "-L3,3", file]);
}

function requireReason(repo) {
  const { entries } = repo.json("why", `${historyFile(repo.size / 2)}:3`);
  if (entries[0]?.intent !== historyReason(repo.size / 2)) throw new Error("The line has no reason.");
}

async function pushOneNote(repo) {
  await agentCommits(repo);
  repo.git("push", "--quiet", "origin", "main");
  const elapsed = timed(repo, "ccr", ["push"]);
  if (repo.at("../remote.git").note("main").length === 0) throw new Error("The note was not pushed.");
  return elapsed;
}

const large = (what, prepare, rest = {}) => ({
  name: `100,000 over 100: ${what}`,
  budget: 2,
  rounds: 11,
  prepare,
  ...rest,
});

export const CASES = [
  large("an edit", inBoth(edit)),
  large("a shell command", inBoth(shellCommand({ declares: false }))),
  large("the first shell command after ccr intent", inBoth(shellCommand({ declares: true })), { rounds: 7 }),
  large("a commit", commit(), { rounds: 7 }),
  large("a commit after a shell command", commit("sh -c true"), { rounds: 5 }),
  large("ccr show", inBoth(show, agentCommits)),
  large("ccr show, not seen before", inBoth(showUnseen, agentCommits), { rounds: 5 }),
  large("ccr show of a new signature, not seen before", inBoth(showUnseen, agentChangesSignature), { rounds: 3 }),
  large("ccr show with no note", inBoth(show, personCommits)),
  large("ccr why, beyond git blame", inBoth(why, requireReason)),
  large("pushing one note", inBoth(pushOneNote), { rounds: 5, budget: undefined }),
];
