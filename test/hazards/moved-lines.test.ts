import { test } from "uvu";
import * as assert from "uvu/assert";
import { fingerprintOf } from "../../lib/intent/match/fingerprint.js";
import { lines, NO_JOBS, withRepo } from "../support/sandbox.js";
import { agentAdds, agentCommits, assertExplained, block, moveMain, notedIn } from "../support/work.js";

const hazard = (name, files, body) =>
  test(
    name,
    withRepo(files, (repo) => body(repo.at(".", NO_JOBS))),
  );
const why = (name, count = 3) => Array(count).fill(`Why ${name}`);
const HEADER = Array.from(
  { length: 10 },
  (_, index) => `# Part ${index} of the terms under which this file is given out.`,
);

hazard(
  "before a commit: a block goes to another file, and a renamed file is edited further",
  { "base.js": "base();\n", "old.py": lines(...HEADER) },
  (repo) => {
    repo.agentWrites("Why split", { "base.js": lines("base();", ...block("stays"), ...block("goes")) });
    agentAdds(repo, "draft");
    repo.agentWrites("Why scratch", { "scratch.py": lines(...HEADER, "probe()") });
    repo.write({
      "base.js": lines("base();", ...block("stays")),
      "new.js": lines(...block("goes")),
      "mine.py": lines(...HEADER, "rate = 2"),
    });
    repo.sh("mv draft.js final.js; rm scratch.py");
    repo.agentWrites("Why more", { "final.js": lines(...block("draft"), ...block("more")) });
    assert.equal(repo.reasons("new.js"), why("split"));
    repo.sh("git add base.js; git commit -qm Part");
    repo.commit();
    assert.equal(notedIn(repo, "HEAD~", "HEAD"), ["split", "draft more split"]);
    assert.equal(
      ["new.js", "final.js", "mine.py"].map((file) => repo.reasons(file)),
      [why("split"), [...why("draft"), ...why("more")], Array(11).fill(null)],
    );
    assert.equal(
      repo.pending().map(({ file }) => file),
      ["scratch.py"],
    );
  },
);

hazard("a file is copied out of a subagent's work tree, and half of one is stashed", {}, (repo) => {
  repo.git("worktree", "add", "-q", "../subagent");
  agentAdds(repo.at("../subagent"), "copied");
  repo.agentWrites("Why halves", { "a.js": lines(...block("first"), ...block("second")) });
  repo.sh("cp ../subagent/copied.js .; cp a.js ../whole; head -3 ../whole > a.js; git add .; cp ../whole a.js");
  repo.sh("git stash -q --keep-index; git commit -qm One; git checkout -q stash -- a.js; git commit -qam Two");
  assert.equal(
    [notedIn(repo, "HEAD~", "HEAD"), repo.reasons("a.js"), repo.pending()],
    [["copied halves", "halves"], why("halves", 6), []],
  );
});

hazard(
  "after a commit: a revert is reverted, and files are restored beside new edits",
  { "limit.js": "limit = 10;\n" },
  (repo) => {
    repo.agentWrites("Why limit", { "limit.js": "limit = 20;\n" });
    repo.sh("git commit -qam Raise; git revert --no-edit HEAD; git revert --no-edit HEAD");
    agentCommits(repo, "past");
    repo.sh("git rm -q past.js; git commit -qm Remove; git switch -qc topic");
    repo.agentWrites("Why taken", { "taken.js": lines(...block("taken")), "left.js": lines(...block("left")) });
    repo.commit();
    repo.sh("git switch -q main; git restore --source topic taken.js; git restore --source HEAD~ past.js");
    assertExplained(repo, "past");
    agentCommits(repo, "fresh");
    assertExplained(repo, "past", "taken");
    assert.equal(repo.reasons("limit.js"), ["Why limit"]);
    assert.equal(
      repo.json("show", "HEAD").entries.map(({ intent, via }) => [intent, Boolean(via)]),
      [
        ["Why past", true],
        ["Why taken", true],
        ["Why fresh", false],
      ],
    );
  },
);

hazard(
  "a restored file keeps the reason of its import and of its short lines too",
  { "a.js": lines("start();", "n = 1;", "end();") },
  (repo) => {
    repo.agentWrites("Why all", {
      "a.js": lines('import "./handle.js";', "start();", "n = 2;", "end();", ...block("all")),
    });
    repo.sh(
      "git commit -qam Add; git checkout -q HEAD~ a.js; git commit -qm Undo; git checkout -q HEAD~ a.js; git commit -qm Back",
    );
    assert.equal(repo.reasons("a.js"), ["Why all", null, "Why all", null, ...why("all")]);
  },
);

hazard("a person's commit gets no reason from an edit that later wrote its lines again", {}, (repo) => {
  repo.write({ "mine.js": lines(...block("mine")) });
  repo.sh("git add .; git commit -qm Mine; git rm -q mine.js; git commit -qm Gone");
  agentCommits(repo, "mine");
  assert.equal(repo.json("show", "HEAD~2").entries, []);
});

hazard("a line keeps its own reason: a short one, and one whose indentation is an edit", {}, (repo) => {
  const top = ["def pay(orders):", "    for order in orders:", "        receipt = gateway.charge(order.card)"];
  const [audit, count] = ["        audit.write(order.id, receipt.id)", '        metrics.increment("payments")'];
  for (const [reason, ...more] of [["Pay"], ["Audit", audit], ["Count", audit, count]]) {
    repo.write({ "pay.py": lines(...top, ...more, "        return receipt") });
    repo.ccr("intent", reason, "--file", "pay.py");
  }
  repo.commit();
  assert.equal(repo.reasons("pay.py"), ["Pay", "Pay", "Pay", "Audit", "Count", "Pay"]);
  repo.agentWrites("Pay all", { "pay.py": lines(...top, audit, count, "    return receipt") });
  repo.commit();
  repo.replace("pay.py", count, count.slice(4));
  repo.commit();
  assert.equal(repo.reasons("pay.py"), ["Pay", "Pay", "Pay", "Audit", null, "Pay all"]);
});

hazard("notes.rewriteRef copies no reason for lines that a commit lacks", { "shared.js": "limit = 1;\n" }, (repo) => {
  repo.sh("git config notes.rewriteRef 'refs/notes/*'; git config notes.rewriteMode overwrite; git switch -qc topic");
  agentAdds(repo, "dropped");
  agentCommits(repo, "kept");
  repo.git("rm", "-q", "dropped.js");
  agentAdds(repo, "added");
  repo.commit("Amended", "--amend");
  assert.equal(notedIn(repo, "HEAD"), ["added kept"]);
  repo.agentWrites("Why skipped", { "shared.js": "limit = 2;\n" });
  repo.commit();
  moveMain(repo, "echo 'limit = 3;' > shared.js");
  repo.sh("git rebase -q main || git rebase --skip");
  assert.equal(notedIn(repo, "HEAD~", "HEAD"), ["", "added kept"]);
});

hazard(
  "reasons for a rename's old path, a change of mode and a secret, and none for a binary file",
  { "old.js": lines(...block("old")), "run.sh": "true\n", "logo.png": "\0PNG" },
  (repo) => {
    const secret = 'const password = "hunter2Zx81q";';
    repo.write({ "login.js": lines(secret) });
    repo.sh("git mv old.js new.js; chmod +x run.sh; ccr intent Tidy --file old.js --file run.sh --file login.js");
    repo.commit();
    assert.equal(
      repo
        .json("show")
        .entries.map(({ file }) => file)
        .sort(),
      ["login.js", "new.js", "run.sh"],
    );
    assert.equal(
      [repo.reasons("login.js"), JSON.stringify(repo.note()).includes(fingerprintOf(secret))],
      [["Tidy"], false],
    );
    assert.equal(repo.json("why", "logo.png:1").entries, []);
  },
);

test.run();
