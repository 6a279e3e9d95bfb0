// Finds the files that git-crypt or a similar filter encrypts. The work tree holds their plaintext.
import { join, posix } from "node:path";
import type { EncryptedFiles } from "../../config/path-rules.js";
import { codeOf } from "../../support/errors.js";
import { readUserText } from "../../support/files.js";
import type { Repo } from "../run.js";
import { listPaths } from "../tree.js";
import { conversionsOf } from "./attributes.js";

/** Matches the name or the command of such a filter: git-crypt, transcrypt, git-agecrypt, sops, strongbox and others. */
const ENCRYPTING =
  /crypt|cipher|secret|secure|sops|vault|strongbox|blackbox|gpg|pgp|openssl|seal|ejson|eyaml|dotenvx|(?<![a-z])(?:r?age|enc|aes|kms)(?![a-z])/i;

/** After this many git calls for single paths, the whole work tree is looked up in one. */
const MAX_SINGLE_LOOKUPS = 8;

function namesEncryptingFilter(attributesFile: string): boolean {
  try {
    return (readUserText(attributesFile)?.match(/\sfilter=\S+/g) ?? []).some((filter) => ENCRYPTING.test(filter));
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    // git decides what a file that ccr cannot read means.
    return true;
  }
}

/**
 * `filterSettings` are git's `filter.*` settings, as `<driver>.<key>`. git is asked about a path only if one of
 * them, or an attributes file above the path, names an encrypting filter. So most repositories pay no git call.
 */
export function encryptedFiles(repo: Repo, filterSettings: readonly (readonly [string, string])[]): EncryptedFiles {
  const configured = new Set<string>();
  for (const [key, command] of filterSettings) {
    const driver = key.slice(0, key.lastIndexOf("."));
    // A command's folders, such as /home/sealy, say nothing about what it does.
    if (ENCRYPTING.test(`${driver} ${command.replace(/[^\s"']*[/\\]/g, "")}`)) configured.add(driver);
  }

  const folders = new Map<string, boolean>();
  const mayEncryptIn = (folder: string): boolean => {
    const parent = posix.dirname(folder);
    const answer =
      folders.get(folder) ??
      ((parent === folder ? namesEncryptingFilter(join(repo.commonDir, "info/attributes")) : mayEncryptIn(parent)) ||
        namesEncryptingFilter(join(repo.root, folder, ".gitattributes")));
    folders.set(folder, answer);
    return answer;
  };

  const answers = new Map<string, boolean>();
  const needsLookup = (path: string): boolean =>
    !answers.has(path) &&
    (configured.size > 0 || mayEncryptIn(posix.dirname(path))) &&
    // git refuses a path outside the work tree.
    !/^$|^(\/|[a-z]:\/)|(^|\/)\.\.(\/|$)|\0/i.test(path);
  const preload = (paths: readonly string[]): void => {
    const unknown = paths.filter(needsLookup);
    const conversions = conversionsOf(repo, unknown);
    for (const path of unknown) {
      const filter = conversions.get(path)?.filter ?? "";
      answers.set(path, configured.has(filter) || ENCRYPTING.test(filter));
    }
  };

  let lookups = 0;
  return {
    preload,
    has(path) {
      if (needsLookup(path)) preload(++lookups === MAX_SINGLE_LOOKUPS ? [path, ...listPaths(repo, null)] : [path]);
      return answers.get(path) ?? false;
    },
  };
}
