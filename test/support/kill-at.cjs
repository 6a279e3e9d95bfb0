// Preloaded into ccr: kills it with SIGKILL just before its Nth step that changes a file or starts a program.
const childProcess = require("node:child_process");
const fs = require("node:fs");

// The report's job would be killed too, and is not what is being tested.
require("./no-jobs.cjs");

let stepsLeft = Number(process.env.CCR_TEST_KILL_AT);
const steps = [
  [fs, ["writeFileSync", "appendFileSync", "renameSync", "unlinkSync", "rmdirSync"]],
  [childProcess, ["spawnSync", "spawn"]],
];
for (const [owner, names] of steps) {
  for (const name of names) {
    const original = owner[name];
    owner[name] = (...args) => {
      if (--stepsLeft === 0) process.kill(process.pid, "SIGKILL");
      return original(...args);
    };
  }
}
