import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines, withRepo } from "../support/sandbox.js";

const pendingReasons = (repo) => repo.pending().map(({ file, intent }) => `${file}: ${intent}`);

test(
  "a declaration lasts until a person's next prompt, and a task notification is not one",
  withRepo({}, (repo) => {
    const agent = repo.agent();
    agent.intent("First");
    agent.write("a", "1\n");
    agent.stop();
    agent.prompt("<task-notification>\n<status>completed</status>");
    agent.write("b", "1\n");
    agent.prompt("Something else now");
    agent.write("c", "1\n");
    assert.equal(pendingReasons(repo), ["a: First", "b: First", "c: null"]);
  }),
);

test(
  "--file covers earlier edits of the turn, outranks a general declaration, and then gives way",
  withRepo({}, (repo) => {
    const agent = repo.agent();
    agent.write("last-turn", "1\n");
    agent.prompt("Go on");
    agent.write("early", "1\n");
    agent.intent("Scoped", "--file", "early", "--file", "late", "--file", "last-turn");
    agent.intent("General");
    agent.write("late", "1\n");
    agent.write("other", "1\n");
    agent.intent("Next");
    agent.write("late", "1\n2\n");
    assert.equal(pendingReasons(repo), [
      "last-turn: null",
      "early: Scoped",
      "late: Scoped",
      "other: General",
      "late: Next",
    ]);
  }),
);

test(
  "a reason that only the shell knows is taken from the command itself",
  withRepo({}, (repo) => {
    const agent = repo.agent();
    agent.bash('why="Built by the shell"; ccr intent "$why"; echo 1 > a');
    agent.write("b", "1\n");
    assert.equal(pendingReasons(repo).at(-1), "b: Built by the shell");
  }),
);

test(
  "the same event twice is one entry, also once it is committed",
  withRepo({}, (repo) => {
    const agent = repo.agent();
    const again = () =>
      agent.send("PostToolUse", {
        tool_name: "Write",
        tool_use_id: "one",
        tool_input: { file_path: repo.path("a"), content: "1\n" },
      });
    repo.write({ a: "1\n" });
    again();
    again();
    assert.is(repo.pending().length, 1);
    repo.commit();
    again();
    assert.equal(repo.pending(), []);
  }),
);

test(
  "ignored files, node_modules and files outside the project get no entry",
  withRepo({ ".gitignore": "dist/\n" }, (repo) => {
    repo.agentWrites("Why", {
      "dist/a.js": "1\n",
      "node_modules/x/a.js": "1\n",
      "../outside.txt": "1\n",
      ":odd*name": "1\n",
    });
    assert.equal(pendingReasons(repo), [":odd*name: Why"]);
    assert.equal(
      repo.json("show", "uncommitted").files.map(({ path }) => path),
      [":odd*name"],
    );
  }),
);

test(
  "a person gives a reason to their own lines, and leaves the agent's alone",
  withRepo({}, (repo) => {
    repo.agentWrites("The agent's", { "a.txt": lines("a line that the agent has written") });
    repo.write({ "a.txt": lines("a line that the agent has written", "mine") });
    const { entries } = repo.json("intent", "My own", "--file", "a.txt");
    assert.equal(
      entries.map(({ source }) => source),
      ["user"],
    );
    repo.commit();
    assert.equal(repo.reasons("a.txt"), ["The agent's", "My own"]);
  }),
);

test(
  "--replace corrects an entry before and after its commit, and keeps its id and beat",
  withRepo({}, (repo) => {
    repo.agentWrites("Wrong", { a: "1\n" }, "--beat", "Beat");
    const [{ id }] = repo.pending();
    repo.ccr("intent", "Better", "--replace", id);
    assert.equal(pendingReasons(repo), ["a: Better"]);
    repo.commit();
    repo.ccr("intent", "Right", "--replace", id);
    assert.equal(
      repo.note().map((entry) => [entry.id, entry.intent, entry.beat, entry.source]),
      [[id, "Right", "Beat", "user"]],
    );
  }),
);

test(
  "--commit adds a reason to a commit, also for a binary file and a deletion",
  withRepo({ gone: "1\n" }, (repo) => {
    repo.write({ a: "text\n", "b.bin": Buffer.from([0, 1]) });
    repo.sh("rm gone");
    repo.commit();
    repo.ccr("intent", "Afterwards", "--commit", "HEAD");
    assert.equal(
      repo.json("show").chapters.map(({ title, files }) => [title, files.sort()]),
      [["Afterwards", ["a", "b.bin", "gone"]]],
    );
  }),
);

test(
  "wrong use of ccr intent exits 2 and names the fix",
  withRepo({ a: "1\n" }, (repo) => {
    const cases = [
      [[" "], /empty/],
      [["x"], /--file PATH/],
      [["x", "--file", "a"], /--commit SHA/],
      [["x", "--file", "../z"], /outside/],
      [["x", "--replace", "no"], /No entry/],
      [["x", "--commit", "--all"], /not a commit/],
    ];
    for (const [args, message] of cases) {
      const { status, stderr } = repo.run("ccr", ["intent", ...args]);
      assert.is(status, 2);
      assert.match(stderr, message);
    }
  }),
);

test.run();
