import { CcrError } from "../support/errors.js";
import { splitLines } from "../support/text.js";
import { readConfig } from "./config.js";
import { NOTES_REF, refTip, remoteNotesRef } from "./notes.js";
import { findObjects } from "./objects.js";
import { currentBranch } from "./refs.js";
import { git, gitFailure, gitQuery, splitNul, tryGit, type GitOptions, type GitResult, type Repo } from "./run.js";

export function listRemotes(repo: Repo): string[] {
  return splitLines(git(repo, ["remote"])).filter((name) => !name.startsWith("-"));
}

/** The remote's URL, with `url.*.insteadOf` applied. It may contain a password. */
export function remoteUrl(repo: Repo, remote: string, direction: "push" | "pull" = "pull"): string {
  return git(repo, ["remote", "get-url", ...(direction === "push" ? ["--push"] : []), remote]).trim();
}

/** The named remote, or else the one that a plain `git push` or `git pull` would use. */
export function chooseRemote(repo: Repo, name: string | undefined, direction: "push" | "pull"): string {
  const remotes = listRemotes(repo);
  const branch = currentBranch(repo);
  const pushKeys = direction === "push" ? [`branch.${branch}.pushRemote`, "remote.pushDefault"] : [];
  const configured = name ? [] : [...pushKeys, `branch.${branch}.remote`].map((key) => readConfig(repo, key));
  const wanted = name ? [name] : [...configured, "origin", remotes.length === 1 ? remotes[0] : null];
  const found = wanted.find((remote) => remotes.includes(remote ?? ""));
  if (found) return found;
  const choices = remotes.length > 0 ? `Name one of: ${remotes.join(", ")}.` : "Add one with git remote add.";
  throw new CcrError("USAGE", `${name ? `"${name}" is not a remote` : "There is no default remote"}. ${choices}`);
}

/** Without the star, `git fetch` fails while the remote has no notes. */
function notesRefspec(remote: string): string {
  return `+${NOTES_REF}*:${remoteNotesRef(remote)}*`;
}

/** Adds or removes the refspec that makes a plain `git fetch` also fetch each remote's notes. */
export function trackRemoteNotes(repo: Repo, on: boolean): void {
  for (const remote of listRemotes(repo)) {
    const key = `remote.${remote}.fetch`;
    const refspecs = splitLines(gitQuery(repo, ["config", "--get-all", key]) ?? "");
    // A remote with no refspec fetches its HEAD. Adding the notes refspec would stop that.
    if (on && refspecs.length > 0 && !refspecs.includes(notesRefspec(remote)))
      git(repo, ["config", "--local", "--add", key, notesRefspec(remote)]);
    if (!on) tryGit(repo, ["config", "--local", "--unset-all", key, `^\\+${NOTES_REF}\\*:refs/notes/remotes/`]);
  }
}

/** A remote and the options to reach it. `address` is its name, or its push URL if that differs from the fetch URL. */
export interface RemoteEndpoint {
  remote: string;
  address: string;
  options: GitOptions;
}

/** `deadlineMs` is for unattended runs, so it also stops git from asking for a password. */
export function endpointOf(
  repo: Repo,
  remote: string,
  direction: "push" | "pull",
  deadlineMs?: number,
): RemoteEndpoint {
  const url = (...flags: string[]): string => git(repo, ["remote", "get-url", ...flags, remote]).trim();
  const hasOtherPushUrl = direction === "push" && url("--push", "--all") !== url();
  const env = { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never", SSH_ASKPASS_REQUIRE: "never" };
  const options = deadlineMs ? { deadlineMs, env } : {};
  return { remote, address: hasOtherPushUrl ? url("--push") : remote, options };
}

/** Removes the user name from URLs in errors. git hides only the password, but the name is often a token. */
function gitOnRemote(repo: Repo, args: readonly string[], options: GitOptions): string {
  const result = tryGit(repo, args, options);
  if (result.status === 0) return result.stdout.toString();
  throw gitFailure(args, { ...result, stderr: result.stderr.replace(/:\/\/[^\s/]*@/g, "://") });
}

/** The ids of the remote's refs that match `patterns`, by ref. */
export function listRemoteRefs(repo: Repo, endpoint: RemoteEndpoint, patterns: readonly string[]): Map<string, string> {
  const { address, options } = endpoint;
  const lines = splitLines(gitOnRemote(repo, ["ls-remote", "--", address, ...patterns], options));
  return new Map(lines.map((line) => line.split("\t").reverse() as [string, string]));
}

/** Fetches `refspecs` and nothing else. No hook runs: `core.hooksPath` may lead into a stranger's branch. */
export function fetchRefs(
  repo: Repo,
  { remote, address, options }: RemoteEndpoint,
  refspecs: readonly string[],
  flags: readonly string[] = [],
): void {
  const settings = ["fetch.pruneTags=false", `remote.${remote}.pruneTags=false`, "core.hooksPath=/dev/null"];
  const only = ["--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--refmap="];
  const fetch = ["fetch", "--quiet", ...only, ...flags, "--", address, ...refspecs];
  gitOnRemote(repo, [...settings.flatMap((setting) => ["-c", setting]), ...fetch], options);
}

/** Brings the remote's notes to their tracking ref, and returns their tip. */
export function fetchNotes(repo: Repo, endpoint: RemoteEndpoint): string | null {
  fetchRefs(repo, endpoint, [notesRefspec(endpoint.remote)], ["--prune"]);
  return refTip(repo, remoteNotesRef(endpoint.remote));
}

/** Pushes without force. The flags keep the user's pre-push hook from running again, and tags from being pushed. */
export function pushNotesCommit(repo: Repo, { remote, address, options }: RemoteEndpoint, commit: string): GitResult {
  const flags = ["--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"];
  const args = ["-c", `remote.${remote}.mirror=false`, "push", ...flags, "--", address, `${commit}:${NOTES_REF}`];
  const result = tryGit(repo, args, options);
  if (result.status === 0) tryGit(repo, ["update-ref", remoteNotesRef(remote), commit]);
  return result;
}

/** Splits the `commits` that this clone has into those that the remote has too, and the rest. */
export function commitsOnRemote(
  repo: Repo,
  endpoint: RemoteEndpoint,
  commits: readonly string[],
): { onRemote: string[]; notOnRemote: string[] } {
  const objects = findObjects(repo, commits);
  const known = commits.filter((_, index) => objects[index]?.type === "commit");
  if (known.length === 0) return { onRemote: [], notOnRemote: [] };
  const patterns = ["refs/heads/*", "refs/tags/*", "refs/pull/*/head", "refs/merge-requests/*/head"];
  const tips = listRemoteRefs(repo, endpoint, patterns);
  // This clone may lack the remote's newest tips, so commits on its tracking refs also count as pushed.
  const tracking = endpoint.address === endpoint.remote ? ["--not", `--remotes=${endpoint.remote}`] : [];
  const input = [...known, ...[...tips.values()].map((id) => `^${id}`), ""].join("\n");
  const args = ["rev-list", "--ignore-missing", "--stdin", ...tracking];
  const absent = new Set(splitLines(git(repo, args, { input, env: { GIT_NO_LAZY_FETCH: "1" } })));
  return { onRemote: known.filter((id) => !absent.has(id)), notOnRemote: known.filter((id) => absent.has(id)) };
}

/** The user's own settings under which a plain `git push` would publish every note. */
export function settingsThatPublishNotes(repo: Repo): string[] {
  const output = gitQuery(repo, ["config", "-z", "--get-regexp", "^remote\\..*\\.(mirror|push)$"]);
  const matchesNotesRef = (refspec: string): boolean => {
    const [prefix = "", suffix] = (refspec.replace(/^\+/, "").split(":")[0] ?? "").split("*");
    return suffix === undefined
      ? prefix !== "" && `/${NOTES_REF}`.endsWith(`/${prefix}`)
      : NOTES_REF.startsWith(prefix) && NOTES_REF.endsWith(suffix);
  };
  const publishes = ([key = "", value = "true"]: string[]): boolean =>
    key.endsWith(".mirror") ? /^(true|yes|on|1)$/i.test(value) : matchesNotesRef(value);
  const settings = splitNul(output).map((item) => item.split("\n"));
  return settings.filter(publishes).map((setting) => setting.join(" = "));
}
