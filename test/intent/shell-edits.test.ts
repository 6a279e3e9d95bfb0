import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines, withRepo } from "../support/sandbox.js";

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

test.run();
