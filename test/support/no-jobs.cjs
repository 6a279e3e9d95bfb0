// Preloaded into ccr's hooks by tests that have no use for thousands of reports. No job is started, and none stays
// owed, or the test's next command would start it.
const fs = require("node:fs");

if (process.argv.includes("refresh-recall")) process.exit(0);

const childProcess = require("node:child_process");
const { spawn } = childProcess;
childProcess.spawn = (program, args, options) =>
  options?.detached ? { on: () => ({ unref() {} }) } : spawn(program, args, options);

const owed = [];
const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (/[\\/]jobs[\\/][\d-]+\.json$/.test(to)) owed.push(to);
};
const dropOwed = () => owed.splice(0).forEach((file) => fs.rmSync(file, { force: true }));
process.on("exit", dropOwed);
// git, and so the test, goes on at this line, while the hook still runs.
const { writeSync } = fs;
fs.writeSync = (file, text, ...rest) => {
  if (text === "ccr: done\n") dropOwed();
  return writeSync(file, text, ...rest);
};
