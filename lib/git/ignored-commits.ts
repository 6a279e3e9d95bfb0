import { resolve } from "node:path";
import { messageOf } from "../support/errors.js";
import { readUserText } from "../support/files.js";
import type { Project } from "./project.js";
import { gitQuery, splitNul, type Repo } from "./run.js";

/** The forges read this file, so most projects have it though few clones name it in their config. */
const USUAL_FILE = ".git-blame-ignore-revs";

/** The commits that `git blame` is told to look past, such as a change of formatter. */
export function ignoredCommits({ warn, gitSettingNames }: Project, repo: Repo): Set<string> {
  const query = ["config", "-z", "--type=path", "--get-all", "blame.ignoreRevsFile"];
  const named = gitSettingNames.has("blame.ignorerevsfile") ? splitNul(gitQuery(repo, query)) : [];
  // As in git, an empty name drops the files before it.
  const files = named.includes("") ? named.slice(named.lastIndexOf("") + 1) : [USUAL_FILE, ...named];
  const ids = files.flatMap((file) => {
    try {
      return readUserText(resolve(repo.root, file))?.match(/(?<=^\s*)[0-9a-f]{40,64}\b/gim) ?? [];
    } catch (error) {
      warn(`The commits in ${file} are not looked past: ${messageOf(error)}`);
      return [];
    }
  });
  return new Set(ids.map((id) => id.toLowerCase()));
}
