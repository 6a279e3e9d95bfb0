// Preloaded into ccr's hooks by the property test, which has no use for thousands of reports.
require("node:child_process").spawn = () => ({ on: () => ({ unref() {} }) });
