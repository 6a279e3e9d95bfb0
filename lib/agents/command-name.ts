// Another package also installs a command `ccr`. Where that one comes first on PATH, an agent is given the long name.
import { dirname } from "node:path";
import { canAccess, readByteRange } from "../support/files.js";
import { findOnPath } from "../support/find-program.js";
import { packagePath } from "../support/package-path.js";

export const LONG_COMMAND = "claude-code-reviewer";
export const COMMAND_NAMES: readonly string[] = ["ccr", LONG_COMMAND];

const OWN_SCRIPT = `${LONG_COMMAND}/bin/ccr`;
/** bin/ccr sets this, so it tells any copy of ccr, in a folder of any name. */
const LAUNCHER_WORD = "ccrPackageRoot";
const SHIM_BYTES = 4096;

/** npm installs a link to the script. pnpm, and npm on Windows, install a small script that names it. */
function isOwnProgram(path: string): boolean {
  if (!canAccess(path, "read")) return false;
  const { bytes } = readByteRange(path, 0, SHIM_BYTES);
  return bytes.includes(OWN_SCRIPT) || bytes.includes(LAUNCHER_WORD);
}

/** The name that reaches this tool in an agent's shell, whose PATH also has `foldersMissingFromPath()`. */
export function commandName(): string {
  const first = findOnPath("ccr");
  return first === undefined || isOwnProgram(first) ? "ccr" : LONG_COMMAND;
}

/** Renames the commands in a text of ccr's own, such as "Run ccr live start". Never pass it a user's text. */
export function withCommandName(text: string): string {
  return text.replace(/(?<![\w./-])ccr(?= (?:intent|brief|report|why|log|show|live|review|reflect)\b)/g, commandName);
}

/** For a session's start, where `ccr` is taken: it covers error messages and the plugin's skills, which say `ccr`. */
export function commandNameNotice(): string {
  return commandName() === "ccr"
    ? ""
    : `Where a skill or a message says ccr, run ${LONG_COMMAND}: ccr is another program here.`;
}

/** What an agent's PATH lacks to run this tool, as after a local install or under another version of Node. */
export function foldersMissingFromPath(): string[] {
  const needed = { [commandName()]: packagePath("bin"), node: dirname(process.execPath) };
  return Object.entries(needed).flatMap(([program, folder]) => (findOnPath(program) ? [] : folder));
}
