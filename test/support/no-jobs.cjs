// Preloaded into ccr's hooks by tests that have no use for thousands of reports.
require("node:child_process").spawn = () => ({ on: () => ({ unref() {} }) });
