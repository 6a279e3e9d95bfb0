import { existsSync, readdirSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { NO_JOBS, withRepo } from "../support/sandbox.js";

const PACKAGE = { "package.json": '{"name":"shop","version":"1.0.0"}' };

function packed(repo) {
  const { stdout } = repo.must("npm", ["pack", "--dry-run", "--json", "--offline", "--no-update-notifier"]);
  return Object.values(JSON.parse(stdout))[0]
    .files.map(({ path }) => path)
    .sort();
}

test(
  "npm packs no file of ccr's, also where an earlier release set the project up",
  withRepo(PACKAGE, (repo) => {
    repo.at(".", NO_JOBS).agentWrites("Why", { "a.js": "1\n" });
    repo.ccr("report");
    // Release 0.2.0 wrote no such file in a repository.
    repo.sh("rm .claude/.gitignore; ccr status");
    assert.equal(packed(repo), ["a.js", "package.json"]);
    assert.is(repo.git("status", "--porcelain"), "?? a.js");
  }),
);

test(
  "the project's own .claude/.gitignore stays as it is, and still counts",
  withRepo({ ...PACKAGE, ".claude/.gitignore": "notes.txt", ".claude/team.md": "Ours\n" }, (repo) => {
    repo.write({ ".claude/notes.txt": "Mine\n" });
    repo.at(".", NO_JOBS).agentWrites("Why", { "a.js": "1\n" });
    assert.is(repo.pending().length, 1);
    assert.equal(packed(repo), [".claude/team.md", "a.js", "package.json"]);
    assert.is(repo.git("status", "--porcelain"), "?? a.js");
    repo.ccr("uninstall");
    assert.not.ok(existsSync(repo.path(".claude/.npmignore")));
    assert.not.match(repo.read(".git/info/exclude"), "ccr");
  }),
);

test(
  "nor does it pack the manifest where the project has its own .claude/.npmignore",
  withRepo({ ...PACKAGE, ".claude/.gitignore": "notes.txt", ".claude/.npmignore": "settings*.json" }, (repo) => {
    repo.at(".", NO_JOBS).agentWrites("Why", { "a.js": "1\n" });
    // Another tool may replace the manifest, and what it adds is taken in.
    const entries = [...repo.pending(), { file: "b.js", intent: "Theirs" }];
    repo.sh("rm .claude/.session-manifest.json");
    repo.write({ "b.js": "2\n", ".claude/.session-manifest.json": JSON.stringify({ entries }) });
    assert.equal(
      repo.pending().map(({ intent }) => intent),
      ["Why", "Theirs"],
    );
    assert.equal(packed(repo), ["a.js", "b.js", "package.json"]);
    assert.is(repo.git("status", "--porcelain"), "?? a.js\n?? b.js");
    repo.ccr("uninstall");
    assert.equal(readdirSync(repo.path(".claude")).sort(), [".gitignore", ".npmignore"]);
  }),
);

test.run();
