// Whatever is wrong with ccr, edits and commits succeed, and one line says why.
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { filesBelow, withRepo } from "../support/sandbox.js";

const MANIFEST = ".claude/.session-manifest.json";
const faultLines = (printed) => printed.split("\n").filter((line) => line && !line.includes("report at"));

/** One turn with an edit. Returns what the hooks showed the user. */
function work(repo) {
  const agent = repo.agent();
  agent.bash("ccr intent Why");
  agent.write("a", "1\n");
  agent.stop();
  return [...new Set(agent.replies.flatMap((reply) => JSON.parse(reply).systemMessage ?? []))];
}

/** Rewrites a path wherever `ccr init` recorded it. */
function pretendMoved(repo, from, to) {
  for (const file of [".claude/settings.local.json", ...filesBelow(repo.path(".git/hooks"))])
    repo.write({ [file]: repo.read(file).replaceAll(from, to) });
}

test(
  "a corrupt manifest is kept",
  withRepo({}, (repo) => {
    const corrupt = '{"entries": [{"intent": "half';
    repo.write({ [MANIFEST]: corrupt });
    assert.match(work(repo).join(), /^ccr: \S+manifest.json is not valid JSON[^\n]*$/);
    const [line, ...more] = faultLines(repo.commit());
    assert.equal(more, []);
    assert.is(readFileSync(/not valid JSON.*kept as (.+)\.$/.exec(line)[1], "utf8"), corrupt);
    assert.equal([repo.reasons("a"), repo.git("status", "--porcelain")], [["Why"], ""]);
    assert.match(repo.ccr("doctor"), "not valid JSON");
  }),
);

test(
  "a read-only .claude",
  withRepo({}, async (repo) => {
    repo.sh("chmod 555 .claude");
    // Permissions do not bind root, unless it gives up the capability that overrides them.
    const asUser = process.getuid() === 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override " : "";
    const agent = repo.agent();
    agent.intent("Why");
    agent.write("a", "1\n");
    const printed = repo.sh(`git add a; ${asUser}git commit -qm Change`);
    assert.match(
      faultLines(printed).join("\n"),
      /^ccr: Cannot write to \S+\.claude\/reviews: permission denied[^\n]*$/,
    );
    assert.match(await repo.report(printed), "Why");
    assert.equal(repo.reasons("a"), ["Why"]);
    repo.sh("chmod 755 .claude");
  }),
);

test(
  "Node is removed, and the note is written once it is back",
  withRepo({}, (repo) => {
    repo.sh(
      'mkdir ../bin; for tool in sh git cat mv rm mkdir awk head tr sleep; do ln -s "$(command -v $tool)" ../bin; done',
    );
    pretendMoved(repo, process.execPath, "/removed/node");
    const without = repo.at(".", { PATH: repo.path("../bin") });
    assert.match(work(without).join("\n"), /^ccr: Node was not found[^\n]*$/);
    assert.match(without.commit(), /^ccr: Node was not found[^\n]*\n$/);
    assert.equal(repo.reasons("a"), ["Why"]);
  }),
);

test(
  "Node has moved, but another is on PATH",
  withRepo({}, (repo) => {
    pretendMoved(repo, process.execPath, "/removed/node");
    work(repo);
    assert.equal(faultLines(repo.commit()), []);
    assert.is(repo.note().length, 1);
  }),
);

test(
  "ccr is removed, and doctor --fix mends it once it is back",
  withRepo({}, (repo) => {
    pretendMoved(repo, "/hooks/claude.sh", "/removed/claude.sh");
    pretendMoved(repo, "/hooks/git.sh", "/removed/git.sh");
    assert.match(work(repo).join("\n"), /^ccr: it is no longer where[^\n]*$/);
    assert.match(repo.commit(), /^ccr: it is no longer where[^\n]*\n$/);
    assert.is(repo.run("ccr", ["doctor"]).status, 1);
    repo.ccr("doctor", "--fix");
    assert.is(repo.json("doctor").ok, true);
  }),
);

test(
  "a state folder that cannot be written",
  withRepo({}, (repo) => {
    repo.sh("rm -r .git/ccr; touch .git/ccr");
    assert.match(work(repo).join("\n"), /^ccr: its state folder[^\n]*$/);
    repo.commit();
    assert.match(repo.run("ccr", ["doctor"]).stdout, /problem Folders/);
  }),
);

test(
  "damaged state is set aside, and the manifest brings the reasons back",
  withRepo({}, (repo) => {
    work(repo);
    repo.write({
      ".git/ccr/entries.json": "{",
      ".git/ccr/sessions.json": "[]",
      ".git/ccr/spool/1.json": "not an event",
    });
    assert.match(faultLines(repo.commit()).join("\n"), /^ccr: \S+entries.json was damaged[^\n]*$/);
    assert.equal(repo.reasons("a"), ["Why"]);
  }),
);

test.run();
