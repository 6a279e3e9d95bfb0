// Finds the Claude Code that model calls run, and checks its version.
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { unique } from "../support/collections.js";
import { CcrError } from "../support/errors.js";
import { relativePathInside } from "../support/file-paths.js";
import { newestIn } from "../support/files.js";
import { findOnPath, isProgram } from "../support/find-program.js";
import { runProgram } from "../support/run-program.js";
import { isOlderVersion } from "../support/versions.js";

/** The first version with `blockReadsOutsideWorkingDirectories`. An older one ignores that setting in silence. */
export const MINIMUM_CLIENT = "2.1.257";
/** The first version with `--safe-mode`, which is enough for a call without tools. */
const MINIMUM_WITHOUT_TOOLS = "2.1.169";

const PROGRAM = process.platform === "win32" ? "claude.exe" : "claude";
const EDITOR_FOLDERS = [".vscode", ".vscode-server", ".vscode-insiders", ".cursor", ".cursor-server", ".windsurf"];
const VERSION_DEADLINE_MS = 30_000;

export interface ModelClient {
  path: string;
  /** Null if it does not say, like the stub that npm leaves when it skips the install script. */
  version: string | null;
}

/** In order of preference: the one on PATH, the one that started ccr, and those in the home folder. */
function installedClients(): string[] {
  const home = homedir();
  const extensions = EDITOR_FOLDERS.flatMap((editor) =>
    newestIn(join(home, editor, "extensions"), /^anthropic\.claude-code-/),
  );
  const folders = [
    join(home, ".local/bin"),
    join(home, ".claude/local"),
    // A version manager such as nvm keeps npm's global commands beside Node.
    ...(relativePathInside(home, process.execPath) ? [dirname(process.execPath)] : []),
    ...extensions.map((extension) => join(extension, "resources/native-binary")),
  ];
  const paths = [
    findOnPath(PROGRAM),
    process.env.CLAUDE_CODE_EXECPATH,
    ...folders.map((folder) => join(folder, PROGRAM)),
  ];
  return unique(paths.filter((path) => path !== undefined)).filter(isProgram);
}

async function versionOf(path: string): Promise<string | null> {
  const options = { cwd: tmpdir(), env: process.env, deadlineMs: VERSION_DEADLINE_MS };
  const { stdout } = await runProgram(path, ["--version"], options);
  return /(\d+\.\d+\.\d+)\S* \(Claude Code\)/.exec(stdout)?.[1] ?? null;
}

function canConfineReviewers({ version }: ModelClient): boolean {
  return version !== null && !isOlderVersion(version, MINIMUM_CLIENT);
}

async function search(): Promise<ModelClient | null> {
  let first: ModelClient | null = null;
  for (const path of installedClients()) {
    const client = { path, version: await versionOf(path) };
    if (canConfineReviewers(client)) return client;
    first ??= client;
  }
  return first;
}

let found: Promise<ModelClient | null> | undefined;

/** The first client that is new enough, else the first that is installed. */
export function findClient(): Promise<ModelClient | null> {
  return (found ??= search());
}

/** Why `client` cannot make a call, or null if it can. */
export function clientProblem(client: ModelClient, { withTools }: { withTools: boolean }): string | null {
  const { path, version } = client;
  const actual = version === null ? `${path} does not tell its version` : `${path} is version ${version}`;
  if (withTools && !canConfineReviewers(client))
    return `${actual}, and only Claude Code ${MINIMUM_CLIENT} or later keeps a reviewer from reading outside the project`;
  const isTooOld = version !== null && isOlderVersion(version, MINIMUM_WITHOUT_TOOLS);
  return isTooOld ? `${actual}, and ccr needs Claude Code ${MINIMUM_CLIENT} or later` : null;
}

/** The path of a client that can make the call. */
export async function requireClient(call: { withTools: boolean }): Promise<string> {
  const client = await findClient();
  if (!client) throw new CcrError("NO_CLAUDE", "claude is not on PATH");
  const problem = clientProblem(client, call);
  if (problem) throw new CcrError("OLD_CLAUDE", problem);
  return client.path;
}
