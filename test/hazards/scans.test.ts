// The races of hooks/scan.sh and hooks/approval.sh. A git on PATH holds each `git status` back for as long as a test says.
import { chmodSync, existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { findOnPath } from "../../lib/support/find-program.js";
import { runClaude, toolsFor } from "../support/claude.js";
import { lines, NO_JOBS, until, withFolder, withRepo } from "../support/sandbox.js";

const BASE = lines("one", "two");
const MINE = BASE + lines("the user's own line");
const FILES = Object.fromEntries(["a", "b", "c", "d", "dir/e"].map((file) => [file, BASE]));

const SLOW_GIT = `#!/bin/sh
case " $* " in *" status "*)
  [ ! -e "$TMPDIR/slow" ] || sleep 0.3
  tries=0
  while [ -e "$TMPDIR/hold" ]; do
    [ $((tries += 1)) -lt 400 ] || { true >"$TMPDIR/waited-for" && break; }
    sleep 0.05
  done
esac
exec "$TMPDIR/git/git" "$@"
`;

/** Its index is over 2 MiB, with files that are not checked out. `shell` runs the hooks. */
const withLargeRepo = (body, shell = "/bin/sh") =>
  withFolder((folder) => {
    folder.write({ ...FILES, "../path/git": SLOW_GIT });
    chmodSync(folder.path("../path/git"), 0o755);
    symlinkSync(shell, folder.path("../path/sh"));
    folder.sh("git init -q; git add .; git config ccr.recall false");
    const paths = Array.from({ length: 8000 }, (_, index) => `far/${"x".repeat(200)}${index}\n`);
    const blob = folder.git("rev-parse", ":a");
    const input = paths.map((path) => `100644 ${blob}\t${path}`).join("");
    folder.must("git", ["update-index", "--index-info"], { input });
    folder.must("git", ["update-index", "--skip-worktree", "--stdin"], { input: paths.join("") });
    folder.sh("git commit -qm Start; ccr init");
    return body(folder.at(".", { ...NO_JOBS, PATH: `${folder.path("../path")}:${folder.env.PATH}` }));
  });

const spooled = (repo, ending) => readdirSync(repo.path(".git/ccr/spool")).filter((name) => name.endsWith(ending));
const hold = (repo) => repo.write({ "../hold": "" });
const release = (repo) => rmSync(repo.path("../hold"));
const scansEnded = (repo) =>
  repo.sh('for scan in .git/ccr/spool/*.scan; do while [ -s "$scan" ]; do sleep 0.02; done; done');
const credited = (repo) =>
  repo
    .pending()
    .map(({ file }) => file)
    .sort();

/** An agent that has declared a reason and run a command since, so that its next one waits for no scan. */
function agentAtWork(repo) {
  const agent = repo.agent();
  agent.intent("Why");
  agent.bash("sh -c true");
  scansEnded(repo);
  return agent;
}

/** The call counts as short, however long the test holds it up. */
const runs = (agent, command, work) => agent.call("Bash", { command }, work, { duration_ms: 1400 });

for (const shell of ["dash", "bash", "busybox"].filter((name) => findOnPath(name)))
  test(
    `under ${shell}, a command that overtakes its scan gets the files that it names, and no line of the user's`,
    withLargeRepo((repo) => {
      const agent = agentAtWork(repo);
      repo.write({ a: MINE, b: MINE, "../gen.sh": "sed -i s/one/uno/ b c\n" });
      hold(repo);
      agent.bash("sed -i s/one/uno/ a; sh ../gen.sh");
      // A third scan would be one too many.
      agent.bash("echo 3 >> d; echo 3 >> dir/e");
      assert.is(spooled(repo, ".scan").filter((name) => repo.read(`.git/ccr/spool/${name}`)).length, 2);
      assert.not.ok(existsSync(repo.path("../waited-for")));
      release(repo);
      assert.equal(credited(repo), ["a", "d", "dir/e"]);
      assert.equal(repo.reasons("a"), ["Why", null, null]);
    }, findOnPath(shell)),
  );

test(
  "the first command after a declaration waits for its scan, and so does one that moves a folder",
  withLargeRepo((repo) => {
    const agent = repo.agent();
    repo.write({ a: MINE, "../slow": "", "../gen.sh": "sed -i s/one/uno/ a; echo 1 > new\n" });
    agent.intent("Why");
    agent.bash("ls");
    agent.bash("sh ../gen.sh");
    agent.bash("mv dir lib");
    assert.equal(credited(repo), ["a", "lib/e", "new"]);
    assert.equal(repo.reasons("a"), ["Why", null, null]);
  }),
);

test(
  "a command that its scan outruns gets all its changes, but none that is made before the closing scan",
  withLargeRepo((repo) => {
    const agent = agentAtWork(repo);
    repo.write({ a: MINE, mine: MINE });
    runs(agent, "./generate", () => {
      scansEnded(repo);
      repo.sh("sed -i s/one/uno/ a b c");
      hold(repo);
    });
    repo.sh("sleep 0.02; echo mine >> c; echo mine >> d; mv mine dir/moved; rm dir/e");
    release(repo);
    assert.equal(credited(repo), ["a", "b"]);
    assert.equal(repo.reasons("a"), ["Why", null, null]);
  }),
);

test(
  "a command keeps its lines in a file that is edited after the closing scan",
  withLargeRepo((repo) => {
    const agent = agentAtWork(repo);
    runs(agent, "./generate", () => {
      scansEnded(repo);
      repo.sh("sed -i s/one/uno/ a; sleep 0.02");
    });
    scansEnded(repo);
    agent.intent("Later");
    agent.edit("a", "two", "dos");
    assert.equal(repo.reasons("a"), ["Why", "Later"]);
  }),
);

test(
  "a script that stashes the user's lines during the scan does not get them when it brings them back",
  withLargeRepo((repo) => {
    const agent = agentAtWork(repo);
    repo.write({ a: MINE });
    hold(repo);
    runs(agent, "./lint-staged", () => {
      repo.git("stash");
      release(repo);
      scansEnded(repo);
      repo.git("stash", "pop");
    });
    assert.equal(credited(repo), []);
  }),
);

test(
  "a commit after a command, or by one, does not scan the work tree",
  withRepo(FILES, (usual) => {
    const repo = usual.at(".", NO_JOBS);
    const agent = repo.agent();
    repo.write({ "../gen.sh": 'sed -i s/one/uno/ "$FILE"\n' });
    agent.intent("Why");
    agent.bash("FILE=a sh ../gen.sh");
    const commit = 'GIT_TRACE="$TMPDIR/trace" git commit -qam Change';
    agent.bash(commit);
    agent.intent("Why");
    agent.bash(`FILE=b sh ../gen.sh && ${commit}`);
    assert.equal(
      ["HEAD~", "HEAD"].map((name) => repo.note(name).map(({ file }) => file)),
      [["a"], ["b"]],
    );
    assert.not.match(repo.read("../trace"), /git (diff-index|ls-files|status)/);
  }),
);

test(
  "a file that is saved while a command waits for approval is not the command's",
  withRepo(FILES, async (usual) => {
    const repo = usual.at(".", NO_JOBS);
    const agent = repo.agent();
    const command = "sed -i s/one/uno/ a c; sh ../gen.sh; mv dir lib";
    const call = { tool_name: "Bash", tool_input: { command } };
    repo.write({ "../gen.sh": "sed -i s/one/uno/ b\n" });
    agent.intent("Why");
    agent.send("PreToolUse", { ...call, tool_use_id: "call" });
    agent.send("PermissionRequest", call);
    await sleep(20);
    repo.write({ a: MINE, b: MINE, "dir/e": MINE });
    const hasSeenAll = (name) => repo.read(`.git/ccr/spool/${name}`).includes("dir/e");
    await until(() => spooled(repo, ".changed").some(hasSeenAll), "the saves to be seen");
    await sleep(1200);
    repo.sh(command);
    agent.send("PostToolUse", { ...call, tool_use_id: "call", duration_ms: 600 });
    assert.equal(credited(repo), ["c"]);
    assert.is(repo.read(`.git/ccr/turns/${agent.session}.waiting-main`), "", "the watch has ended");
  }),
);

test(
  "the real client asks for approval, and leaves the wait out of the call's duration",
  withRepo(FILES, async (usual) => {
    const repo = usual.at(".", NO_JOBS);
    const { intent, bash } = toolsFor(repo);
    const allow = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };
    // This hook plays the person, who saves a file and then approves.
    const command = `cat >/dev/null
      until grep -qs . .git/ccr/turns/*.waiting-main; do sleep 0.1; done
      sleep 0.1; echo mine >> a
      until grep -qs . .git/ccr/spool/*.changed; do sleep 0.1; done
      sleep 1; echo '${JSON.stringify(allow)}'`;
    const hooks = { PermissionRequest: [{ hooks: [{ type: "command", command, timeout: 30 }] }] };
    repo.write({ ".claude/settings.json": JSON.stringify({ hooks }), "../gen.sh": 'sed -i s/one/uno/ "$@"\n' });
    await runClaude(repo, { turns: [[intent("Why")], [bash("sh ../gen.sh a b")]] });
    assert.is(repo.read("a"), lines("uno", "two", "mine"));
    assert.equal(credited(repo), ["b"]);
  }),
);

test.run();
