import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { InstallState } from "../agents/agent.js";
import { isOutdated, quotedPaths } from "../agents/hook-command.js";
import { gitVersion, hooksFolder, readConfig, unsetConfig, writeConfig } from "../git/config.js";
import { ignoredPaths } from "../git/file-rules/ignore.js";
import type { Repo } from "../git/run.js";
import { repoStateFolder, statePath } from "../state/layout.js";
import { relativePathInside } from "../support/file-paths.js";
import { listFolder, makePrivateFolder, readText, remove, writeAtomic } from "../support/files.js";
import { packagePath } from "../support/package-path.js";
import { shellQuote } from "../support/text.js";
import { addToHook, blockIn, hookCall, removeFromHook } from "./hook-file.js";
import { hasUnconditionalHooksPath, setHooksPath, unsetHooksPath } from "./hooks-path.js";

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "post-commit", "post-rewrite", "pre-push"];
const ALL_HOOKS = [...COMMIT_HOOKS, "post-checkout"];

/** Each work tree of a bare repository needs settings of its own, which post-checkout gives a new one. */
function hooksOf({ commonDir }: Repo): string[] {
  const configs = basename(commonDir) === ".git" ? [] : ["config", "config.worktree"];
  const isBare = configs.some((file) => /^\s*bare\s*=\s*true/m.test(readText(join(commonDir, file)) ?? ""));
  return isBare ? ALL_HOOKS : COMMIT_HOOKS;
}

/** Forwarded even while the user has no such hook, so that one added later runs. The rest only if they exist. */
const USUAL_HOOKS =
  `applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
  post-commit pre-rebase post-checkout post-merge pre-push post-rewrite pre-auto-gc sendemail-validate`.split(/\s+/);

/** One way to have git call ccr. Which one fits depends on who else owns the hooks. */
interface HookMethod {
  /** Returns what the user must do by hand, if anything. */
  install: () => string | null;
  /** What git runs for a hook, or null. */
  installed: (name: string) => string | null;
}

const stateFolder = (repo: Repo, name: "git-hooks/" | "entry/"): string => statePath(repoStateFolder(repo), name);
const watchList = (repo: Repo): string => statePath(repoStateFolder(repo), "hook-files-*", basename(repo.gitDir));

/** Installs into the hook files themselves. */
function inFiles(repo: Repo, folder: string): HookMethod {
  return {
    install() {
      for (const name of hooksOf(repo)) addToHook(join(folder, name));
      return null;
    },
    installed: (name) => blockIn(join(folder, name)),
  };
}

/** Installs into git's config, which git 2.54 and later run beside any folder of hooks. */
function inConfig(repo: Repo): HookMethod {
  return {
    install() {
      for (const name of hooksOf(repo)) {
        // git appends the hook's arguments to the command.
        writeConfig(repo, `hook.ccr-${name}.command`, `ccr_hook() { ${hookCall(name)}; }; ccr_hook`);
        writeConfig(repo, `hook.ccr-${name}.event`, name);
      }
      return null;
    },
    installed: (name) => readConfig(repo, `hook.ccr-${name}.command`),
  };
}

/** Installs into a folder of this repository's own, which passes every hook on to the user's global folder. */
function forwarding(repo: Repo, shared: string): HookMethod {
  const folder = stateFolder(repo, "git-hooks/");
  return {
    // Once git uses that folder, `inFiles` is the method that fits.
    installed: () => null,
    install() {
      makePrivateFolder(dirname(folder));
      mkdirSync(folder, { recursive: true });
      for (const name of new Set([...USUAL_HOOKS, ...listFolder(shared).filter((file) => /^[a-z0-9-]+$/.test(file))])) {
        const next = shellQuote(join(shared, name));
        writeAtomic(join(folder, name), `#!/bin/sh\n[ ! -x ${next} ] || exec ${next} "$@"\n`, 0o755);
      }
      inFiles(repo, folder).install();
      setHooksPath(repo, folder);
      return null;
    },
  };
}

/** Asks the user to add a line to the team's shared hooks. The line does nothing for a teammate without ccr. */
function byHand(repo: Repo, folder: string): HookMethod {
  const entry = (name: string): string => join(stateFolder(repo, "entry/"), name);
  const line = (name: string): string =>
    `ccr_hook="$(git rev-parse --git-common-dir)/ccr/entry/${name}"; [ ! -f "$ccr_hook" ] || sh "$ccr_hook" "$@"` +
    // The commit gate's verdict must hold when more lines follow.
    (name === "pre-commit" ? " || exit" : "");
  // husky runs the files one folder above the one that it points git at.
  const hookFile = (name: string): string => join(folder.replace(/(\.husky)[\\/]_$/, "$1"), name);
  const isCalled = (name: string): boolean => readText(hookFile(name))?.includes(`/ccr/entry/${name}`) ?? false;
  return {
    install() {
      makePrivateFolder(stateFolder(repo, "entry/"));
      for (const name of hooksOf(repo)) writeAtomic(entry(name), `${hookCall(name)}\n`);
      const missing = hooksOf(repo).filter((name) => !isCalled(name));
      const additions = missing.map((name) => `  ${hookFile(name)}:\n    ${line(name)}`);
      const advice =
        "git runs hooks from a shared folder, which ccr does not change. Until you add these lines (or use git 2.54 " +
        "or later), a commit gets its note the next time that ccr runs.";
      return missing.length > 0 ? [advice, ...additions].join("\n") : null;
    },
    installed: (name) => (isCalled(name) ? readText(entry(name)) : null),
  };
}

function methodFor(repo: Repo): HookMethod {
  const folder = hooksFolder(repo);
  if (relativePathInside(repo.commonDir, folder) !== null) return inFiles(repo, folder);
  const { major, minor } = gitVersion(repo.root);
  if (major > 2 || minor >= 54) return inConfig(repo);
  // A manager's generated hooks, such as husky's, are ignored by git and belong to this clone alone.
  const inTree = relativePathInside(repo.root, folder);
  const files = hooksOf(repo).map((name) => `${inTree}/${name}`);
  if (inTree !== null && ignoredPaths(repo, files).size === files.length) return inFiles(repo, folder);
  const isSet = (...scope: [] | ["--local"]): boolean => readConfig(repo, "core.hooksPath", ...scope) !== null;
  const isGlobal = inTree === null && isSet() && !isSet("--local");
  return isGlobal ? forwarding(repo, folder) : byHand(repo, folder);
}

/** Returns what the user must do by hand, if anything. */
export function installGitHooks(repo: Repo): string | null {
  // Hooks that work are written over, so that a full disk does not leave none. Forwarders are made anew.
  const isForwarding = hooksFolder(repo) === stateFolder(repo, "git-hooks/");
  if (isForwarding || inspectGitHooks(repo).state !== "working") uninstallGitHooks(repo);
  const todo = methodFor(repo).install();
  watchGitHooks(repo);
  return todo;
}

/** Lists the files that have ccr's block, for hooks/repair.sh. Each work tree may have a hooks folder of its own. */
export function watchGitHooks(repo: Repo): void {
  const folder = hooksFolder(repo);
  const files = ALL_HOOKS.map((name) => join(folder, name)).filter((file) => blockIn(file) !== null);
  makePrivateFolder(repoStateFolder(repo));
  writeAtomic(watchList(repo), files.map((file) => `${file}\n`).join(""));
}

export function stopWatchingGitHooks(repo: Repo): void {
  const prefix = statePath(repoStateFolder(repo), "hook-files-*", "");
  const paths = listFolder(repoStateFolder(repo)).map((name) => join(repoStateFolder(repo), name));
  paths.filter((path) => path.startsWith(prefix)).forEach(remove);
}

/** Puts back the hooks that a hook manager has overwritten or bypassed. Returns whether any was missing. */
export function restoreGitHooks(repo: Repo): boolean {
  if (!existsSync(watchList(repo))) return false;
  try {
    if (inspectGitHooks(repo).state === "working") return false;
    installGitHooks(repo);
    return true;
  } finally {
    // What cannot be put back is no longer watched, or each command would start Node to try again.
    watchGitHooks(repo);
  }
}

/** Undoes every method, since the one that fits may have changed since. */
export function uninstallGitHooks(repo: Repo): void {
  unsetHooksPath(repo);
  for (const name of ["git-hooks/", "entry/"] as const) remove(stateFolder(repo, name));
  const inUse = hooksFolder(repo);
  const folders = new Set([
    join(repo.commonDir, "hooks"),
    ...([repo.root, repo.commonDir].some((own) => relativePathInside(own, inUse)) ? [inUse] : []),
  ]);
  const inGitConfig = readText(join(repo.commonDir, "config"))?.includes('[hook "ccr-');
  for (const name of ALL_HOOKS) {
    // The managers pre-commit and lefthook keep a hook that they replace under these names.
    for (const folder of folders)
      for (const file of [name, `${name}.legacy`, `${name}.old`]) removeFromHook(join(folder, file));
    if (inGitConfig) for (const key of ["event", "command"]) unsetConfig(repo, `hook.ccr-${name}.${key}`);
  }
}

export function inspectGitHooks(repo: Repo): {
  state: InstallState;
  missing: string[];
  /** An earlier version wrote them. They still record, and the next session brings them up to date. */
  outdated: boolean;
} {
  const method = methodFor(repo);
  const calls = hooksOf(repo).map((name) => ({ name, call: method.installed(name) }));
  const broken = calls.filter(({ call }) => call === null || !quotedPaths(call).every(existsSync));
  const missing = broken.map(({ name }) => name);
  const state = missing.length === 0 ? "working" : calls.every(({ call }) => call === null) ? "absent" : "broken";
  const script = packagePath("hooks/git.sh");
  const hasOldCall = calls.some(({ name, call }) => call !== null && isOutdated(call, script, [hookCall(name)]));
  return { state, missing, outdated: hasOldCall || hasUnconditionalHooksPath(repo) };
}
