import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines } from "../support/sandbox.js";
import { onBothGits } from "../support/tools.js";
import { agentAdds, agentCommits, assertExplained, block, moveMain, notedIn } from "../support/work.js";

const onGit = onBothGits(test, "any repository");

/** Commits, rebases, resets and picks, and each must keep its reason in a note. */
function exercise(repo) {
  repo.git("switch", "-qc", "topic");
  agentCommits(repo, "a", "b");
  moveMain(repo);
  repo.sh("git rebase -q main; git reset -q --soft HEAD~; git commit -qm Again");
  moveMain(repo);
  repo.sh("git switch -q main; git cherry-pick topic~ topic");
  assert.equal(notedIn(repo, "HEAD~", "HEAD"), ["a", "b"]);
  assertExplained(repo, "a", "b");
}

onGit("SHA-256", {}, exercise, { init: ["--object-format=sha256"] });
onGit("reftable", {}, exercise, { init: ["--ref-format=reftable"], onlyCurrent: true });

onGit("signed commits", {}, (repo) => {
  repo.sh(
    "ssh-keygen -q -t ed25519 -N '' -f ../key; git config gpg.format ssh; git config user.signingKey $PWD/../key",
  );
  repo.sh("git config commit.gpgSign true; git config log.showSignature true");
  exercise(repo);
});

onGit("user config that changes git's output", {}, (repo) => {
  const settings =
    "color.ui=always diff.noprefix=true diff.renames=false diff.external=false diff.relative=true diff.context=9 format.pretty=oneline log.decorate=full log.abbrevCommit=true core.abbrev=5 blame.ignoreRevsFile=missing notes.displayRef=refs/notes/* core.notesRef=refs/notes/other status.showUntrackedFiles=no grep.patternType=perl log.date=relative";
  for (const setting of settings.split(" ")) repo.git("config", ...setting.split("="));
  exercise(repo);
});

onGit("a linked work tree keeps its entries apart, and they outlive it", {}, (repo) => {
  repo.git("worktree", "add", "../linked");
  const linked = repo.at("../linked");
  agentAdds(repo, "a");
  agentCommits(linked, "b");
  assert.equal([notedIn(linked, "HEAD"), repo.pending().length], [["b"], 1]);
  agentAdds(linked, "c");
  repo.sh("cp ../linked/c.js .; git worktree remove --force ../linked");
  repo.commit();
  assert.equal(notedIn(repo, "HEAD"), ["a c"]);
});

onGit("a submodule's edits go to the submodule", {}, (repo) => {
  repo.sh(
    "git init -q ../lib; git -C ../lib commit -q --allow-empty -m Lib; git -c protocol.file.allow=always submodule -q add ../lib lib",
  );
  repo.commit();
  repo.agentWrites("Why a", { "lib/a.js": lines(...block("a")), "a.js": lines(...block("a")) });
  assert.match(repo.at("lib").commit(), "report at");
  repo.commit();
  assert.equal(
    [repo.at("lib"), repo].map((one) => one.note().map(({ file }) => file)),
    [["a.js"], ["a.js"]],
  );
  assert.equal(repo.reasons("lib/a.js"), Array(3).fill("Why a"));
  assert.match(repo.ccr("show"), "Submodule changed");
});

onGit("several repositories under one session, where the agent commits", null, (folder) => {
  folder.sh("ccr init; git init -q one; git init -q two");
  const agent = folder.agent();
  for (const name of ["one", "two"]) {
    agent.intent(`Why ${name}`);
    agent.write(`${name}/${name}.js`, lines(...block(name)));
    agent.bash(`cd ${name} && git add -A && git commit -qm Work`);
  }
  agent.stop();
  assert.equal(
    ["one", "two"].flatMap((name) => notedIn(folder.at(name), "HEAD")),
    ["one", "two"],
  );
  folder.ccr("uninstall");
  assert.not.match(folder.sh("ls one/.git/hooks"), /^post-commit$/m);
});

onGit("a start in a subfolder, through a link", { "src/keep": "" }, (repo) => {
  repo.sh("ln -s project/src ../link");
  const linked = repo.at("../link");
  const agent = linked.agent();
  agent.intent("Why a", "--file", "a.js", "--file", "b.js");
  agent.write("a.js", lines(...block("a")));
  agent.bash("echo 1 > b.js");
  repo.commit();
  assert.equal(
    repo.note().map(({ file, intent }) => [file, intent]),
    [
      ["src/a.js", "Why a"],
      ["src/b.js", "Why a"],
    ],
  );
  assertExplained(linked, "a");
});

for (const [name, flags] of [
  ["a shallow clone", "--depth 1"],
  ["a partial clone", "--filter=blob:none"],
  ["a sparse checkout", "--sparse"],
]) {
  onGit(name, { "far/away.txt": "1\n" }, (repo) => {
    agentCommits(repo, "a", "b");
    repo.git("config", "uploadpack.allowFilter", "true");
    const clone = repo.at("../clone");
    clone.sh(`git clone -q ${flags} file://${repo.root} .; ccr init`);
    agentCommits(clone, "c");
    assertExplained(clone, "b", "c");
    assert.equal([notedIn(clone, "HEAD"), clone.json("show", ".").files], [["c"], []]);
  });
}

onGit("a bare repository can be read", {}, (repo) => {
  agentCommits(repo, "a");
  repo.git("clone", "--mirror", ".", "../bare.git");
  assert.equal(
    repo
      .at("../bare.git")
      .json("show")
      .entries.map(({ intent }) => intent),
    ["Why a"],
  );
});

onGit("autocrlf", { "f.txt": lines("one", "two") }, (repo) => {
  repo.sh("git config core.autocrlf true; rm f.txt; git checkout f.txt");
  repo.agentWrites("Why", { "f.txt": "one\r\n2\r\n" });
  assert.equal(
    repo.json("show", ".").files.map(({ additions, deletions }) => [additions, deletions]),
    [[1, 1]],
  );
  repo.commit();
  assert.equal([repo.reasons("f.txt"), repo.pending()], [[null, "Why"], []]);
});

onGit("paths with spaces, quotes and other scripts", {}, (repo) => {
  const files = ["dir é/日本 語.js", 'a "b"\tc.js', "-dash [1].js"];
  repo.agentWrites("Why", Object.fromEntries(files.map((file) => [file, `${file}\n`])));
  repo.commit();
  assert.equal(
    files.flatMap((file) => repo.reasons(`./${file}`)),
    ["Why", "Why", "Why"],
  );
});

onGit("two sessions in one tree keep their reasons apart", {}, (repo) => {
  const [one, two] = [repo.agent(), repo.agent()];
  one.intent("First");
  two.intent("Second");
  one.write("f", "1\n");
  two.write("f", "1\n2\n");
  two.prompt("Something else");
  one.write("f", "1\n2\n3\n");
  two.write("f", "1\n2\n3\n4\n");
  repo.commit();
  assert.equal(repo.reasons("f"), ["First", "Second", "First", null]);
});

test.run();
