import { cpSync, existsSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readOutcome } from "../support/outcome.js";
import { installPackage } from "../support/packed.js";
import { chaptersIn } from "../support/report.js";
import { checkout, withFolder } from "../support/sandbox.js";

function assertDemoRuns(folder, command) {
  const report = folder.must("sh", ["-c", command]).stdout.replace(/\n$/, "");
  assert.ok(isAbsolute(report));
  assert.equal(
    chaptersIn(readFileSync(report, "utf8")).map(({ title }) => title),
    ["Receipts behind an interface", "Retries send nothing twice"],
  );
  assert.is(folder.at(join(report, "../../..")).git("status", "--porcelain"), "");
}

test(
  "installed from a git URL, it builds itself and runs the demo",
  withFolder((folder) => {
    const { files } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
    for (const name of [...files, "package.json", "package-lock.json", ".gitignore"].filter((file) =>
      existsSync(join(checkout, file)),
    )) {
      cpSync(join(checkout, name), folder.path(name), { recursive: true });
    }
    folder.git("init");
    folder.commit();
    const { bin } = installPackage(`git+file://${folder.root}`);
    assertDemoRuns(folder.at("../elsewhere"), `${bin}/ccr demo`);
  }),
);

test(
  "installed where it cannot write, it builds into the user's cache",
  withFolder((folder) => {
    const { bin, root } = installPackage();
    folder.write({ [join(root, "dist")]: "" });
    assertDemoRuns(folder, `${bin}/ccr demo`);
    assert.ok(existsSync(join(folder.env.HOME, ".cache/ccr")));
  }),
);

test("a test file that runs nothing fails, and so does a skip where none is allowed", () => {
  assert.is(readOutcome("", true, false).failed, 1);
  assert.equal(
    [false, true].map((strict) => readOutcome("SKIP page (needs a browser)\n", true, strict).failed),
    [0, 1],
  );
});

test.run();
