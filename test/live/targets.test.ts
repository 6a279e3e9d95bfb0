// What a review is about, and what its next version shows after commits.
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  commentOn,
  denialOf,
  inWindow,
  mustPost,
  numbered,
  runHook,
  startHook,
  stateOf,
  versionOf,
} from "../support/live.js";
import { NO_JOBS, withRepo } from "../support/sandbox.js";
import { runAsync } from "../support/claude.js";
import { hasDescription } from "../support/github-description.js";
import { startGitHub } from "../support/github.js";
import { skipSuite } from "../support/outcome.js";

const onTopic = (body) =>
  withRepo({ "base.js": "let base;\n" }, (repo) => {
    repo.git("checkout", "-b", "topic");
    return body(inWindow(repo));
  });

function commit(repo, files) {
  repo.write(files);
  repo.at(".", NO_JOBS).commit(Object.keys(files).join());
}

/** Starts a version. Returns its number and each section's files, as "2: a.js,b.js | c.js". */
function start(repo, ...args) {
  const started = repo.json("live", "start", ...args);
  const sections = versionOf(repo, started).sections.map(({ change }) => change.files.map(({ path }) => path).join());
  return { ...started, shows: `${started.version}: ${sections.join(" | ")}` };
}

test(
  "a clean tree shows its branch, and later versions keep to it through fixes and a rebase",
  onTopic((repo) => {
    commit(repo, { "a.js": "let a;\n" });
    assert.is(start(repo).shows, "1: a.js");
    repo.write({ "b.js": "let b;\n" });
    assert.is(start(repo).shows, "2: a.js,b.js");
    repo.commit();
    repo.git("checkout", "main");
    commit(repo, { "upstream.js": "let upstream;\n" });
    repo.git("rebase", "main", "topic");
    assert.is(start(repo).shows, "2: a.js,b.js");
    repo.git("checkout", "main");
    repo.write({ "other.js": "let other;\n" });
    assert.is(start(repo).shows, "3: other.js", "another branch is another subject");
  }),
);

test(
  "on the default branch, a colleague's commit that a pull brings stays out, also if it touches a reviewed file",
  withRepo({ "a.js": numbered(20) }, (repo) => {
    const colleague = repo.at("../colleague", { GIT_AUTHOR_NAME: "Someone Else" });
    colleague.git("clone", "--quiet", repo.root, ".");
    repo.git("remote", "add", "origin", colleague.root);
    const changedLines = () =>
      versionOf(repo, start(repo)).sections[0].change.files.map(({ path, additions }) => `${path} +${additions}`);
    commit(repo, { "a.js": numbered(20).replace("= 1;", "= 100;") });
    start(repo, "HEAD");
    for (const [how, line] of [
      ["--rebase", 10],
      ["--no-rebase", 20],
    ]) {
      colleague.write({
        "a.js": colleague.read("a.js").replace(`= ${line};`, "= 0;"),
        [`${line}.js`]: "let theirs;\n",
      });
      colleague.commit(`Change line ${line}`);
      repo.git("pull", "--quiet", "--no-edit", how, "origin", "main");
      assert.equal(changedLines(), ["a.js +1"], how);
    }
  }),
);

test(
  "committed fixes are shown with the work that they fix, and accepted work is left behind",
  onTopic(async (repo) => {
    repo.git("checkout", "main");
    repo.write({ "a.js": "let a;\n" });
    const { url } = start(repo);
    await mustPost(url, "submit", { version: 1 });
    repo.write({ "unrelated.js": "let unrelated;\n" });
    repo.sh("git add unrelated.js && git commit --quiet --message Unrelated");
    commit(repo, { "a.js": "let fixed;\n" });
    assert.is(start(repo).shows, "2: a.js");
    await mustPost(url, "submit", { version: 2 });
    repo.write({ "next.js": "let next;\n" });
    assert.is(start(repo).shows, "3: next.js");
  }),
);

test(
  "the next version opens by itself when a turn ends in which the agent committed its fixes",
  onTopic(async (repo) => {
    repo.write({ "a.js": "let a;\n" });
    const first = start(repo);
    await commentOn(first, "a.js", 1, "Name it");
    await mustPost(first.url, "submit", { version: 1 });
    repo.ccr("live", "feedback");
    repo.write({ "a.js": "let named;\n" });
    assert.is(runHook(repo, "Stop", "listen").status, 0, "nothing is committed, so nothing opens or waits");
    repo.commit();
    assert.is(denialOf(repo), null, "the agent may have more to fix");

    const ended = startHook(repo, "Stop", "listen");
    await stateOf(first.url, ({ latest, listening }) => latest === 2 && listening);
    assert.ok(denialOf(repo));
    repo.ccr("live", "close");
    assert.is((await ended).status, 0);
  }),
);

test(
  "a named target leaves other uncommitted work out, and gains its fixes",
  onTopic(async (repo) => {
    commit(repo, { "a.js": "let a;\n" });
    commit(repo, { "b.js": "let b;\n" });
    repo.write({ "scratch.js": "let scratch;\n" });
    assert.is(start(repo, "HEAD").shows, "1: b.js");
    assert.is(start(repo).shows, "1: b.js");
    repo.write({ "fix.js": "let fix;\n" });
    assert.is(start(repo).shows, "2: b.js,fix.js");
    assert.is(start(repo, "HEAD").shows, "2: b.js,fix.js");
    assert.is(start(repo, "main..topic").shows, "3: a.js,b.js");

    const older = start(repo, "HEAD~1", "--new");
    assert.is(older.shows, "1: a.js");
    await commentOn(older, "a.js", 1, "Name it");
    await mustPost(older.url, "submit", { version: 1 });
    assert.match(repo.ccr("live", "feedback"), 'version 1 of "a.js"');
    repo.write({ "a.js": "let named;\n" });
    assert.is(start(repo, "HEAD~1").shows, "2: a.js | a.js");

    repo.git("add", "fix.js");
    assert.is(start(repo, "staged").shows, "3: fix.js");
    assert.is(start(repo, "unstaged").shows, "4: a.js,scratch.js");
    assert.match(repo.run("ccr", ["live", "start", "nonsense", "--new"]).stderr, "is not a commit");
    assert.is(repo.json("live", "list").reviews[0].status, "open", "a bad target closes nothing");
  }),
);

test(
  "a branch that is not checked out is looked up again, and its threads name it",
  onTopic(async (repo) => {
    commit(repo, { "a.js": "let a;\n" });
    repo.git("checkout", "main");
    await commentOn(start(repo, "topic"), "a.js", 1, "Name it");
    assert.match(repo.ccr("live", "wait"), "on a.js:1, branch topic");
    repo.git("checkout", "topic");
    commit(repo, { "a.js": "// Moves it down.\nlet a;\n" });
    const next = start(repo);
    assert.is(next.shows, "2: a.js");
    await mustPost(next.url, "submit", { version: 2 });
    assert.match(repo.ccr("live", "feedback"), /on a\.js:2\n {2}\| let a;\n {2}user: Name it/);
  }),
);

test(
  "threads that were not submitted follow a rename, and say when their lines are gone",
  onTopic(async (repo) => {
    const code = (...names) => names.map((name) => `export const ${name} = 1;\n`).join("");
    repo.write({ "a.js": code("one", "two", "three", "four", "five"), "b.js": code("gone") });
    const first = start(repo);
    for (const [file, line] of [["a.js", 2], ["a.js", 4], ["b.js", 1]]) await commentOn(first, file, line, "Must be fixed"); // prettier-ignore
    repo.sh("rm a.js b.js");
    repo.write({ "c.js": code("zero", "one", "two", "three", "changed", "five") });
    await mustPost(start(repo).url, "submit", { version: 2 });
    const { threads } = repo.json("live", "feedback");
    assert.equal(
      threads.map(({ version, file, lines, outdated, quote }) => [version, file, lines?.from, outdated, quote[0]]),
      [
        [2, "c.js", 3, undefined, "export const two = 1;"],
        [2, "c.js", 5, true, "export const four = 1;"],
        [2, "b.js", undefined, true, "export const gone = 1;"],
      ],
    );
  }),
);

test(
  "a session is its commits and its uncommitted work",
  onTopic((repo) => {
    commit(repo, { "before.js": "let before;\n" });
    const agent = repo.agent();
    agent.intent("Callers need a default");
    agent.write("a.js", "let a;\n");
    agent.stop();
    repo.at(".", NO_JOBS).commit();
    repo.write({ "b.js": "let b;\n" });
    assert.is(start(repo.at(".", { CLAUDE_CODE_SESSION_ID: agent.session }), "session").shows, "1: a.js,b.js");
  }),
);

if (!hasDescription) skipSuite("a live review of a pull request", "GitHub's API description");
else {
  test(
    "a pull request is fetched, and fetched again for its next version",
    onTopic(async (repo) => {
      commit(repo, { "a.js": "let a;\n" });
      const github = await startGitHub(repo);
      // The stand-in runs in this process, so a command that calls it must not block.
      const filesOf = async (...args) => {
        const { stdout } = await runAsync(repo, "ccr", ["live", "start", "--json", ...args]);
        const [{ change }] = versionOf(repo, JSON.parse(stdout)).sections;
        return `${change.target.kind} ${change.files.map(({ path }) => path)}`;
      };
      try {
        github.open("topic");
        commit(repo, { "b.js": "let b;\n" });
        repo.git("checkout", "main");
        assert.is(await filesOf("#1"), "pull a.js");
        github.push("topic");
        assert.is(await filesOf(), "pull a.js,b.js");
      } finally {
        await github.close();
      }
    }),
  );
}

test.run();
