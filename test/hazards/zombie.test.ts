import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { isRunning } from "../../lib/state/lock.js";
import { skipSuite } from "../support/outcome.js";
import { until } from "../support/sandbox.js";

test("a killed process that nobody has reaped is not running, so its lock is free", async () => {
  // After the exec, the parent never waits for its child.
  const parent = spawn("sh", ["-c", "sleep 300 & echo $!; exec sleep 300"]);
  try {
    const child = Number(await once(parent.stdout, "data"));
    assert.ok(isRunning(child));
    process.kill(child, "SIGKILL");
    await until(() => !isRunning(child), "the child to count as ended");
  } finally {
    parent.kill();
  }
});

if (process.platform === "linux") test.run();
else skipSuite("a zombie's lock", "Linux");
