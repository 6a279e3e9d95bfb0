import { existsSync } from "node:fs";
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

test.run();
