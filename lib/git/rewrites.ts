import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listFolder, readText, remove } from "../support/files.js";
import { splitLines } from "../support/text.js";
import { listCommits, resolveCommit, type Commit } from "./commits.js";
import { tryGit, type Repo } from "./run.js";

// What git, and the marks that hooks/git.sh leaves in the git folder, tell of where a commit came from.

const MAX_UNDONE = 200;

export const COMMIT_ID = /\b(?:[0-9a-f]{64}|[0-9a-f]{40})\b/g;

type Mark = "CCR_BASE" | "CCR_SOURCES" | "CCR_AMENDED" | "CCR_OWED";

export function readMark(repo: Repo, name: Mark): string {
  return readText(join(repo.gitDir, name)) ?? "";
}

/** Reads a mark, and removes it. */
export function takeMark(repo: Repo, name: Mark): string {
  const text = readMark(repo, name);
  if (text) remove(join(repo.gitDir, name));
  return text;
}

export function leaveMark(repo: Repo, name: "CCR_DONE" | "CCR_ORIG_HEAD", text: string): void {
  writeFileSync(join(repo.gitDir, name), `${text}\n`);
}

export function removeMarks({ gitDir }: Repo): void {
  for (const name of listFolder(gitDir)) if (name.startsWith("CCR_")) remove(join(gitDir, name));
}

/** The value of ORIG_HEAD, which every reset sets, if it is new since it was last marked as seen. */
export function unseenReset(repo: Repo): string | null {
  const isReftable = existsSync(join(repo.commonDir, "reftable"));
  const now = isReftable ? resolveCommit(repo, "ORIG_HEAD") : readText(join(repo.gitDir, "ORIG_HEAD"))?.trim();
  return now && now !== readText(join(repo.gitDir, "CCR_ORIG_HEAD"))?.trim() ? now : null;
}

/** Newest first, each line as `<HEAD afterwards> reset: moving to HEAD~2`. Empty where the reflog is off. */
function reflog(repo: Repo, count: number): string[] {
  return splitLines(
    tryGit(repo, ["log", "--walk-reflogs", `--max-count=${count}`, "--format=%H %gs", "HEAD", "--"]).stdout.toString(),
  );
}

/** The commit that `commit`, just made, replaces. */
export function amendedBy(repo: Repo, { id, parents }: Commit): string | null {
  const [base] = takeMark(repo, "CCR_BASE").match(COMMIT_ID) ?? [];
  if (base && parents.includes(base)) return null;
  // --no-verify leaves no mark, or the one of a commit that was abandoned.
  const [latest, before] = reflog(repo, 2);
  const fromReflog = latest?.startsWith(`${id} commit (amend)`) ? before?.split(" ")[0] : undefined;
  const old = latest?.startsWith(id) ? fromReflog : base;
  return old && old !== id ? old : null;
}

/** The commits that resets have taken off the branch since the last commit, or the one before `made`. Oldest first. */
export function undoneCommits(repo: Repo, made: boolean): string[] {
  const log = reflog(repo, 40);
  const tips: string[] = [];
  for (let index = made ? 1 : 0; index < log.length && !/^\w+ commit/.test(log[index] ?? ""); index++) {
    const before = log[index + 1]?.split(" ")[0];
    if (before && /^\w+ reset:/.test(log[index] ?? "")) tips.push(before);
  }
  if (tips.length === 0) return [];
  return listCommits(repo, ["--topo-order", `--max-count=${MAX_UNDONE}`, ...tips, "--not", "HEAD"])
    .map(({ id }) => id)
    .reverse();
}

/** The commit that a rebase under way is building on. */
export function rebaseOnto(repo: Repo): string | null {
  const text = ["rebase-merge", "rebase-apply"]
    .map((folder) => readText(join(repo.gitDir, folder, "onto")))
    .find(Boolean);
  return text?.match(COMMIT_ID)?.[0] ?? null;
}
