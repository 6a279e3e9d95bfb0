import { ownBranchTarget } from "../../change/target.js";
import { defaultBranchRefs } from "../../git/branches.js";
import { changesOfCommits } from "../../git/changes.js";
import { isAncestor, mergeBase } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { gitQuery, type Repo } from "../../git/run.js";
import { NoteReader } from "../../intent/notes/note-reader.js";
import { LIMITS } from "../../support/limits.js";
import type { ReviewScope } from "../store/events.js";
import { commitsUpTo } from "./compare.js";
import type { LiveVersion } from "./version.js";

function subjectsIn({ sections }: LiveVersion): Set<string> {
  return new Set(sections.flatMap(({ change }) => change.target.commits.map(({ subject }) => subject)));
}

/** Moves `base` past other people's commits on the remote's default branch, up to the first of the user's own. */
function skipPulled(repo: Repo, base: string | null, head: string, previous: LiveVersion): string | null {
  const remoteRefs = defaultBranchRefs(repo).filter((ref) => ref.startsWith("refs/remotes/"));
  const published = remoteRefs.length > 0 ? mergeBase(repo, head, ...remoteRefs) : null;
  const commits = commitsUpTo(repo, published, base, LIMITS.commits);
  const user = commits.length > 0 && gitQuery(repo, ["var", "GIT_AUTHOR_IDENT"]);
  if (!user) return base;
  const subjects = subjectsIn(previous);
  const own = commits.find(({ author, subject }) => user.startsWith(`${author} <`) || subjects.has(subject));
  return laterOf(repo, base, own ? own.parents[0] : published);
}

/** Returns `commit` if it comes after `base`, and else `base`. */
function laterOf(repo: Repo, base: string | null, commit: string | null | undefined): string | null {
  return commit && (base === null || isAncestor(repo, base, commit)) ? commit : base;
}

/** Moves `base` past the first commits that have nothing to do with the review. */
function skipUnrelated(
  project: Project & { repo: Repo },
  base: string | null,
  head: string,
  previous: LiveVersion,
): string | null {
  const { repo, warn } = project;
  const changes = previous.sections.map(({ change }) => change);
  const paths = new Set(changes.flatMap(({ files }) => files.flatMap(({ path, old_path }) => [path, old_path])));
  const subjects = subjectsIn(previous);
  const commits = commitsUpTo(repo, head, base, LIMITS.commits);
  const changed = changesOfCommits(repo, commits);
  const notes = new NoteReader(repo, warn).of(commits.map(({ id }) => id));
  const first = commits.find(
    ({ id, subject }, index) =>
      subjects.has(subject) ||
      changed[index]?.some(({ path }) => paths.has(path)) ||
      notes.get(id)?.entries.some(({ at }) => at > previous.at),
  );
  return first ? laterOf(repo, base, first.parents[0]) : head;
}

/**
 * The commit after which a review's work starts, now that `head` is checked out. It stays where it was when fixes are
 * committed. It moves with a pull, a rebase, an amend or a merge of the default branch, so that others' work stays out.
 */
export function baseAfterCommits(
  project: Project & { repo: Repo },
  scope: Pick<ReviewScope, "base" | "head">,
  head: string | null,
  previous: LiveVersion,
): string | null {
  const { repo } = project;
  if (head === scope.head) return scope.base;
  if (head === null) return null;
  const forkPoint = ownBranchTarget(project, repo)?.base;
  const hasNewForkPoint = forkPoint && scope.head && !isAncestor(repo, forkPoint, scope.head);
  const base = hasNewForkPoint ? forkPoint : scope.base && mergeBase(repo, scope.base, head);
  return skipUnrelated(project, skipPulled(repo, base, head, previous), head, previous);
}
