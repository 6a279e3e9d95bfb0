// Asks git what it would store for files of the work tree.
import { lstatSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../support/files.js";
import { splitLines } from "../support/text.js";
import { git, tryGit, type Repo } from "./run.js";

/** git reads a line that starts with a quote as a C string. */
const quoted = (path: string): string =>
  `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"\n`;

/** The blob id of each file, by path. A file is left out if it cannot be read, or if its required filter fails. */
export function hashFiles(
  repo: Repo,
  paths: readonly string[],
  flags: readonly string[] = [],
  env?: Record<string, string>,
): Map<string, string> {
  const ids = new Map<string, string>();
  for (let rest = paths; rest.length > 0;) {
    const input = rest.map(quoted).join("");
    const found = splitLines(
      tryGit(repo, ["hash-object", ...flags, "--stdin-paths"], { input, env }).stdout.toString(),
    );
    for (const [index, id] of found.entries()) ids.set(rest[index] ?? "", id);
    // git stops at the first file that fails.
    rest = rest.slice(found.length + 1);
  }
  return ids;
}

const hashText = (repo: Repo, input: string): string => git(repo, ["hash-object", "--stdin"], { input }).trim();

/** The paths of those files that still hold their `oldBlob`. git lists a file that was only touched as modified. */
export function unchangedFiles(repo: Repo, files: readonly { path: string; oldBlob: string | null }[]): Set<string> {
  const unchanged = new Set<string>();
  const regular = files.filter(({ path, oldBlob }) => {
    const file = join(repo.root, path);
    const stats = ifPresent(() => lstatSync(file));
    // hash-object would follow a symlink, and git stores its target's name.
    if (stats?.isSymbolicLink() && hashText(repo, readlinkSync(file)) === oldBlob) unchanged.add(path);
    return stats?.isFile();
  });
  // With `text=auto`, git keeps the CRLF of a file that was committed with it, and hash-object does not know that.
  for (const flags of [["--no-filters"], []]) {
    const rest = regular.filter(({ path }) => !unchanged.has(path));
    const paths = rest.map(({ path }) => path);
    const ids = hashFiles(repo, paths, flags);
    for (const { path, oldBlob } of rest) if (ids.get(path) === oldBlob) unchanged.add(path);
  }
  return unchanged;
}
