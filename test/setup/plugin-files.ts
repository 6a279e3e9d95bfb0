// The plugin's files that are generated from lib/agents/claude/hook-list.ts. Run this file to rewrite them.
import { readFileSync, writeFileSync } from "node:fs";
import { ALLOWED_COMMANDS, hookGroups } from "../../lib/agents/claude/hook-list.js";
import { packagePath } from "../../lib/support/package-path.js";
import { COMMAND_NAMES } from "../../lib/agents/command-name.js";

export function pluginFiles() {
  const hooks = hookGroups((name) => `set -- ${name} plugin "\${CLAUDE_PLUGIN_ROOT}/hooks"; . "$3/claude.sh"`);
  const commands = ALLOWED_COMMANDS.map((command) => command.replace(" *", "$arguments")).join("|");
  const pattern = `(${COMMAND_NAMES.join("|")}) (${commands})`;
  const script = readFileSync(packagePath("hooks/claude.sh"), "utf8");
  return {
    "hooks/hooks.json": `${JSON.stringify({ hooks }, null, 2)}\n`,
    "hooks/claude.sh": script.replace(/^ {2}allowed=.*/m, () => `  allowed="${pattern}"`),
  };
}

if (process.argv[1]?.endsWith("plugin-files.ts"))
  for (const [file, text] of Object.entries(pluginFiles())) writeFileSync(packagePath(file), text);
