// Makes a sample for sample.ts with a released ccr: npx tsx test/formats/make-sample.ts RELEASE_FOLDER NEW_FOLDER
// A sample is made once, and never again: later versions must open it as it is. This scenario made the one of 0.2.0.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { commentOn, isDown } from "../support/live.js";
import { claim, withReviewers } from "../support/reviewers.js";
import { filesBelow, lines, NO_JOBS, Sandbox, until } from "../support/sandbox.js";
import { agentAdds, agentCommits, block } from "../support/work.js";
import { flagsBelow, outputOf } from "./interface.js";
import { atTimeOf, FOLDERS, placeholders, restoreSample, TREES, UNREACHABLE } from "./sample.js";

const [release, destination] = process.argv.slice(2).map((path) => resolve(path));
const hooksDone = (repo) => until(() => !existsSync(repo.path(".git/ccr/baseline-running")));

function setUp(repo) {
  repo.sh("git init -q; git init -q --bare ../remote.git; git remote add origin ../remote.git");
  repo.write({
    "config.js": lines("export const attempts = 1;", "export function patience() {", "  return 500;", "}"),
    "job.js": lines('import { patience } from "./config.js";', "export const wait = () => patience();"),
    "CLAUDE.md": "# Imports\n",
  });
  repo.commit("Start");
  repo.write({ ".claude/settings.local.json": '{ "permissions": { "allow": ["Bash(npm test)"] } }\n' });
  repo.ccr("init");
}

function commitWithStory(repo, tag, story) {
  repo.ccr("report", "--deep", "--story", JSON.stringify(story), "--out", "../report.html");
  repo.commit(`Add ${tag} work`);
  repo.git("tag", tag);
}

/** A tagged commit for each source of a reason, each with a story, and all of them pushed. */
function commitEachSource(repo) {
  const agent = repo.agent();
  agent.intent("Try three times, since imports hit rate limits", "--beat", "Rate limits");
  agent.edit("config.js", "attempts = 1", "attempts = 3");
  agent.edit("config.js", "patience()", "patience(attempt)");
  agent.intent("Retry on 429", "--beat", "Rate limits", "--because", "config.js", "--instead-of", "a queue");
  agent.write("retry.js", lines('import { attempts } from "./config.js";', ...block("retry"), "retry(attempts);"));
  agent.stop();
  commitWithStory(repo, "declared", {
    arc: "A story on declared reasons.",
    chapters: [{ n: 1, text: "The client tries again.", tradeoffs: ["A failure takes longer to show."] }],
    files: { "config.js": "It holds the number of attempts." },
    methods: { "retry.js": { retry: "It handles one request." } },
  });

  agent.prompt("Go on.");
  agent.bash(`cat > narrated.js <<'END'\n${lines(...block("narrated"))}END`, "Keep slow uploads from timing out");
  agent.stop();
  commitWithStory(repo, "narrated", { arc: "A story on a narrated reason." });

  agent.prompt("Go on.");
  agent.write("summary.js", lines(...block("summary")));
  agent.stop("summary.js stops duplicate invoices.");
  commitWithStory(repo, "summary", { arc: "A story on a summary reason." });

  repo.git("push", "--quiet", "origin", "main");
  repo.ccr("push");
}

/** A review with two findings, of which one is dismissed for the team. */
function review(repo) {
  const bugs = [
    claim("config.js", 1, "export const attempts = 3;", { title: "Three attempts triple the load" }),
    claim("retry.js", 5, "retry(attempts);", { title: "A number is passed as the request" }),
  ];
  return withReviewers(repo, { reviewers: { bugs } }, async (reviewers) => {
    const { findings } = await reviewers.review("declared", "--axes", "bugs", "--no-checks");
    const { id } = findings.find(({ file }) => file === "config.js");
    repo.ccr("review", "dismiss", id, "--reason", "The server allows it", "--share");
  });
}

/** These leave CCR_AMENDED, CCR_ORIG_HEAD and CCR_DONE, and a note that waits in the ledger. */
function rewriteHistory(repo) {
  agentCommits(repo, "reset");
  repo.sh("! git rebase -q HEAD~1 --exec 'git commit -q --amend -m Abandoned && false'; git rebase --abort");
  repo.git("reset", "--soft", "HEAD~1");
  repo.commit("Commit again after a reset");
  repo.commit("Amend after a reset", "--amend");
  repo.ccr("push");
  repo.git("switch", "--quiet", "--create", "side");
  agentCommits(repo, "picked");
  repo.git("switch", "--quiet", "main");
}

/** One lesson is accepted, and one waits in the queue. */
function correct(repo) {
  const agent = repo.agent();
  agent.prompt("never push to main");
  agent.stop();
  const { lessons } = repo.json("reflect", "--no-model");
  repo.ccr("reflect", "accept", lessons.find((lesson) => /push to main/.test(JSON.stringify(lesson))).id);
  repo.commit("Learn a rule");
  agent.prompt("Go on.");
  agent.intent("Why amended");
  agent.write("amended.js", lines(...block("amended")));
  agent.prompt("no, always use pnpm instead of npm");
  agent.stop();
  repo.commit("Add a handler");
}

/** Its server then ends, as it does when the machine is restarted. */
async function openLiveReview(repo) {
  const started = repo.json("live", "start");
  await commentOn(started, "pending.js", 2, "Why this handler?");
  const [thread] = repo.json("live", "wait", "--timeout", "5").threads;
  repo.ccr("live", "reply", thread.id, "Should it log?", "--kind", "question");
  await sleep(3000);
  process.kill(started.pid, "SIGKILL");
  await until(() => isDown(started.url));
  return thread.id;
}

/** An amend and a cherry-pick whose Node is killed leave CCR_BASE, CCR_SOURCES and CCR_OWED. */
function rewriteWithoutNode(repo) {
  repo.write({ "../die.cjs": 'process.kill(process.pid, "SIGKILL");' });
  const dying = repo.at(".", { NODE_OPTIONS: `--require ${repo.path("../die.cjs")}` });
  dying.git("commit", "--quiet", "--amend", "--message", "Amend while Node dies");
  dying.git("cherry-pick", "side");
}

/** Pending entries with a story, a live review of them, a relay batch, and events that are not ingested. */
async function leaveWork(folder, repo) {
  agentAdds(repo, "pending");
  repo.ccr("report", "--story", '{"arc":"A story on pending work."}', "--out", "../report.html");
  const thread = await openLiveReview(folder);
  const agent = repo.agent();
  agent.prompt("never use eval");
  await hooksDone(repo);
  repo.ccr("status");
  rewriteWithoutNode(repo);
  agent.intent("Why spooled");
  agent.write("spooled.js", lines(...block("spooled")));
  agent.intent("Why shell");
  agent.bash("echo 'export const deadlineMs = 9000;' >> config.js");
  return thread;
}

function exportHistory(repo) {
  const reflog = new Set(repo.git("log", "--walk-reflogs", "--format=%H", "HEAD").split("\n"));
  for (const id of reflog) repo.git("update-ref", UNREACHABLE + id, id);
  for (const row of repo.git("for-each-ref", "--format=%(objecttype) %(refname)").split("\n")) {
    const [type, ref] = row.split(" ");
    if (type !== "tree") continue;
    repo.git("update-ref", ref.replace("refs/", TREES), repo.git("commit-tree", "-m", "A tree", ref));
    repo.git("update-ref", "-d", ref);
  }
  return repo.must("git", ["fast-export", "--all"]).stdout;
}

function keep(repo, out) {
  const gitFiles = /\.git\/(CCR_\w+|ORIG_HEAD|logs\/HEAD|hooks\/[a-z-]+|info\/exclude)$/;
  const kept = [
    ...repo.git("ls-files", "--modified", "--others", "--exclude-standard").split("\n").map(repo.path, repo),
    ...[".claude", ".git/ccr", FOLDERS["user-state"]].flatMap((folder) => filesBelow(repo.path(folder))),
    ...filesBelow(repo.path(".git")).filter((path) => gitFiles.test(path)),
  ].filter((path) => !path.endsWith(".html"));
  const facts = {};
  for (const path of kept) {
    const [folder, place] = Object.entries(FOLDERS).findLast(([, place]) => path.startsWith(`${repo.path(place)}/`));
    const name = join(folder, relative(repo.path(place), path));
    let text = readFileSync(path, "utf8");
    for (const [word, value] of Object.entries(placeholders(repo, release))) text = text.replaceAll(value, word);
    if (name.endsWith("server.json"))
      text = text.replace(/(?<="port":)\d+/, "{{PORT}}").replace(/(?<="pid":)\d+/, "{{PID}}");
    out.write({ [name]: text });
    facts[name] = { executable: Boolean(statSync(path).mode & 0o100), modifiedMs: statSync(path).mtimeMs };
  }
  out.write({ "files.json": `${JSON.stringify(facts, null, 2)}\n`, "history.fast-import": exportHistory(repo) });
}

/** In this order, on one copy of the sample. Commands that need a model or a forge are left out. */
function jsonCommands(repo, thread) {
  const [lesson] = repo.json("reflect", "--no-model", "--dry-run").lessons;
  const finding = repo.json("review", "show").findings.find(({ file }) => file === "retry.js");
  const options = ["Yes", "No"].map((label) => ({ label, description: label }));
  const commands = [
    ...["status", "doctor", "config", "show declared", "show uncommitted", "brief declared", "log", "export"],
    ...["report declared --out ../report.html", "report declared --format markdown", "why retry.js:2", "why retry.js"],
    ...["push --dry-run", "push", "pull", "intent Corrected --commit declared~1", "forget summary"],
    ...["review declared --dry-run", "review show", "review export ../review.md", "review init"],
    ...[`review dismiss ${finding.id} --reason Intended`, "review workflow github"],
    ...["reflect queue", "reflect --no-model", "reflect propose --no-model", "reflect skills --no-model"],
    ...[`reflect preview ${lesson.id}`, `reflect accept ${lesson.id}`, "reflect undo", "reflect skip"],
    ...["reflect off", "reflect on", "live start", "live list", `live reply ${thread} Done`],
    `live ask ${thread} '${JSON.stringify({ header: "Log it?", options })}'`,
    ...["live wait --timeout 1", "live close", "off", "on", "init", "uninstall"],
  ];
  return [
    `echo '{"prompt":"never push to main"}' | ccr reflect detect`,
    `echo '[{"message":"always use tabs"}]' > ../learnings.json; ccr reflect import ../learnings.json`,
    ...commands.map((command) => `ccr ${command}`),
  ];
}

async function withReleasedCcr(body) {
  const folder = Sandbox.create({ bin: join(release, "bin") });
  try {
    return await body(folder);
  } finally {
    folder.dispose();
  }
}

function onCopy(body) {
  return withReleasedCcr(async (folder) => {
    await restoreSample(folder, destination, release);
    return body(atTimeOf(folder, destination));
  });
}

async function main() {
  const out = new Sandbox(destination, {});
  const thread = await withReleasedCcr(async (folder) => {
    const repo = folder.at(".", NO_JOBS);
    setUp(folder);
    commitEachSource(repo);
    await review(folder);
    rewriteHistory(repo);
    correct(repo);
    const thread = await leaveWork(folder, repo);
    keep(repo, out);
    return thread;
  });
  const commands = await onCopy((repo) => jsonCommands(repo, thread));
  const json = await onCopy((repo) => Object.fromEntries(commands.map((line) => [line, outputOf(repo, line)])));
  const flags = await withReleasedCcr(flagsBelow);
  out.write({ "interface.json": `${JSON.stringify({ flags, json }, null, 1)}\n` });
}

void main();
