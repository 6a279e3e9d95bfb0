import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { commandName } from "../../lib/agents/command-name.js";
import { checkout, withFolder } from "../support/sandbox.js";

test(
  "another copy of ccr on PATH is this tool, whatever its folder is called",
  withFolder((folder) => {
    const nameWith = (program) => {
      folder.write({ "clone/bin/ccr": program });
      chmodSync(folder.path("clone/bin/ccr"), 0o755);
      const { PATH } = process.env;
      process.env.PATH = folder.path("clone/bin");
      try {
        return commandName();
      } finally {
        process.env.PATH = PATH;
      }
    };
    assert.is(nameWith(readFileSync(join(checkout, "bin/ccr"), "utf8")), "ccr");
    assert.is(nameWith("#!/bin/sh\necho router\n"), "claude-code-reviewer");
  }),
);

test.run();
