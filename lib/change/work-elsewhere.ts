import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { currentSession } from "../agents/current.js";
import { isAncestor, resolveCommit, shortId } from "../git/commits.js";
import { findWorkTree, type ProjectLocation } from "../git/locate.js";
import type { Project } from "../git/project.js";
import { splitNul, tryGit, type Repo } from "../git/run.js";
import { Store } from "../intent/store/store.js";
import { realPath, relativePathInside } from "../support/file-paths.js";
import { shellQuote, splitLines } from "../support/text.js";

// The diff of a work tree holds nothing of its submodules' files, nor of the work trees that subagents get.

type WorkTree = ProjectLocation & { repo: Repo };

function workTreesAt(folders: readonly string[]): WorkTree[] {
  return folders
    .filter(existsSync)
    .map(realPath)
    .flatMap((folder) => {
      const place = findWorkTree(folder);
      return place?.repo && place.root === folder ? { ...place, repo: place.repo } : [];
    });
}

const output = (repo: Repo, ...args: string[]): string => tryGit(repo, args).stdout.toString();

function submodulesOf(repo: Repo): WorkTree[] {
  if (!existsSync(join(repo.root, ".gitmodules"))) return [];
  // submodule.NAME.path LF PATH NUL
  const items = splitNul(
    output(repo, "config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"),
  );
  const folders = items.map((item) => join(repo.root, item.slice(item.indexOf("\n") + 1)));
  return workTreesAt(folders).filter(({ root }) => relativePathInside(repo.root, root));
}

function otherWorkTrees(repo: Repo): WorkTree[] {
  if (!existsSync(join(repo.commonDir, "worktrees"))) return [];
  const lines = splitLines(output(repo, "worktree", "list", "--porcelain"));
  const folders = lines.flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? []);
  return workTreesAt(folders).filter(({ root }) => root !== repo.root);
}

const hasUncommitted = ({ repo }: WorkTree): boolean =>
  output(repo, "status", "--porcelain", "--untracked-files=normal") !== "";

/**
 * A sentence for each submodule and work tree that holds work which belongs with this one's. A work tree outside the
 * project counts if one of `sessions` edited there or, with no `sessions`, if any agent did.
 */
export function workElsewhere(project: Project, sessions?: readonly (string | null | undefined)[]): string[] {
  const { repo, root, stateDir, warn } = project;
  if (!repo || repo.root === repo.gitDir) return [];
  const sentence = (what: string, tree: WorkTree, target = "."): string =>
    `${what} ${relative(root, tree.root)}. To see it: cd ${shellQuote(tree.root)} && ccr show ${target}`;
  const inSubmodules = submodulesOf(repo)
    .filter(hasUncommitted)
    .map((tree) => sentence("There is uncommitted work in the submodule", tree));

  const others = otherWorkTrees(repo);
  const store = others.length > 0 ? new Store(stateDir, warn) : null;
  const inWorkTrees = others.flatMap((tree) => {
    const isNested = relativePathInside(root, tree.root) !== null;
    const edits =
      store
        ?.entriesIn(tree)
        .filter(({ session }) => !sessions || [currentSession(), ...sessions].includes(session ?? "")) ?? [];
    if ((isNested || edits.length > 0) && hasUncommitted(tree))
      return sentence("There is uncommitted work in the work tree", tree);
    // Old work trees pile up, so their commits are named only where there is nothing else to show.
    const [tip, head] = isNested && !sessions ? [resolveCommit(tree.repo, "HEAD"), resolveCommit(repo, "HEAD")] : [];
    return tip && head && !isAncestor(repo, tip, head)
      ? sentence("There are unmerged commits in the work tree", tree, `${shortId(head)}..HEAD`)
      : [];
  });
  return [...inSubmodules, ...inWorkTrees];
}
