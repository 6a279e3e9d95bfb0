import { buildChange } from "../../change/build.js";
import type { Change } from "../../change/change.js";
import type { ChangedFile } from "../../change/changed-file.js";
import { loadChange } from "../../change/load.js";
import { matchTarget } from "../../change/match-target.js";
import { frozenTarget, ownBranchTarget, resolveTarget, UNCOMMITTED, type Target } from "../../change/target.js";
import { readDiff } from "../../diff/files.js";
import { resolveCommit } from "../../git/commits.js";
import { freezeWorkTree } from "../../git/freeze.js";
import { requireRepo } from "../../git/locate.js";
import { findObjects } from "../../git/objects.js";
import type { Project } from "../../git/project.js";
import { git } from "../../git/run.js";
import { openRecord } from "../../intent/sync.js";
import { PROJECT_CONFIG } from "../../state/layout.js";
import { CcrError } from "../../support/errors.js";
import { isBlankOrReview } from "../output/recognise.js";
import { isOversized, selectFiles } from "../plan/select-files.js";
import { linesOfKind } from "../prompts/diff-text.js";
import type { ReviewOptions } from "../review.js";
import { savedReviews, type SavedReview } from "../store/saved-reviews.js";

/** A change to review, and the name of its target. */
export interface NamedChange {
  change: Change;
  name: string;
}

export async function buildChangeFor(project: Project, target: Target): Promise<Change> {
  const { store } = openRecord(project);
  return buildChange(project, await matchTarget(project, store, target));
}

/** The oldest commit of a shallow clone would seem to add the whole project. */
const SHALLOW = "This shallow clone lacks the commit that the change starts from. Run git fetch --unshallow.";

const LAST_COMMIT = "last commit";

type Filters = Pick<ReviewOptions, "paths" | "exclude" | "strict">;

/** Whether ccr made the file: a new config, an exported review, or the empty file that a shell's `>` just opened. */
function isMadeByCcr(file: ChangedFile): boolean {
  const lines = linesOfKind(file, "added").map(({ text }) => text);
  return file.status === "added" && (file.path === PROJECT_CONFIG || isBlankOrReview(lines.join("\n")));
}

function hasReviewableFiles({ change }: NamedChange, filters: Filters): boolean {
  const { files, skipped } = selectFiles(change.files, filters, 0);
  return files.some((file) => !isMadeByCcr(file)) || skipped.some(isOversized);
}

async function loadNamed(project: Project, name: string): Promise<NamedChange> {
  return { name, change: (await loadChange(project, openRecord(project), name)).change };
}

/** The default target is the uncommitted work if any can be reviewed, else the branch, else the last commit. */
async function loadDefaultTarget(project: Project, filters: Filters): Promise<NamedChange> {
  const uncommitted = await loadNamed(project, UNCOMMITTED.name);
  const { repo } = project;
  if (!repo || !resolveCommit(repo, "HEAD")) return uncommitted;
  if (hasReviewableFiles(uncommitted, filters)) {
    // In CI, an earlier step may have left an untracked file. The gate must then still see the commits.
    const onlyUntracked = filters.strict && git(repo, ["status", "--porcelain", "--untracked-files=no"]) === "";
    if (!onlyUntracked) return uncommitted;
    const target = ownBranchTarget(project, repo) ?? resolveTarget(project, LAST_COMMIT);
    const both = { ...target, title: `${target.title}, and untracked files`, head: null };
    return { name: target.name, change: await buildChangeFor(project, both) };
  }
  const committed = await loadNamed(project, ownBranchTarget(project, repo)?.name ?? LAST_COMMIT);
  return hasReviewableFiles(committed, filters) || uncommitted.change.files.length === 0 ? committed : uncommitted;
}

export async function loadChangeToReview(
  project: Project,
  text: string | undefined,
  filters: Filters,
): Promise<NamedChange> {
  const { repo, root, rules, warn } = project;
  const { change, name } =
    text === undefined ? await loadDefaultTarget(project, filters) : await loadNamed(project, text);
  const { base, head, commits } = change.target;
  if (!repo && change.files.length === 0)
    throw new CcrError("NO_REPO", `${root} is not in a git repository, and ccr has recorded no edit there.`);
  const hasNoBase = repo && base === null && commits.length > 0;
  if (hasNoBase && git(repo, ["rev-parse", "--is-shallow-repository"]).trim() === "true")
    throw new CcrError("BAD_TARGET", SHALLOW);
  const endsAtHead = repo && head && head === resolveCommit(repo, "HEAD");
  if (endsAtHead && readDiff(repo, { base: head, head: null }, rules).length > 0)
    warn("This reviews committed work. The uncommitted changes are no part of it.");
  return { name, change: { ...change, warnings: [...project.warnings] } };
}

/** Returns the tree or commit that a change ends at, from which a later --delta starts. */
export function reviewedTree({ repo, rules }: Project, { target }: Change): string | null {
  return target.head ?? (repo && freezeWorkTree(repo, rules, resolveCommit(repo, "HEAD")));
}

/** Loads what changed in the work tree since the last complete review. */
export async function loadDelta(project: Project): Promise<NamedChange & { earlier: SavedReview }> {
  const repo = requireRepo(project, "--delta");
  for (const earlier of savedReviews(project)) {
    const { tree, review } = earlier;
    if (!tree || review.partial || review.target.kind === "pull" || review.files.length === 0) continue;
    if (!findObjects(repo, [tree])[0]) break;
    const head = freezeWorkTree(repo, project.rules, resolveCommit(repo, "HEAD"));
    const target = frozenTarget(repo, "Changes since the last review", { base: tree, head, since: review.at });
    return { change: await buildChangeFor(project, target), name: "delta", earlier };
  }
  throw new CcrError("NOT_FOUND", "--delta needs an earlier review that finished. Run ccr review first.");
}
