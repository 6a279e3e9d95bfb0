// A project's Claude Code settings can name a gateway, a provider and a login. A model call runs in another folder and
// loads no project file, so this reads those keys for it. They can also send code anywhere and run any command, so a
// stranger's version is never used.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { findWorkTree, locateProject, mainWorkTreeRoot, type ProjectLocation } from "../git/locate.js";
import { unique } from "../support/collections.js";
import { CcrError, messageOf, type Warn } from "../support/errors.js";
import { folderAndParents, realPath, relativePathInside } from "../support/file-paths.js";
import { ifPresent, readJson } from "../support/files.js";
import { isRecord, parseJson } from "../support/schema.js";
import { decodeText, shellQuote } from "../support/text.js";
import { versionWithoutForeignCommits } from "./foreign-commits.js";

/** These hold a shell command, which Claude Code runs in the project. */
const COMMAND_KEYS = [
  "apiKeyHelper",
  "awsAuthRefresh",
  "awsCredentialExport",
  "gcpAuthRefresh",
  "proxyAuthHelper",
  "otelHeadersHelper",
];
const CONNECTION_KEYS = ["env", "modelOverrides", "forceLoginMethod", "forceLoginOrgUUID", ...COMMAND_KEYS];

/** The names in `env` that say where a call goes or with what login. They only decide whether a warning is due. */
const CONNECTION_VARIABLE = /^(ANTHROPIC_|AWS_|CLAUDE_CODE_(USE_|OAUTH_))|_PROXY$/i;

export type ConnectionSettings = Record<string, unknown>;

function connectionKeysOf(settings: unknown): ConnectionSettings {
  const entries = Object.entries(isRecord(settings) ? settings : {});
  return Object.fromEntries(entries.filter(([key]) => CONNECTION_KEYS.includes(key)));
}

/** In Claude Code's sandbox, a device stands in for a settings file that does not exist. */
function readKeys(path: string): ConnectionSettings {
  return ifPresent(() => statSync(path))?.isFile() ? connectionKeysOf(readJson(path)) : {};
}

function namesConnection({ env, ...others }: ConnectionSettings): boolean {
  return (
    Object.keys(others).length > 0 || Object.keys(Object(env) as object).some((name) => CONNECTION_VARIABLE.test(name))
  );
}

/** Whether the user accepted Claude Code's trust dialog. As there, a repository does not inherit a parent's trust. */
function isTrusted(place: ProjectLocation, cwd: string): boolean {
  const config = readJson(join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"), Infinity);
  const projects = isRecord(config) && isRecord(config.projects) ? config.projects : {};
  const folders = place.repo ? [cwd, place.root, mainWorkTreeRoot(place)] : folderAndParents(cwd);
  return folders.some((folder) => {
    const project = projects[folder.replaceAll("\\", "/")];
    return isRecord(project) && project.hasTrustDialogAccepted === true;
  });
}

/** A file's keys. If a commit of someone else's branch has changed the file, they come from the default branch. */
function ownKeysOf(path: string, folder: string, warn: Warn): ConnectionSettings {
  const repo = findWorkTree(folder)?.repo;
  // A branch can also change what a link points to.
  const names = repo ? [path, realPath(path)].flatMap((one) => relativePathInside(repo.root, one) ?? []) : [];
  const earlier = repo ? versionWithoutForeignCommits(repo, unique(names)) : null;
  if (earlier === null) return readKeys(path);
  const keys = connectionKeysOf(parseJson(decodeText(earlier)));
  const skipped = readLeniently(path);
  if (!isDeepStrictEqual(keys, skipped) && [keys, skipped].some(namesConnection))
    warn(`Model calls ignore what this branch changed in ${path}, since those commits were not made in this clone.`);
  return keys;
}

/** For a file that is not used, whose faults must not stop a call. */
function readLeniently(path: string): ConnectionSettings {
  try {
    return readKeys(path);
  } catch {
    return {};
  }
}

/** The project's settings files, each overriding those before it. */
function settingsFiles(place: ProjectLocation, cwd: string): { folder: string; path: string }[] {
  const filesIn = (folders: string[], name: string): { folder: string; path: string }[] =>
    unique(folders).map((folder) => ({ folder, path: join(folder, ".claude", name) }));
  return [
    ...filesIn([place.root, cwd], "settings.json"),
    ...filesIn([mainWorkTreeRoot(place), place.root, cwd], "settings.local.json"),
  ];
}

/** A credential helper may be a script of the project, which someone else's branch can change. */
function refuseForeignHelpers(settings: readonly ConnectionSettings[], { repo, root }: ProjectLocation): void {
  const commands = settings
    .flatMap((one) => COMMAND_KEYS.map((key) => one[key]))
    .filter((one) => typeof one === "string");
  // A word may start with a variable that holds the project's folder, so it is also read as a relative path.
  const words = commands.flatMap((command) => command.split(/[\s"'`;|&()<>=}]+|\$\w+/));
  const paths = unique(words.flatMap((word) => [resolve(root, word), join(root, word)]));
  for (const path of paths.filter((one) => existsSync(one) && statSync(one).isFile())) {
    const names = [path, realPath(path)].flatMap((one) => relativePathInside(root, one) || []);
    if (repo && versionWithoutForeignCommits(repo, unique(names)) !== null)
      throw new CcrError(
        "BAD_SETTINGS",
        `a credential helper uses ${names[0]}, which commits from outside this clone have changed. Check out the default branch, and name this branch as the target`,
      );
  }
}

function merge(settings: readonly ConnectionSettings[], folder: string): ConnectionSettings {
  const merged: ConnectionSettings = {};
  for (const [key, value] of settings.flatMap((one) => Object.entries(one))) {
    const isCommand = COMMAND_KEYS.includes(key) && typeof value === "string" && value !== "";
    if (isCommand) merged[key] = `cd ${shellQuote(folder)} || exit\n${value}`;
    else merged[key] = isRecord(value) ? { ...(merged[key] as object), ...value } : value;
  }
  return merged;
}

/** The keys of each of the project's settings files. There are none until the user trusts the project. */
function trustedSettings(place: ProjectLocation, cwd: string, warn: Warn): ConnectionSettings[] {
  const files = settingsFiles(place, cwd);
  try {
    if (isTrusted(place, cwd)) return files.map((file) => ownKeysOf(file.path, file.folder, warn));
  } catch (error) {
    // Going on without the file could send the code past the project's gateway.
    throw new CcrError(
      "BAD_SETTINGS",
      `ccr cannot tell where this project's model calls go. Mend this file: ${messageOf(error)}`,
    );
  }
  for (const { path } of files.filter(({ path }) => namesConnection(readLeniently(path))))
    warn(`Model calls ignore ${path} until you start claude in ${place.root} and trust that folder.`);
  return [];
}

/** The settings by which `claude`, started in `folder`, would reach its model, beyond the user's own. */
export function projectConnectionSettings(folder: string, warn: Warn): ConnectionSettings {
  const cwd = realPath(folder);
  const place = locateProject(cwd);
  const settings = trustedSettings(place, cwd, warn);
  refuseForeignHelpers(settings, place);
  return merge(settings, place.root);
}
