import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines, NO_JOBS, withRepo } from "../support/sandbox.js";

const FILES = {
  "a.txt": lines("one", "two", "three"),
  "dir/b.txt": lines("alpha", "beta"),
  "with space.txt": lines("x"),
};
const MINE = lines("one", "two", "three", "the user's own line");

/** Each changed file as "status path: reason". */
function explained(repo, target = "uncommitted") {
  const { files, entries } = repo.json("show", target);
  return files.map(
    ({ status, path, entries: ids }) =>
      `${status} ${path}: ${ids.map((id) => entries.find((entry) => entry.id === id).intent).join()}`,
  );
}

function agentRuns(repo, ...commands) {
  const agent = repo.agent();
  agent.intent("Why");
  for (const command of commands) agent.bash(command);
  agent.stop();
}

test(
  "files that commands create, change, move and delete",
  withRepo({ ...FILES, "old.txt": "old\n" }, (repo) => {
    agentRuns(
      repo,
      "sed -i s/x/y/ 'with space.txt'",
      "mv a.txt moved.txt",
      "mv dir lib",
      "rm old.txt",
      "touch empty; printf '\\0' > blob",
    );
    const expected = [
      "added blob: Why",
      "added empty: Why",
      "renamed lib/b.txt: Why",
      "renamed moved.txt: Why",
      "deleted old.txt: Why",
      "modified with space.txt: Why",
    ];
    assert.equal(explained(repo), expected);
    repo.commit();
    assert.equal(explained(repo, "HEAD"), expected);
    assert.equal(repo.pending(), []);
  }),
);

test(
  "a brief generator is credited with files that it does not name, but not with the user's lines in them",
  withRepo(FILES, (repo) => {
    repo.write({
      "a.txt": MINE,
      "../gen.sh": "sed -i s/one/uno/ a.txt; echo made > made.txt; rm dir/b.txt; exit 1\n",
      "notes.txt": "mine\n",
    });
    agentRuns(repo, "sh ../gen.sh");
    assert.equal(explained(repo), [
      "modified a.txt: Why",
      "deleted dir/b.txt: Why",
      "added made.txt: Why",
      "added notes.txt: ",
    ]);
    assert.equal(repo.reasons("a.txt"), ["Why", null, null, null]);
  }),
);

test(
  "each of several commands on one file keeps its own lines, also when an edit follows",
  withRepo(FILES, (repo) => {
    const agent = repo.agent();
    repo.write({ "a.txt": MINE });
    agent.bash("ccr intent First && sed -i s/one/uno/ a.txt; ccr intent Other && cd dir && sed -i s/beta/b/ *.txt");
    agent.bash("ccr intent Second && sed -i s/two/dos/ a.txt");
    agent.intent("Third");
    agent.edit("a.txt", "three", "tres");
    assert.equal(repo.reasons("a.txt"), ["First", "Second", "Third", null]);
    assert.equal(repo.reasons("dir/b.txt"), [null, "Other"]);
  }),
);

test(
  "a command that edits and commits in one go",
  withRepo(FILES, (repo) => {
    agentRuns(repo, "sed -i s/one/uno/ a.txt && git commit -qam Change");
    assert.equal(
      repo.note().map(({ intent, tool }) => [intent, tool]),
      [["Why", "Bash"]],
    );
    assert.equal(repo.pending(), []);
  }),
);

test(
  "with no declaration, a command's description is its reason",
  withRepo(FILES, (repo) => {
    repo.agent().bash("sed -i s/one/uno/ a.txt", "Translate numbers for the Spanish site");
    assert.equal(
      repo.pending().map(({ intent, source }) => [intent, source]),
      [["Translate numbers for the Spanish site", "narrated"]],
    );
  }),
);

test(
  "what a checkout, a pull or a stash pop brings in is not the agent's",
  withRepo(FILES, (repo) => {
    repo.sh("git clone -q . ../up; cd ../up; echo up > up.txt; git add .; git commit -qm Up");
    repo.sh("git switch -qc side; echo side > dir/b.txt; git commit -qam Side; git switch -q main");
    repo.write({ "a.txt": MINE, "../gen.sh": "sed -i s/one/uno/ a.txt\n" });
    repo.git("stash");
    agentRuns(repo, "git pull -q ../up main", "git checkout side -- dir/b.txt", "git stash pop");
    assert.equal(repo.pending(), []);
    repo.git("stash");
    agentRuns(repo, "git stash pop", "sh ../gen.sh");
    assert.equal(repo.reasons("a.txt"), ["Why", null, null, null]);
  }),
);

test(
  "a long command is credited only with what it or a declaration names",
  withRepo(FILES, (repo) => {
    repo.write({ "../slow.sh": "sleep 1.6; echo 1 > declared; echo 2 > unnamed; echo saved >> a.txt\n" });
    const agent = repo.agent();
    agent.intent("Why", "--file", "declared");
    agent.bash("cat a.txt; sh ../slow.sh", "Generate the slow tables");
    assert.equal(
      repo.pending().map(({ file }) => file),
      ["declared"],
    );
  }),
);

test(
  "the client's own diff is used where it sends one",
  withRepo(FILES, (repo) => {
    const agent = repo.agent();
    agent.intent("Why");
    repo.replace("a.txt", "two", "dos");
    const files = [
      {
        filePath: repo.path("a.txt"),
        hunks: [{ oldStart: 1, newStart: 1, lines: [" one", "-two", "+dos", " three"] }],
      },
    ];
    agent.send("PostToolUse", {
      tool_name: "Bash",
      tool_use_id: "x",
      tool_input: { command: "./gen" },
      tool_response: { bashEditDiff: { files } },
      duration_ms: 9,
    });
    assert.equal(repo.reasons("a.txt"), [null, "Why", null]);
  }),
);

test(
  "a scratch file that came and went does not stay pending",
  withRepo(FILES, (repo) => {
    agentRuns(repo, "echo tmp > scratch.sh", "rm scratch.sh", "echo four >> a.txt");
    repo.commit();
    assert.equal(repo.pending(), []);
  }),
);

/** Each entry of the uncommitted work as "file: reason", with "?" where only timing ties it to its command. */
const credited = (repo) =>
  repo
    .json("show", "uncommitted")
    .entries.map(({ file, intent, inferred }) => `${file}: ${intent}${inferred === "command" ? "?" : ""}`)
    .sort();

const code = (name) => lines(...[1, 2].map((n) => `export const ${name}${n} = compute("${name}", ${n});`));

test(
  "a formatter gets the committed lines that it lays out anew, and none that the user saved during the turn",
  withRepo({ "a.ts": code("a"), "b.ts": code("b"), "c.ts": code("c") }, (usual) => {
    const repo = usual.at(".", NO_JOBS);
    repo.write({ "c.ts": code("c") + code("early"), "../format.sh": "sed -i 's/;$//; s/a1 =/first =/' a.ts c.ts\n" });
    const agent = repo.agent();
    agent.intent("Why");
    agent.bash("echo 1 > one.txt");
    repo.write({ "a.ts": code("a") + code("mine"), "c.ts": code("c") + code("early") + code("late") });
    agent.bash("sh ../format.sh");
    repo.write({ "b.ts": code("b") + code("mine") });
    agent.bash("sed -i 's/(/(\\n  /' b.ts");
    assert.equal(credited(repo), ["a.ts: Why?", "c.ts: Why?", "one.txt: Why"]);
    repo.commit();
    assert.equal(repo.reasons("a.ts"), ["Why", "Why", null, null]);
    assert.equal(repo.reasons("c.ts"), ["Why", "Why", null, null, null, null]);
    assert.equal(repo.reasons("b.ts").slice(4), [null, null, null, null]);
  }),
);

test(
  "timing counts only with a declaration, and each of two scripts keeps its own lines",
  withRepo(FILES, (repo) => {
    const agent = repo.agent();
    repo.write({ "../gen.sh": 'sed -i "$EDIT" a.txt dir/b.txt\n' });
    agent.bash("EDIT=s/alpha/a/ sh ../gen.sh", "Shorten the names for the small screen");
    agent.bash("ccr intent First; EDIT=s/one/uno/ sh ../gen.sh");
    agent.bash("claude-code-reviewer intent Second; EDIT=s/two/dos/ sh ../gen.sh");
    repo.replace("a.txt", "three", "the user's own line");
    assert.equal(credited(repo), ["a.txt: First?", "a.txt: Second?"]);
    assert.equal(repo.reasons("a.txt"), ["First", "Second", null]);
  }),
);

test(
  "a long command gets its changes only directly after a declaration",
  withRepo(FILES, (repo) => {
    const agent = repo.agent();
    const long = (command, changes) =>
      agent.call("Bash", { command }, () => repo.write(changes), { duration_ms: 9000 });
    agent.intent("Why");
    long("./codemod", { "a.txt": MINE });
    long("./build", { "after-a-command": "1\n" });
    agent.intent("Why");
    agent.write("written", "1\n");
    long("./build", { "after-an-edit": "1\n" });
    agent.intent("Why");
    long("npm test", { "during-tests": "1\n" });
    long("ccr intent Why; sed -i s/x/y/ named && make", { named: "1\n", "during-a-build": "1\n" });
    agent.intent("Folder", "--file", "dir");
    agent.bash("ls");
    long("./build", { "dir/b.txt": "1\n" });
    assert.equal(credited(repo), ["a.txt: Why?", "named: Why", "written: Why"]);
  }),
);

test(
  "a link is a file of its own, and a write through one changes its target",
  withRepo(FILES, (repo) => {
    repo.write({ "mine.ts": code("mine") });
    agentRuns(repo, "ln -s mine.ts link.ts", "ln -s a.txt to-a; ln -s dir to-dir", "echo four >> to-a");
    assert.equal(credited(repo), ["a.txt: Why", "link.ts: Why", "to-a: Why", "to-dir: Why"]);
    assert.equal(
      [repo.reasons("mine.ts"), repo.reasons("a.txt")],
      [
        [null, null],
        [null, null, null, "Why"],
      ],
    );
  }),
);

test(
  "MCP tools and PowerShell",
  withRepo(FILES, (repo) => {
    const agent = repo.agent();
    const call = (tool, input, changes, duration_ms = 9000) =>
      agent.call(tool, input, () => repo.write(changes), { duration_ms });
    repo.write({ "a.txt": MINE });
    call("PowerShell", { command: "ccr intent 'Don''t \\wait' --beat \"A `\"b`\"\"" }, {});
    call("mcp__fs__edit_file", { path: repo.path("a.txt") }, { "a.txt": MINE.replace("one", "uno") });
    call("mcp__fs__read_file", { path: repo.path("read") }, { read: "1\n" }, 5);
    call("mcp__git__git_checkout", { branch: "side" }, { "checked-out": "1\n" }, 5);
    call("mcp__ide__renameSymbol", { name: "x" }, { "with space.txt": "y\n" }, 5);
    call("PowerShell", { command: "Get-Content .\\seen | Out-Null" }, { seen: "1\n" }, 5);
    const replace = "(Get-Content dir\\b.txt) -replace 'beta','b' | Set-Content -Path dir\\b.txt";
    call("PowerShell", { command: replace }, { "dir/b.txt": lines("alpha", "b"), saved: "1\n" });
    assert.equal(
      repo
        .json("show", "uncommitted")
        .entries.map(({ file, tool, intent, beat, inferred }) => [file, tool, intent, beat, inferred ?? null]),
      [
        ["a.txt", "mcp__fs__edit_file", null],
        ["with space.txt", "mcp__ide__renameSymbol", "command"],
        ["dir/b.txt", "PowerShell", null],
      ].map(([file, tool, inferred]) => [file, tool, "Don't \\wait", 'A "b"', inferred]),
    );
    assert.equal(repo.reasons("a.txt").map(Boolean), [true, false, false, false]);
  }),
);

test(
  "another agent's command does not take a running one's change",
  withRepo(FILES, (repo) => {
    const [one, two] = [repo.agent(), repo.agent()];
    one.intent("First");
    two.intent("Second");
    one.call("Bash", { command: "sed -i s/one/uno/ a.txt && npm test" }, () => {
      repo.replace("a.txt", "one", "uno");
      two.bash("echo 1 > other");
    });
    assert.equal(credited(repo), ["a.txt: First", "other: Second"]);
  }),
);

test.run();
