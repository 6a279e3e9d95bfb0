// Finds the commits that no hook has matched. There are three sources, since none sees them all:
//   - the files that post-commit leaves, for a hook that died
//   - HEAD's reflog, for a commit on any branch while ccr's hooks were overwritten or skipped
//   - HEAD's latest history, for tools that neither run hooks nor log their commits, such as jj
import { commitsById, latestCreationTime, listCommits, type Commit } from "../../git/commits.js";
import { workTreeName, type ProjectLocation } from "../../git/locate.js";
import type { Project } from "../../git/project.js";
import { loggedCommits, type ReflogCommit } from "../../git/reflog.js";
import { abandonedAmong, commitsLeftBehind } from "../../git/rewrites.js";
import type { Repo } from "../../git/run.js";
import { workTreeNamed } from "../../git/work-trees.js";
import { STARTING_MS } from "../../jobs/start.js";
import { unique } from "../../support/collections.js";
import type { Store } from "../store/store.js";
import type { NewCommit } from "./commit-origin.js";
import { unnotedCommits, type UnnotedCommit } from "./unnoted.js";

const MAX_SCANNED_COMMITS = 50;

/** When a work tree's oldest pending entry was made. No earlier commit can hold one. */
function pendingSince(place: ProjectLocation, store: Store): number {
  const [first] = store.pendingIn(place);
  return first ? Date.parse(first.entry.at) : Infinity;
}

function newInReflog(place: ProjectLocation, repo: Repo, store: Store, since: number): ReflogCommit[] {
  if (since === Infinity) return [];
  const last = store.checkedInReflog[workTreeName(place)];
  return loggedCommits(repo, (commit) => commit.id === last || latestCreationTime(repo, commit) < since);
}

/** Oldest first. A merge is left out: most of its lines are other people's. */
function newInHistory(project: Project, repo: Repo, store: Store, since: number, head?: Commit): Commit[] {
  if (since === Infinity) return [];
  const last = store.checked[workTreeName(project)];
  const selection = [`--max-count=${MAX_SCANNED_COMMITS}`, "--ignore-missing", "HEAD", ...(last ? [`^${last}`] : [])];
  const commits = head && head.parents[0] === last ? [head] : listCommits(repo, selection);
  if (commits[0]) store.checked[workTreeName(project)] = commits[0].id;
  return commits.filter((commit) => commit.parents.length < 2 && since <= latestCreationTime(repo, commit)).reverse();
}

/** The commits that were made here. One that has been replaced is left out, so that its successor gets the entries. */
function madeHere(repo: Repo, ids: readonly string[], unnoted: readonly UnnotedCommit[]): NewCommit[] {
  if (ids.length === 0) return [];
  const commits = commitsById(repo, ids);
  const abandoned = abandonedAmong(repo, [...commits.keys()]);
  const logged = loggedCommits(repo, () => false);
  return ids.flatMap((id): NewCommit | [] => {
    const commit = commits.get(id);
    if (!commit || abandoned.has(id)) return [];
    const { sourceKind, madeAt = latestCreationTime(repo, commit) } = unnoted.find((one) => one.id === id) ?? {};
    const sources = commitsLeftBehind(repo, logged.findLast((one) => one.id === id)?.replacedTips ?? [], id);
    const how = sourceKind === "pick" ? "picked" : "missed";
    return { commit, how, sources, unnamedSources: sourceKind === "unnamed", madeAt };
  });
}

/** A work tree's missed commits, oldest first. `handled` are those that this sync matches anyway. */
export function missedCommits(
  project: Project,
  repo: Repo,
  store: Store,
  unnoted: readonly UnnotedCommit[],
  handled: readonly NewCommit[],
): NewCommit[] {
  const since = pendingSince(project, store);
  const logged = newInReflog(project, repo, store, since).map(({ id }) => id);
  const last = logged.at(-1);
  if (last) store.checkedInReflog[workTreeName(project)] = last;

  const known = new Set(handled.map(({ commit }) => commit.id));
  const localIds = unique([...logged, ...unnoted.map(({ id }) => id)]).filter((id) => !known.has(id));
  const others = newInHistory(project, repo, store, since, handled.at(-1)?.commit)
    .filter(({ id }) => !known.has(id) && !localIds.includes(id))
    .map((commit): NewCommit => ({ commit, how: "missed", sources: [], madeAt: latestCreationTime(repo, commit) }));
  return [...madeHere(repo, localIds, unnoted), ...others].sort((a, b) => a.commit.committedAt - b.commit.committedAt);
}

/**
 * The repository's other work trees that have missed commits. A commit's hook leaves recent ones to their own hooks,
 * or twenty that run at once would each sync twenty work trees.
 */
export function workTreesBehind(project: Project, store: Store, isGitHook: boolean): ProjectLocation[] {
  const dueBefore = Date.now() - (isGitHook ? STARTING_MS : 0);
  const marked = unnotedCommits(project).flatMap(({ tree, madeAt }) => (madeAt <= dueBefore ? tree : []));
  return unique([...marked, ...(isGitHook ? [] : store.treesWithEntries())])
    .filter((tree) => tree !== workTreeName(project))
    .flatMap((tree) => {
      const place = workTreeNamed(project, tree);
      if (!place?.repo) return [];
      const isBehind = marked.includes(tree) || newInReflog(place, place.repo, store, pendingSince(place, store))[0];
      return isBehind ? [place] : [];
    });
}
