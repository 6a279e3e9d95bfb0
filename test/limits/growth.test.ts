// Nothing that ccr keeps grows without bound.
import { readdirSync, statSync, truncateSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { countEvents } from "../../lib/events/spool.js";
import { plainFolderLocation } from "../../lib/git/locate.js";
import { NO_REASON } from "../../lib/intent/store/entry.js";
import { readManifest, writeManifest } from "../../lib/intent/store/manifest.js";
import { Store } from "../../lib/intent/store/store.js";
import { LIMITS } from "../../lib/support/limits.js";
import { appendLog, recentLog } from "../../lib/state/log.js";
import { MANIFEST, REPORTS } from "../../lib/state/layout.js";
import { setAside } from "../../lib/state/json-file.js";
import { formatLocalTimestamp } from "../../lib/support/time.js";
import { withFolder, withRepo } from "../support/sandbox.js";

const entry = (id, fields = {}) => {
  return { id: `e${id}`, ts: "", at: "", file: "a.js", tool: "Edit", ...NO_REASON, spans: [], ...fields };
};
const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));

test(
  "the log keeps its newest lines, whole",
  withFolder((folder) => {
    for (let fault = 0; fault < 400; fault++) appendLog(folder.root, `Fault ${fault} ${"long ".repeat(1000)}`);
    assert.equal(readdirSync(folder.root), ["log"]);
    assert.ok(statSync(folder.path("log")).size <= LIMITS.logBytes);
    const numbers = recentLog(folder.root).map((line) => Number(/^\S+Z Fault (\d+) /.exec(line)[1]));
    assert.ok(numbers.length > 50);
    assert.equal(numbers, times(400, Number).slice(-numbers.length));
  }),
);

test(
  "the archive keeps its newest entries, also after a line that was cut short",
  withFolder((folder) => {
    const store = new Store(folder.root, assert.unreachable);
    const spans = [{ line: 1, added: "A".repeat(1 << 20), removed: "", before: "", after: "" }];
    for (let id = 0; id < 40; id++) store.archive([entry(id, { spans })]);
    const { size } = statSync(folder.path("archive.jsonl"));
    assert.ok(size <= LIMITS.archiveBytes);
    truncateSync(folder.path("archive.jsonl"), size - 10);
    store.archive([entry(40)]);
    assert.equal(
      store
        .archived()
        .map(({ id }) => id)
        .slice(-3),
      ["e37", "e38", "e40"],
    );
  }),
);

test(
  "the manifest shows the newest entries, and never more than can be read back",
  withFolder((folder) => {
    const project = plainFolderLocation(folder.root);
    const wordy = { intent: "語".repeat(LIMITS.reasonChars) };
    for (const pending of [times(12_000, entry), times(3000, (id) => entry(id, wordy))]) {
      writeManifest(project, pending);
      const { entries, fault } = readManifest(project);
      assert.equal([fault, entries.at(-1).id], [null, pending.at(-1).id]);
      assert.is(JSON.parse(folder.read(MANIFEST)).not_shown, pending.length - entries.length);
    }
  }),
);

test(
  "ten damaged copies of a file are kept",
  withFolder((folder) => {
    const old = times(12, (day) => `a.json.damaged-202001${10 + day}-000000-1`);
    folder.write(Object.fromEntries([...old, "a.json", "b.json.damaged-20190101-000000-1"].map((name) => [name, "{"])));
    const kept = setAside(folder.path("a.json"));
    const left = [
      ...old.slice(3).map((name) => folder.path(name)),
      kept,
      folder.path("b.json.damaged-20190101-000000-1"),
    ];
    assert.equal(
      readdirSync(folder.root).map((name) => folder.path(name)),
      left,
    );
  }),
);

test(
  "the oldest reports go once there are too many, or they are too large; renamed ones stay",
  withRepo({}, (repo) => {
    repo.write({ "a.txt": "1\n" });
    const head = repo.read(repo.json("report", "--out", "../model.html").report).slice(0, 8000);
    const names = times(
      LIMITS.reports + 5,
      (age) => `${formatLocalTimestamp(new Date(Date.now() - (age + 1) * 60_000))}-review.html`,
    );
    repo.write(Object.fromEntries([...names, "20200101-000000-mine.html"].map((name) => [`${REPORTS}/${name}`, head])));
    const left = () => {
      repo.ccr("report");
      const present = new Set(readdirSync(repo.path(REPORTS)));
      assert.ok(present.has("20200101-000000-mine.html"));
      return names.filter((name) => present.has(name));
    };
    assert.equal(left(), names.slice(0, LIMITS.reports - 1));
    truncateSync(repo.path(`${REPORTS}/${names[2]}`), LIMITS.reportsBytes);
    assert.equal(left(), names.slice(0, 2));
  }),
);

test(
  "while no fold works, the spool stops taking edits at its limit, and takes them again once it is folded",
  withRepo({}, (repo) => {
    repo.write({ ".git/ccr/entries.json": '{"v":99}' });
    const agent = repo.agent();
    agent.intent("Why saved");
    agent.write("saved.txt", "1\n");
    repo.sh(`fallocate -l ${LIMITS.spoolBytes} .git/ccr/spool/1.json`);
    agent.stop();
    const waiting = countEvents(repo.path(".git/ccr"));
    agent.prompt("Go on.");
    agent.write("dropped.txt", "2\n");
    assert.match(agent.replies.at(-1), "1 GiB of edits wait to be recorded");
    assert.is(countEvents(repo.path(".git/ccr")), waiting);

    repo.sh("rm .git/ccr/entries.json; ccr status");
    agent.intent("Why later");
    agent.write("later.txt", "3\n");
    assert.equal(
      repo.pending().map(({ intent }) => intent),
      ["Why saved", "Why later"],
    );
  }),
);

test.run();
