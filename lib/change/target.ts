import { findCommit, type Commit } from "../git/commits.js";
import { requireRepo } from "../git/locate.js";
import type { Project } from "../git/project.js";
import { CcrError } from "../support/errors.js";
import type { TargetInfo } from "./change.js";

/** What to look at: two states of the project, and the commits between them. */
export interface Target {
  kind: TargetInfo["kind"];
  title: string;
  /** Undefined is `HEAD`, whatever it is by then; null is the empty tree. */
  base?: string | null;
  /** Null is the work tree. */
  head: string | null;
  /** Oldest first. */
  commits: Commit[];
}

export const UNCOMMITTED = "uncommitted";

export function commitTarget(commit: Commit): Target {
  return { kind: "commit", title: commit.subject, base: commit.parents[0] ?? null, head: commit.id, commits: [commit] };
}

/** The one parser of targets, for every command. */
export function resolveTarget(project: Project, text: string): Target {
  if (text === UNCOMMITTED || text === ".")
    return { kind: "uncommitted", title: "Uncommitted work", head: null, commits: [] };
  const commit = findCommit(requireRepo(project, `the target "${text}"`), text);
  if (commit) return commitTarget(commit);
  const cause = text === "HEAD" ? "There is no commit yet" : `"${text}" is not a commit in this repository`;
  throw new CcrError("BAD_TARGET", `${cause}. A target is a commit, or "${UNCOMMITTED}".`);
}
