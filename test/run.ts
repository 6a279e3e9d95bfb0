// Runs each test file in a process of its own and adds up the results. Arguments narrow the files by substring.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { readOutcome } from "./support/outcome.js";

const root = resolve(__dirname, "..");
const filters = process.argv.slice(2);
const files = readdirSync(__dirname, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts") && (filters.length === 0 || filters.some((part) => file.includes(part))))
  .sort();
const MINUTES_PER_FILE = 15;
const totals = { passed: 0, failed: files.length === 0 ? 1 : 0, skipped: 0 };

function runFile(file) {
  const args = ["--require", "tsx/cjs", join(__dirname, file)];
  const env = { ...process.env, NO_COLOR: "1" };
  const options = { cwd: root, env, timeout: MINUTES_PER_FILE * 60_000, maxBuffer: 1 << 26 };
  return new Promise<void>((done) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => {
      const { passed, failed, skips } = readOutcome(stdout, !error, process.env.CCR_TEST_NO_SKIP === "1");
      totals.passed += passed;
      totals.failed += failed;
      totals.skipped += skips.length;
      console.log(`${failed ? "FAIL" : "ok  "} ${file} (${passed})`);
      for (const skip of skips) console.log(`     skipped: ${skip}`);
      if (failed) console.log(stdout + stderr || "It ran no test. Does it call test.run()?");
      // uvu prints one of these signs as each test ends.
      const place = `in test ${stdout.split(/[•✘]/).length}`;
      if (error?.killed) console.log(`It was stopped after ${MINUTES_PER_FILE} minutes, ${place}.`);
      else if (error?.signal) console.log(`It was ended by ${error.signal}, ${place}.`);
      done();
    });
  });
}

async function work() {
  for (let file = files.shift(); file; file = files.shift()) await runFile(file);
}

Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, work)).then(() => {
  console.log(`${totals.passed} passed, ${totals.failed} failed${totals.skipped ? `, ${totals.skipped} skipped` : ""}`);
  process.exitCode = totals.failed ? 1 : 0;
});
