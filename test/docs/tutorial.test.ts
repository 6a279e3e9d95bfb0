import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { copyAsRepository, npmEnv } from "../support/packed.js";
import { checkout, withFolder } from "../support/sandbox.js";
import { asShown, assertShowsRealOutput } from "./console-blocks.js";

test("shown output may differ in ids and dates, and leave out lines that it marks", () => {
  const printed = "4f2a9c1 2026-03-14 Cap retries\n  one (1)\n  two\n";
  assert.is(
    asShown("09be7d3 2025-01-08 Cap retries\n…\n  two\n", printed),
    "4f2a9c1 2026-03-14 Cap retries\n…\n  two\n",
  );
  for (const shown of [
    "",
    "4f2a9c1 2026-03-14 Cap retries\n",
    "…\n  one .1.\n…\n",
    "…\none (1)\n…\n",
    `${printed}more\n`,
  ])
    assert.is(asShown(shown, printed), null, shown);
});

test(
  "the tutorial's commands print what it shows, from the packed tarball in an empty HOME",
  withFolder(
    (clone) => {
      copyAsRepository(clone);
      clone.sh("rm ~/.gitconfig");
      const prefix = join(clone.scratch, "npm");
      const npm = { npm_config_prefix: prefix, npm_config_prefer_offline: "true", npm_config_audit: "false" };
      const user = clone.at(".", { ...npmEnv(), ...npm, PATH: `${prefix}/bin:${clone.env.PATH}` });
      assertShowsRealOutput(join(checkout, "docs/tutorial.md"), user);
      assert.not.ok(existsSync(join(prefix, "bin/ccr")), "the last step uninstalls it");
    },
    { bin: "/no-ccr-yet" },
  ),
);

test.run();
