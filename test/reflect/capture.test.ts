import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { applyQueueLimits } from "../../lib/reflect/queue/queue.js";
import { Replay } from "../../lib/agents/claude/replay.js";
import { runAsync } from "../support/claude.js";
import { filesBelow, NO_JOBS, withFolder, withRepo } from "../support/sandbox.js";
import {
  correct,
  daysAgo,
  enqueue,
  jsonLines,
  lessons,
  PNPM,
  queued,
  queueFile,
  rowsFor,
  transcriptPath,
} from "./support.js";
import { onTerminal } from "../support/terminal.js";

const texts = (repo) =>
  queued(repo)
    .map(({ text }) => text)
    .sort();
const stored = (repo) => repo.read(queueFile(repo)).trim().split("\n");
/** A request is kept in these as its turn's goal. */
const GOAL_FILES = /\/(sessions\.json|entries\.json|private\/.*)$/;
const stateText = (repo, { withGoals = false } = {}) =>
  [repo.path(".git/ccr"), repo.path("../home/.local")]
    .flatMap(filesBelow)
    .filter((file) => withGoals || !GOAL_FILES.test(file))
    .map((file) => readFileSync(file, "utf8"))
    .join();

test(
  "an item holds the turn that it corrects, is private and redacted, and a task or a question is not kept",
  withRepo({}, (repo) => {
    const key = `ghp_${"a1".repeat(18)}`;
    const agent = repo.agent();
    agent.write("earlier.ts", "one\n");
    agent.prompt("now add the zebra page");
    agent.intent("Install with npm");
    agent.write("setup.sh", "npm i\n");
    agent.write(".env", "A=1\n");
    agent.stop();
    const entry = repo.pending().find(({ file }) => file === "setup.sh");
    repo.at(".", NO_JOBS).commit();
    const left = [
      "why does the zebra test fail?",
      "/review-changes always",
      "<task-notification>never use zebra</task-notification>",
      "look at this\n```\nzebra: never use var\n```",
    ];
    for (const prompt of [`${PNPM}, with ${key}`, ...left]) agent.prompt(prompt);
    agent.stop();

    const [{ id, at, patterns, confidence, ...item }, ...more] = stored(repo).map((line) => JSON.parse(line));
    assert.equal(item, {
      ...{ v: 1, type: "correction", text: `${PNPM}, with [redacted]`, project: repo.root, source: "prompt" },
      ...{ sentiment: "correction", decay_days: 90, session: agent.session },
      ...{ files: ["setup.sh"], entries: [entry.id], skill: null },
    });
    assert.ok(
      id && Date.now() - Date.parse(at) < 600_000 && patterns.length > 0 && confidence >= 0.5 && more.length === 0,
    );
    assert.equal(
      [queueFile(repo), `${queueFile(repo)}/..`].map((path) => statSync(repo.path(path)).mode & 0o777),
      [0o600, 0o700],
    );
    assert.not.match(stateText(repo), "zebra");
    assert.not.match(stateText(repo, { withGoals: true }), key);
    assert.equal(lessons(repo)[0].evidence[0].reasons, ["Install with npm"]);
    repo.ccr("forget", entry.id);
    assert.equal(lessons(repo)[0].evidence[0].reasons, []);
  }),
);

test(
  "a correction after one of ccr's skills, or /compact, belongs to the edits before it",
  withRepo({}, (repo) => {
    const agent = repo.agent();
    agent.prompt("/deploy");
    agent.write("setup.sh", "npm i\n");
    for (const prompt of ["/review-changes deep", "/ccr:view-queue", "/compact", PNPM]) agent.prompt(prompt);
    agent.stop();
    const [{ files, entries, skill }] = queued(repo);
    assert.equal([files, entries.length, skill], [["setup.sh"], 1, "deploy"]);
  }),
);

test(
  "ccr forget also discards the doubtful prompt that was a goal",
  withRepo({}, (repo) => {
    const agent = repo.agent();
    agent.prompt("The zebra account is leaving, so the export must not name it");
    agent.write("a.ts", "one\n");
    agent.stop();
    assert.is(repo.json("reflect", "queue").doubtful, 1);
    repo.ccr("forget", repo.pending()[0].id);
    assert.not.match(stateText(repo), "zebra");
  }),
);

test(
  "capture has a switch of its own, ccr off covers it, and no scan brings back what was said meanwhile",
  withRepo({}, (repo) => {
    const rows = [];
    const say = (prompt, files = {}) => {
      correct(repo, prompt, files);
      rows.push(rowsFor(repo).prompt(prompt));
    };
    for (const off of [["reflect", "off"], ["reflect", "off", "--global"], ["off"]]) {
      repo.ccr(...off);
      say("never use var", { [`${off.length}.ts`]: `${off}\n` });
      repo.ccr(...off.map((word) => (word === "off" ? "on" : word)));
    }
    assert.equal(
      repo.pending().map(({ file }) => file),
      ["2.ts", "3.ts"],
    );
    say(PNPM);
    repo.write({ [transcriptPath(repo, "past")]: jsonLines(rows) });
    lessons(repo, "--scan-history");
    assert.equal(texts(repo), [PNPM]);
  }),
);

test(
  "a prompt is queued outside git, and after a turn that was interrupted",
  withFolder((folder) => {
    folder.ccr("init");
    folder.agent().prompt(PNPM);
    assert.equal(texts(folder), [PNPM]);
  }),
);

test(
  "a killed session's lessons are queued, and its prompts deleted, whatever comes next",
  withRepo({}, async (repo) => {
    const start = () => repo.agent().replies.join();
    const next = {
      "a new session": () => assert.match(start(), "1 lesson waits"),
      compaction: (agent) => [agent.send("SessionStart", { source: "compact" }), agent.stop()],
      "capture off elsewhere": () => [repo.at("../other").ccr("reflect", "off", "--global"), start()],
      "capture off": () => repo.ccr("reflect", "off"),
      off: () => repo.ccr("off"),
      uninstall: () => repo.ccr("uninstall"),
    };
    for (const [index, [name, act]] of Object.entries(next).entries()) {
      repo.sh("rm -f .git/ccr/off .git/ccr/reflect/off ../home/.local/state/ccr/reflect/off");
      const agent = new Replay(repo.root, repo.env);
      agent.prompt("add the zebra page");
      repo.ccr("status");
      agent.prompt(`remember: rule ${index}`);
      agent.prompt("now test the zebra page");
      act(agent);
      assert.is(stored(repo).length, index + 1, name);
      assert.not.match(stateText(repo), "zebra", name);
    }
  }),
);

test(
  "a prompt that two installations hear is one item, with the files that it corrects",
  withRepo({}, (repo) => {
    const agent = repo.agent();
    agent.write("setup.sh", "npm i\n");
    agent.prompt(PNPM);
    agent.send("UserPromptSubmit", { prompt: PNPM });
    agent.stop();
    assert.equal(
      queued(repo).map(({ times, files }) => [times, files]),
      [[1, ["setup.sh"]]],
    );
  }),
);

test(
  "twenty writers at once lose no item",
  withRepo({}, async (repo) => {
    const other = repo.at("../other");
    other.sh("git init -q; ccr init");
    const rules = Array.from({ length: 20 }, (_, index) => `remember: rule${index}`);
    const write = (prompt, index) => {
      const where = index % 2 ? repo : other;
      const { hooks } = JSON.parse(where.read(".claude/settings.local.json"));
      const send = (hook_event_name) =>
        `echo '${JSON.stringify({ hook_event_name, session_id: `s${index}`, cwd: where.root, prompt })}' | (${hooks[hook_event_name][0].hooks[0].command}\n)`;
      return runAsync(where, "sh", ["-c", `${send("UserPromptSubmit")}; ${send("Stop")}`]);
    };
    await Promise.all(rules.map(write));
    // A hook that gave up waiting for a lock has left its event for the next.
    assert.equal([...texts(repo), ...texts(other)].sort(), rules.toSorted());
    assert.is(stored(repo).length, 20);
  }),
);

test(
  "a damaged line of the queue is reported, and kept through every rewrite",
  withRepo({}, (repo) => {
    correct(repo, PNPM);
    const unreadable = ['{"v":1,"text":"cut sho', '{"v":2,"from":"a later ccr"}'];
    repo.write({ [queueFile(repo)]: `\ufeff${[unreadable[0], "", ...stored(repo), unreadable[1]].join("\r\n")}` });
    assert.match(
      repo.must("ccr", ["reflect", "queue"]).stderr,
      /queue.jsonl has 2 lines that ccr cannot read \(from line 1\)/,
    );
    correct(repo, "never push to main");
    assert.equal(texts(repo), ["never push to main", PNPM]);
    repo.ccr("reflect", "skip");
    assert.equal(stored(repo), unreadable);
  }),
);

test(
  "a line that is torn inside a character keeps its bytes, and spoils no other line",
  withRepo({}, (repo) => {
    enqueue(repo, "コミット前にテスト");
    const whole = readFileSync(queueFile(repo));
    const torn = whole.subarray(0, whole.indexOf("ミ") + 1);
    repo.write({ [queueFile(repo)]: Buffer.concat([whole, torn]) });
    enqueue(repo, "never use var");
    assert.equal(texts(repo), ["never use var", "コミット前にテスト"]);
    assert.ok(readFileSync(queueFile(repo)).includes(Buffer.concat([torn, Buffer.from("\n")])));
  }),
);

test(
  "a rejection is read from the transcript once its line is whole, past a damaged one",
  withRepo({}, (repo) => {
    const transcript_path = transcriptPath(repo, "s");
    const agent = repo.agent();
    agent.send("UserPromptSubmit", { prompt: "Add it.", transcript_path });
    const text = jsonLines(["{damaged", rowsFor(repo).rejected("a.ts", "tabs here")]);
    repo.write({ [transcript_path]: text.slice(0, -20) });
    agent.stop();
    assert.match(agent.replies.at(-1), "has a damaged line");
    assert.equal(queued(repo), []);
    repo.write({ [transcript_path]: text });
    assert.equal(
      queued(repo).map(({ text, source }) => [text, source]),
      [["tabs here", "rejection"]],
    );
  }),
);

test(
  "a reminder comes once at session start and once after a commit, which starts no Node",
  withRepo({}, (repo) => {
    const atStart = (source) => {
      const agent = repo.agent();
      if (source) agent.send("SessionStart", { source });
      agent.stop();
      return agent.replies.map((reply) => JSON.parse(reply).systemMessage).filter(Boolean);
    };
    repo.write({ "../mark.cjs": 'require("fs").writeFileSync(`${__dirname}/node-ran`, "");' });
    const commit = () =>
      repo.at(".", { NODE_OPTIONS: `--require ${repo.path("../mark.cjs")}` }).commit("Nothing", "--allow-empty");
    const line = "ccr: 1 lesson waits. Run /reflect, or /skip-reflect to discard.";
    assert.equal([atStart(), commit()], [[], ""]);

    const agent = correct(repo, [PNPM, PNPM]);
    agent.send("SessionStart", { source: "compact" });
    assert.not.match(agent.replies.join(), "lesson");
    assert.equal([atStart(), atStart("resume"), commit(), commit()], [[line], [], `${line}\n`, ""]);
    assert.not.ok(existsSync(repo.path("../node-ran")));
    correct(repo, "never push to main");
    assert.equal([atStart(), commit(), queued(repo).length], [[], "", 2]);

    repo.ccr("reflect", "skip");
    correct(repo, "never use var");
    repo.ccr("reflect", "skip");
    assert.equal([atStart(), commit()], [[], ""]);
    repo.git("config", "ccr.reflect.reminders", "false");
    correct(repo, "never use eval");
    assert.equal([atStart(), commit()], [[], ""]);
  }),
);

test(
  "a scan reads this project's recent transcripts, reports damage, and brings back nothing that was skipped",
  withRepo({}, (repo) => {
    const [now, old] = [rowsFor(repo, 1), rowsFor(repo, 100)];
    const recent = jsonLines([
      now.write("src/a.ts"),
      now.prompt(PNPM),
      "{cut sho",
      now.prompt(`never use ${"x".repeat(17 << 20)}`),
      now.prompt([
        { type: "image", source: { data: "A".repeat(5 << 20) } },
        { type: "text", text: "never use gradients" },
      ]),
      now.midTurn("never use var"),
      now.rejected("b.ts", "always use tabs", {}),
      now.prompt("never use a meta row", { isMeta: true }),
      now.prompt("never use a summary", { isCompactSummary: true }),
      now.prompt("never use a sub-agent's task", { isSidechain: true }),
    ]);
    const sibling = repo.at("../project-old");
    repo.write({
      [transcriptPath(repo, "recent")]: `\ufeff${recent.replaceAll("\n", "\r\n")}`,
      [transcriptPath(repo, "fork")]: `${recent.split("\n").slice(0, 3).join("\n")}\n`,
      [transcriptPath(repo, "old")]: jsonLines([old.prompt("never push to main")]),
      [transcriptPath(repo, "s", sibling.root)]: jsonLines([rowsFor(sibling).prompt("never use the sibling")]),
    });
    const { warnings } = repo.json("reflect", "--scan-history", "--no-model");
    assert.match(warnings.join(), /2 damaged or oversized transcript lines.*recent.jsonl:4, .*recent.jsonl:5$/);
    assert.match(repo.read(transcriptPath(repo, "recent")), "{cut sho");
    assert.equal(
      queued(repo)
        .map(({ text, files, times }) => [text, files, times])
        .sort(),
      [
        ["always use tabs", ["b.ts"], 1],
        ["never use gradients", [], 1],
        ["never use var", [], 1],
        [PNPM, ["src/a.ts"], 1],
      ],
    );
    repo.ccr("reflect", "skip");
    assert.equal(
      lessons(repo, "--days", "120").map(({ rule }) => rule),
      ["Never push to main."],
    );
  }),
);

test(
  "a long scan shows its progress on a terminal",
  withRepo({}, (repo) => {
    repo.write({ [transcriptPath(repo, "long")]: jsonLines([{ padding: "x".repeat(1 << 20) }]).repeat(3) });
    // With a clock that runs fast, a short scan counts as a long one.
    repo.write({ "../fast-clock.cjs": "let now = Date.now(); Date.now = () => (now += 500);" });
    const scan = `NODE_OPTIONS="--require ${repo.path("../fast-clock.cjs")}" ccr reflect --scan-history --no-model`;
    assert.match(onTerminal(repo, scan), "Reading transcripts (MiB): 3 of 4");
  }),
);

test(
  "learnings-queue.json is imported once, by project, without what is unreadable or has decayed",
  withRepo({}, (repo) => {
    const learning = {
      type: "auto",
      message: "use gpt-5.1",
      timestamp: daysAgo(3),
      project: repo.root,
      patterns: "no,use not",
    };
    const learnings = [
      { ...learning, confidence: 0.8, sentiment: "correction", decay_days: 60 },
      { ...learning, message: "too old", decay_days: 2 },
      { ...learning, message: "for another", project: repo.at("../other").root },
      { ...learning, timestamp: "last week" },
      "text",
    ];
    repo.write({
      "../home/.claude/learnings-queue.json": `\ufeff${JSON.stringify(learnings, null, 2).replaceAll("\n", "\r\n")}`,
    });
    assert.match(repo.ccr("reflect", "queue"), "ccr reflect import takes in");
    const { stdout, stderr } = repo.must("ccr", ["reflect", "import", "--json"]);
    assert.equal(JSON.parse(stdout), { imported: 2, for_other_projects: 1, known: 0, decayed: 1, left_out: 2 });
    assert.match(stderr, /item 4 is left out: "timestamp" is not a date[^]*item 5/);
    const [{ type, text, at, patterns, confidence, sentiment, decay_days }] = queued(repo);
    assert.equal(
      [type, text, at, patterns, confidence, sentiment, decay_days],
      ["auto", "use gpt-5.1", learning.timestamp, ["no", "use", "not"], 0.8, "correction", 60],
    );
    assert.is(repo.json("reflect", "queue", "--all").items.length, 2);
    repo.ccr("reflect", "skip");
    assert.is(repo.json("reflect", "import").imported, 0);
    assert.not.match(repo.ccr("reflect", "queue"), "import");
    assert.equal(readdirSync(repo.path("../home/.claude")), ["learnings-queue.json"]);
  }),
);

test(
  "an import takes a file that was edited by hand, and dates nothing in the future",
  withRepo({}, (repo) => {
    repo.write({ "../own.json": '[ // mine\n{"message": "never use var", "timestamp": "9999-01-01"},\n]' });
    repo.ccr("reflect", "import", "../own.json");
    assert.ok(Date.parse(queued(repo)[0].at) <= Date.now());
  }),
);

test(
  "an item leaves the queue when it has decayed",
  withRepo({}, (repo) => {
    enqueue(repo, { message: "never use var", timestamp: daysAgo(89) });
    assert.is(queued(repo).length, 1);
    repo.replace(queueFile(repo), queued(repo)[0].at, daysAgo(91));
    assert.equal([queued(repo), repo.read(queueFile(repo))], [[], ""]);
  }),
);

test("past the cap, what only a model can judge goes first, and then the oldest", () => {
  const items = (amount, type, project = "a") =>
    Array.from({ length: amount }, (_, age) => ({ type, project, source: "prompt", files: [], at: daysAgo(age) }));
  const [lasting, quiet] = [items(510, "guardrail"), items(2, null, "b")];
  assert.equal(applyQueueLimits([...items(50, null), ...lasting, ...quiet]), [...lasting.slice(0, 500), ...quiet]);
  const afterEdit = { ...items(600, null).at(-1), files: ["a.ts"] };
  assert.ok(applyQueueLimits([...items(510, null), afterEdit]).includes(afterEdit));
  assert.is(applyQueueLimits([..."abcde"].flatMap((project) => items(500, "guardrail", project))).length, 2000);
});

test.run();
