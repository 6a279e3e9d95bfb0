import { join } from "node:path";
import { ifPresent, readByteRange } from "../support/files.js";
import type { Repo } from "./run.js";

/** About 1,300 lines. */
const READ_BYTES = 256 * 1024;
/** <HEAD before> <HEAD after> <name and address> <seconds> <zone> TAB <what moved it> */
const LINE = /^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t]*> (\d+) [-+]\d+\t(.*)/;

/** A commit that `git commit` made in one work tree, on whichever branch. */
export interface ReflogCommit {
  id: string;
  committedAt: number;
  /** Where HEAD was before the amend, or the resets, that led up to it. */
  replacedTips: string[];
}

/**
 * The commits in HEAD's reflog that come after the last one that `isKnown` accepts, oldest first. It reads the file,
 * which spares a hook a process, and so finds none in a reftable.
 */
export function loggedCommits(repo: Repo, isKnown: (commit: ReflogCommit) => boolean): ReflogCommit[] {
  const log = ifPresent(() => readByteRange(join(repo.gitDir, "logs/HEAD"), -READ_BYTES).bytes.toString("latin1"));
  const commits: ReflogCommit[] = [];
  for (const line of log?.split("\n").reverse() ?? []) {
    const [, before = "", id = "", seconds, action = ""] = LINE.exec(line) ?? [];
    if (action.startsWith("reset:") && before !== id) commits.at(-1)?.replacedTips.push(before);
    if (!action.startsWith("commit")) continue;
    const replacedTips = action.startsWith("commit (amend)") ? [before] : [];
    const commit = { id, committedAt: Number(seconds) * 1000, replacedTips };
    if (isKnown(commit)) break;
    commits.push(commit);
  }
  return commits.reverse();
}
