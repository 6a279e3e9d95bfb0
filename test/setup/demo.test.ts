import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { withFolder } from "../support/sandbox.js";

const EARLIER_REASON = "A double click on Pay overwrote an order that was already paid";

test(
  "the demo prints a goal, an outline and a recalled reason, and its report has them, whatever the user has set",
  withFolder((folder) => {
    folder.sh("git config --global commit.gpgSign true; git config --global ccr.recall false; ccr off --global");
    const { stdout, stderr } = folder.must("ccr", ["demo", "my shop"]);
    assert.ok(stdout.startsWith(folder.path("my shop/.claude/reviews/")), stdout);
    const report = readFileSync(stdout.trimEnd(), "utf8");
    for (const text of ["Email one receipt for each order", "EmailNotifier", EARLIER_REASON])
      for (const shown of [stderr, report]) assert.match(shown, text);
    assert.match(stderr, /^ +\+ EmailNotifier /m);
    assert.match(stderr.split("ccr told the agent:")[1], EARLIER_REASON);
    assert.match(folder.at("my shop").ccr("stats"), /since recording began: \d+ lines added in 2 commits/);
  }),
);

test(
  "the demo leaves an existing folder alone",
  withFolder((folder) => {
    folder.write({ "shop/README.md": "Mine\n" });
    const { status, stderr } = folder.run("ccr", ["demo", "shop"]);
    assert.is(status, 2);
    assert.match(stderr, "already exists. Name a new folder");
    assert.is(folder.sh("ls -A shop; cat shop/README.md"), "README.md\nMine\n");
  }),
);

test.run();
