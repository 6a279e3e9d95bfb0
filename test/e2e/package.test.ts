import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readOutcome } from "../support/outcome.js";
import { copyAsRepository, installPackage, npmEnv } from "../support/packed.js";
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
    copyAsRepository(folder);
    const { bin } = installPackage(`git+file://${folder.root}`);
    assertDemoRuns(folder.at("../elsewhere"), `${bin}/ccr demo`);

    // That URL names a folder, which a team cannot use.
    const project = folder.at("../team", npmEnv());
    project.sh("git init -q; mkdir -p .github/workflows");
    assert.match(project.sh(`${bin}/ccr init --team`), "Add it with: ccr init --team --source");
    assert.is(
      project.git("ls-files", "--others", "--exclude-standard"),
      ".claude/ccr-team.json\n.github/workflows/ccr.yml",
    );
    assert.not.match(project.read(".github/workflows/ccr.yml"), folder.root);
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

test(
  "the tarball installs the tested dependencies, takes at most 70 MB after its first run, and is built once",
  withFolder((folder) => {
    const { bin, root } = installPackage();
    const versionAt = (path) => JSON.parse(readFileSync(join(root, path, "package.json"), "utf8")).version;
    const { packages } = JSON.parse(readFileSync(join(checkout, "package-lock.json"), "utf8"));
    const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const pinned = { ...dependencies, ...optionalDependencies };
    for (const [path, { version, dev, optional, devOptional }] of Object.entries(packages)) {
      if (path === "" || dev || optional || devOptional) continue;
      assert.is(versionAt(path), version, path);
      // A second version of a package cannot be pinned from the top.
      const [, name, nested] = path.split("node_modules/");
      if (!nested) assert.is(pinned[name], version, `package.json must pin ${name}`);
    }
    assert.not.ok(existsSync(join(root, "docs/images")));

    folder.must(`${bin}/ccr`, ["init"]);
    const megabytes = parseInt(folder.must("du", ["-sm", root]).stdout);
    assert.ok(megabytes <= 70, `${megabytes} MB`);

    const builds = readdirSync(join(root, "dist"));
    folder.must("chmod", ["-R", "g+w", root]);
    assertDemoRuns(folder, `${bin}/ccr demo`);
    assert.equal(readdirSync(join(root, "dist")), builds);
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
