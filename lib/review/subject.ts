import { buildChange } from "../change/build.js";
import type { Change, ChangedFile } from "../change/change.js";
import { explain } from "../change/explain.js";
import { loadChange } from "../change/load.js";
import { frozenTarget, ownBranchTarget, UNCOMMITTED, type Target } from "../change/target.js";
import { readDiff } from "../diff/files.js";
import { resolveCommit } from "../git/commits.js";
import { freezeWorkTree } from "../git/freeze.js";
import { requireRepo } from "../git/locate.js";
import { findObjects } from "../git/objects.js";
import type { Project } from "../git/project.js";
import { git, type Repo } from "../git/run.js";
import { readRecord } from "../intent/sync.js";
import { CcrError } from "../support/errors.js";
import { PROJECT_CONFIG } from "../state/layout.js";
import { linesOfKind } from "./diff-text.js";
import { isBlankOrReview } from "./output/recognise.js";
import type { ReviewOptions } from "./review.js";
import { savedReviews, type Saved } from "./saved.js";
import { isOversized, selectFiles } from "./select.js";

/** A change to review, and what to call it later. */
export interface Subject {
  change: Change;
  name: string;
}

export async function changeOf(project: Project, target: Target, warnings: readonly string[]): Promise<Change> {
  const { store } = await readRecord(project);
  return buildChange(project, await explain(project, store, target), warnings);
}

/** Its oldest commit would seem to add the whole project. */
const SHALLOW = "This shallow clone lacks the commit that the change starts from. Run git fetch --unshallow.";

type Filters = Pick<ReviewOptions, "paths" | "exclude" | "strict">;

function hasUncommittedWork({ repo, rules }: Project): boolean {
  return repo !== null && readDiff(repo, { base: resolveCommit(repo, "HEAD"), head: null }, rules).length > 0;
}

function isShallow(repo: Repo): boolean {
  return git(repo, ["rev-parse", "--is-shallow-repository"]).trim() === "true";
}

function hasTrackedChanges(repo: Repo): boolean {
  return git(repo, ["status", "--porcelain", "--untracked-files=no"]) !== "";
}

/** New from `ccr review init` or an earlier export, or just opened by a shell for this command's output. */
function isOwnFile(file: ChangedFile): boolean {
  const lines = linesOfKind(file, "added").map(({ text }) => text);
  return file.status === "added" && (file.path === PROJECT_CONFIG || isBlankOrReview(lines.join("\n")));
}

function hasWork({ change }: Subject, filters: Filters): boolean {
  const { files, skipped } = selectFiles(change.files, filters, 0);
  return files.some((file) => !isOwnFile(file)) || skipped.some(isOversized);
}

/** With no target: the uncommitted work if any of it can be reviewed, else the branch, else the last commit. */
async function firstFit(project: Project, filters: Filters, warnings: readonly string[]): Promise<Subject> {
  const load = async (name: string): Promise<Subject> => ({
    name,
    change: (await loadChange(project, name, warnings)).change,
  });
  const uncommitted = await load(UNCOMMITTED.name);
  const { repo } = project;
  if (!repo || !resolveCommit(repo, "HEAD")) return uncommitted;
  if (hasWork(uncommitted, filters)) {
    // In CI, an earlier step may have left a file behind, which must not be all that a gate sees.
    const branch = filters.strict && !hasTrackedChanges(repo) && ownBranchTarget(project, repo);
    if (!branch) return uncommitted;
    const both = { ...branch, title: `${branch.title}, and untracked files`, head: null };
    return { name: branch.name, change: await changeOf(project, both, warnings) };
  }
  const committed = await load(ownBranchTarget(project, repo)?.name ?? "last commit");
  return hasWork(committed, filters) || uncommitted.change.files.length === 0 ? committed : uncommitted;
}

export async function loadSubject(
  project: Project,
  text: string | undefined,
  filters: Filters,
  warnings: readonly string[],
): Promise<Subject> {
  const { repo, root, warn } = project;
  const { change, name } =
    text === undefined
      ? await firstFit(project, filters, warnings)
      : { name: text, change: (await loadChange(project, text, warnings)).change };
  if (!repo && change.files.length === 0)
    throw new CcrError("NO_REPO", `${root} is not in a git repository, and ccr has recorded no edit there.`);
  if (repo && change.target.base === null && change.target.commits.length > 0 && isShallow(repo))
    throw new CcrError("BAD_TARGET", SHALLOW);
  if (repo && change.target.head === resolveCommit(repo, "HEAD") && change.target.head && hasUncommittedWork(project))
    warn("This reviews committed work. The uncommitted changes are no part of it.");
  return { name, change: { ...change, warnings: [...warnings] } };
}

/** The tree or commit that a change ends at, for a later delta. */
export function treeOf({ repo, rules }: Project, { target }: Change): string | null {
  return target.head ?? (repo && freezeWorkTree(repo, rules, resolveCommit(repo, "HEAD")));
}

/** What changed in the work tree since the last review of it that finished. */
export async function loadDelta(project: Project, warnings: readonly string[]): Promise<Subject & { earlier: Saved }> {
  const repo = requireRepo(project, "--delta");
  for (const earlier of savedReviews(project)) {
    const { tree, review } = earlier;
    if (!tree || review.partial || review.target.kind === "pull" || review.files.length === 0) continue;
    if (!findObjects(repo, [tree])[0]) break;
    const head = freezeWorkTree(repo, project.rules, resolveCommit(repo, "HEAD"));
    const target = frozenTarget(repo, "Changes since the last review", { base: tree, head, since: review.at });
    return { change: await changeOf(project, target, warnings), name: "delta", earlier };
  }
  throw new CcrError("NOT_FOUND", "--delta needs an earlier review that finished. Run ccr review first.");
}
