// Prints each figure of docs/reference/performance.md for the installed tarball. Arguments narrow the cases by substring.
// Each file of cases runs in a process of its own. The time to start a program grows with the memory of the process
// that starts it, so a figure would otherwise depend on the files before it.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installPackage } from "../support/packed.js";
import { printRow } from "./table.js";

const { bin } = installPackage();
printRow("", "ratio", "budget", "unit, ms", "peak, MB");
for (const file of readdirSync(__dirname).filter((name) => name.endsWith("-cases.ts"))) {
  const args = ["--require", "tsx/cjs", join(__dirname, "run-file.ts"), bin, file, ...process.argv.slice(2)];
  if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
