// The agent's terminal hides what a git hook prints. So the commits of a turn are listed, and its end names their reports.
import { join } from "node:path";
import { workTreeName, type ProjectLocation } from "../git/locate.js";
import { statePath } from "../state/layout.js";
import { unique } from "../support/collections.js";
import { appendLines, keepNewest, makePrivateFolder, readText, remove } from "../support/files.js";
import { hashId } from "../support/hash.js";
import { LIMITS } from "../support/limits.js";
import { splitLines } from "../support/text.js";

const REMEMBERED_SESSIONS = 30;

export function addUntoldCommit(place: ProjectLocation, session: string, commit: string): void {
  const folder = statePath(place.stateDir, "untold/");
  makePrivateFolder(folder);
  appendLines(join(folder, hashId(session)), [`${commit} ${workTreeName(place)}`], LIMITS.logBytes);
}

/** Returns and forgets a session's commits in any work tree, oldest first. */
export function takeUntoldCommits({ stateDir }: ProjectLocation, session: string): { commit: string; tree: string }[] {
  const folder = statePath(stateDir, "untold/");
  const lines = splitLines(readText(join(folder, hashId(session))) ?? "");
  if (lines.length === 0) return [];
  remove(join(folder, hashId(session)));
  keepNewest(folder, REMEMBERED_SESSIONS);
  return unique(lines).map((line) => {
    const [commit = "", tree = ""] = line.split(" ");
    return { commit, tree };
  });
}
