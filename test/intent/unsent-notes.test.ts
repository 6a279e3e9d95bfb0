import { test } from "uvu";
import * as assert from "uvu/assert";
import { addRemote, allObjects, cloneOf, gitPush } from "../support/remotes.js";
import { lines, NO_JOBS, withRepo } from "../support/sandbox.js";
import { agentCommits, assertExplained, block, moveMain, notedIn } from "../support/work.js";

const withRemote = (body) =>
  withRepo({}, (withJobs) => {
    const repo = withJobs.at(".", NO_JOBS);
    return body(repo, addRemote(repo));
  });

const checkOf = (repo, wanted) => repo.json("doctor").checks.find(({ name }) => name === wanted);

function setHook(remote, name, script) {
  remote.write({ [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  remote.sh(`chmod +x hooks/${name}`);
}

test(
  "status, doctor and one push count the unsent notes, without those that a rebase abandoned",
  withRemote((repo) => {
    repo.git("switch", "-qc", "topic");
    agentCommits(repo, "a", "b");
    assert.is(repo.json("status").unsent, 0);
    assert.match(repo.sh("git push -q origin topic"), /^ccr: 2 notes of pushed commits have not been sent[^\n]*\n$/);
    moveMain(repo);
    repo.git("rebase", "main");
    agentCommits(repo, "c");
    assert.is(repo.sh("git push -qf origin topic"), "");
    agentCommits(repo, "unpushed");
    assert.is(repo.json("status").unsent, 3);
    assert.match(repo.ccr("status"), "3 notes of pushed commits have not been sent to origin. Run ccr push origin.");
    const { status, fix } = checkOf(repo, "Unsent notes");
    assert.equal([status, fix], ["warning", "Run ccr push origin."]);

    const { sent, waiting } = repo.json("push");
    assert.equal([sent.length, waiting, checkOf(repo, "Unsent notes").status], [3, 1, "ok"]);
    const mirror = addRemote(repo, "mirror");
    repo.git("push", "mirror", "topic~:refs/heads/topic");
    assert.equal([repo.json("status").unsent, allObjects(mirror).includes("Why")], [0, false]);
  }),
);

test(
  "among hundreds of notes too, those with only private text do not count",
  withRemote((repo) => {
    const COMMITS = 520;
    const header = "commit refs/heads/many\ncommitter Test <test@example.invalid> 1700000000 +0000\ndata 0\n";
    repo.must("git", ["fast-import", "--quiet"], { input: header.repeat(COMMITS) });
    const sourceAt = (index) => (index % 2 === 0 ? "narrated" : "declared");
    const notes = repo
      .git("rev-list", "many")
      .split("\n")
      .map((commit, index) => {
        const line = JSON.stringify({
          v: 1,
          kind: "entry",
          id: `e${index}`,
          file: "a",
          intent: "Why",
          source: sourceAt(index),
        });
        return `N inline ${commit}\ndata <<END\n${line}\nEND\n`;
      });
    repo.git("push", "-q", "origin", "many");
    repo.must("git", ["fast-import", "--quiet"], {
      input: header.replace("heads/many", "notes/claude-intent") + notes.join(""),
    });
    assert.is(repo.json("status").unsent, COMMITS / 2);
  }),
);

test(
  "a push with no noted commit starts no Node, and one with only narrated reasons says that they stay",
  withRemote((repo) => {
    const agent = repo.agent();
    repo.git("commit", "--allow-empty", "-m", "By a person");
    agent.write("n.js", lines(...block("n")));
    agent.stop("Private musing about n handlers.");
    repo.commit();
    const withBrokenNode = repo.at(".", { NODE_OPTIONS: "--require ./missing.cjs" });
    assert.is(withBrokenNode.sh("git push -q origin HEAD~:main"), "");
    assert.match(withBrokenNode.sh("git push -q origin HEAD:refs/heads/other"), "missing.cjs");
    assert.match(repo.sh("git push -q origin :other; git push -q origin main"), "ccr push origin --include-local");
    assert.is(repo.json("status").unsent, 0);
  }),
);

test(
  "a fetch with the user's own refspec for notes loses none, whatever comes next",
  withRemote((repo, remote) => {
    const fetchNotes = "git -c 'remote.origin.fetch=+refs/notes/*:refs/notes/*' fetch -q --prune";
    repo.ccr("init");
    agentCommits(repo, "pruned");
    repo.sh(`${fetchNotes}; ! git rev-parse -q --verify refs/notes/claude-intent`);
    assertExplained(repo, "pruned");
    repo.sh(`${fetchNotes}; git commit -q --amend -m Amended; git push -q origin main; ${fetchNotes}; ccr push`);
    assert.equal(notedIn(remote, "main"), ["pruned"]);

    const mate = cloneOf(remote, "mate");
    agentCommits(mate, "theirs");
    mate.sh("git push -q origin HEAD:refs/heads/mate; ccr push");
    agentCommits(repo, "overwritten");
    repo.git("fetch", "origin", "+refs/notes/*:refs/notes/*");
    agentCommits(repo, "next");
    assert.equal(notedIn(repo, "HEAD~", "HEAD", mate.git("rev-parse", "HEAD")), ["overwritten", "next", "theirs"]);
    repo.sh(`${fetchNotes}; ccr push`);
    assert.not.match(allObjects(remote), /Why overwritten|Why next/);

    repo.git("notes", "--ref", "claude-intent", "remove", "HEAD");
    assert.equal(repo.json("show").entries, []);
    repo.ccr("forget", "HEAD~");
    assert.not.match(repo.sh("git log --all --patch"), "Why overwritten");

    repo.git("config", "--add", "remote.origin.fetch", "refs/notes/*:refs/notes/*");
    assert.is(repo.run("git", ["fetch"]).status, 1);
    assert.match(checkOf(repo, "Fetching notes").detail, "git fetch fails");
  }),
);

test(
  "each push URL gets the notes of its own commits, also while another refuses them",
  withRemote(async (repo, remote) => {
    const mate = cloneOf(remote, "mate");
    agentCommits(mate, "theirs");
    mate.sh("git push -q; ccr push");
    const [mirror, added] = ["mirror", "added"].map((name) => repo.at(`../${name}.git`));
    const addUrl = ({ root }) => repo.sh(`git init -q --bare ${root}; git remote set-url --add --push origin ${root}`);
    [remote, mirror].forEach(addUrl);
    repo.git("pull", "origin", "main");
    agentCommits(repo, "both");
    repo.git("push", "origin", "main");
    agentCommits(repo, "one");
    repo.git("push", remote.root, "main");
    assert.is(repo.json("status").unsent, 2);

    setHook(remote, "update", "echo try >> tries; exit 1");
    const refused = repo.run("ccr", ["push"]);
    assert.equal([refused.status, remote.read("tries")], [2, "try\ntry\n"]);
    assert.match(refused.stderr, /origin\.git\) did not take the notes[^]*other URLs were served/);
    remote.sh("rm hooks/update");
    assert.equal(
      repo.json("push").urls.map(({ sent }) => sent),
      [2, 0],
    );
    assert.equal(allObjects(mirror).match(/Why \w+/g), ["Why both"]);
    assertExplained(repo, "theirs");
    assert.is(repo.json("status").unsent, 0);

    repo.ccr("init", "--share");
    addUrl(added);
    await gitPush(repo, "origin", "main");
    assert.equal(
      [mirror, added].map((place) => allObjects(place).includes("Why one")),
      [true, false],
    );
  }),
);

test(
  "a lost race is tried again for as long as the remote's notes move, in whatever words the server has",
  withRemote((repo, remote) => {
    agentCommits(repo, "a");
    repo.git("push", "origin", "main");
    setHook(
      remote,
      "pre-receive",
      `echo try >> tries; [ "$(wc -l < tries)" -le 3 ] || exit 0
      unset GIT_QUARANTINE_PATH GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES
      git notes --ref claude-intent append -m '{"v":1,"kind":"rival"}' main
      echo 'somebody else was quicker' >&2; exit 1`,
    );
    repo.ccr("push");
    assert.equal(
      remote.note("main").map(({ kind }) => kind),
      ["rival", "rival", "rival", "entry"],
    );
  }),
);

test.run();
