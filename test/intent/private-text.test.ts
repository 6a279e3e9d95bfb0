import { test } from "uvu";
import * as assert from "uvu/assert";
import { fitNote } from "../../lib/intent/notes/note-lines.js";
import { parseNote, withRecords } from "../../lib/intent/notes/note.js";
import { NO_REASON } from "../../lib/intent/store/entry.js";
import { LIMITS } from "../../lib/support/limits.js";
import { addRemote, allObjects } from "../support/remotes.js";
import { filesBelow, lines, NO_JOBS, withRepo } from "../support/sandbox.js";
import { agentAdds, block } from "../support/work.js";

const REQUEST = "Imports die when the shop answers 429 in the nightly run. Make them survive that.";
const PLAN =
  "Implement the following plan:\n\n# Survive outages\n\n## Context\n\nThe catalogue goes stale whenever the supplier is down.\n";
const NARRATED = "Example Traders lose orders because the import gives up at once.";

function agentNarrates(repo, name, prompt) {
  const agent = repo.agent();
  agent.prompt(prompt);
  agent.write(`${name}.js`, lines(...block(name)));
  agent.stop(NARRATED);
}

/** Which of the three kinds of private text are in `text`. */
const privateIn = (text) =>
  ["Example Traders", "catalogue goes stale", "nightly run"].filter((words) => text.includes(words));

function withPrivateWork(body) {
  return withRepo({}, (withJobs) => {
    const repo = withJobs.at(".", NO_JOBS);
    const remote = addRemote(repo);
    repo.git("switch", "-qc", "topic");
    agentNarrates(repo, "asked", REQUEST);
    agentNarrates(repo, "planned", PLAN);
    agentAdds(repo, "declared");
    const files = { "asked.js": "Retells the nightly run.", "declared.js": "A public remark." };
    repo.ccr("report", "--story", JSON.stringify({ files }));
    repo.commit("Work");
    return body(repo, remote);
  });
}

test(
  "private text is shown here through rewrites, and is in no ref, export or Markdown",
  withPrivateWork((repo, remote) => {
    repo.sh(
      "git commit -q --amend -m Amended; git switch -q main; git commit -q --allow-empty -m Next; git rebase -q main topic",
    );
    const shown = repo.json("show");
    assert.equal(privateIn(JSON.stringify([shown.goals, shown.entries])).length, 3);
    assert.is(shown.story.files.length, 2);

    repo.sh("git push -q origin topic; ccr push; git push -q --mirror");
    const markdown = repo.ccr("report", "topic", "--format", "markdown", "--json");
    assert.equal([allObjects(repo), allObjects(remote), repo.ccr("export"), markdown].map(privateIn), [[], [], [], []]);
    for (const text of [allObjects(remote), markdown])
      assert.match(text, /Why declared[^]*A public remark|A public remark[^]*Why declared/);
  }),
);

test(
  "--include-local sends narration and plans once, and only share_requests sends a request",
  withPrivateWork((repo, remote) => {
    repo.sh("git push -q origin topic; ccr push");
    assert.equal(privateIn(repo.ccr("report", "topic", "--format", "markdown", "--include-local")), [
      "Example Traders",
      "catalogue goes stale",
    ]);
    repo.ccr("push", "--include-local");
    assert.equal(privateIn(allObjects(remote)), ["Example Traders", "catalogue goes stale"]);
    repo.sh("git config ccr.shareRequests true; git config ccr.shareNarrated true; ccr push");
    const teammate = repo.at("../teammate");
    teammate.sh(`git clone -q -b topic ${remote.root} .; ccr pull`);
    assert.match(teammate.json("why", "asked.js:1").goal.text, "nightly run");
    assert.equal(privateIn(repo.git("log", "-p", "refs/notes/claude-intent")), []);
  }),
);

test(
  "forget takes a text from every entry that holds it, with its goals, whatever git's colours",
  withPrivateWork((repo) => {
    repo.git("config", "color.grep", "always");
    const { same_reason } = repo.json("forget", repo.json("why", "asked.js:1").entries[0].id);
    assert.is(same_reason.length, 1);
    const stored = [".git/ccr", ".claude"].flatMap((folder) => filesBelow(repo.path(folder)));
    const left = stored.filter((file) => !file.includes("/reflect/") && privateIn(repo.read(file)).length > 0);
    assert.equal(
      [left, privateIn(repo.ccr("show", "--json")), repo.reasons("declared.js")[0]],
      [[], [], "Why declared"],
    );

    repo.write({ ".git/ccr/entries.json.damaged-1": '"Why declared"' });
    const { status, stderr } = repo.run("ccr", ["forget", "HEAD"]);
    assert.equal([status, /still in \S+entries\.json\.damaged-1/.test(stderr)], [2, true]);
  }),
);

test("a long reason for thousands of files is stated once, and reads back whole", () => {
  const reason = {
    ...NO_REASON,
    intent: "why ".repeat(499) + "end",
    instead_of: "not ".repeat(499) + "end",
    source: "declared",
  };
  const entries = Array.from({ length: 4200 }, (_, n) => ({
    id: `e${n}`,
    at: "",
    ts: "",
    tool: "Bash",
    file: `f${n}`,
    spans: [],
    ...reason,
  }));
  const whole = withRecords("", { entries });
  const { note, rest } = fitNote(whole);
  assert.equal([whole.length > LIMITS.noteBytes, note.length < LIMITS.noteBytes / 4, rest], [true, true, ""]);
  const read = parseNote(withRecords(note, { retracted: ["e0"] }), "", assert.unreachable).entries;
  assert.equal(
    [read.length, read.every(({ intent, instead_of }) => intent === reason.intent && instead_of === reason.instead_of)],
    [4199, true],
  );
});

test(
  "private text that was emptied is reported",
  withPrivateWork((repo) => {
    assert.not.match(repo.run("ccr", ["show"]).stderr, "is empty");
    repo.sh("for file in .git/ccr/private/*/*.jsonl; do : >$file; done");
    assert.match(repo.run("ccr", ["show"]).stderr, /private\/.*jsonl is empty/);
  }),
);

test.run();
