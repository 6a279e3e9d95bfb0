import { join } from "node:path";
import { chunks } from "../support/collections.js";
import { modifiedAt } from "../support/files.js";
import { splitLines } from "../support/text.js";
import { git, gitFailure, gitQuery, onlyPaths, splitNul, tryGit, type Repo } from "./run.js";

/** This many ids fit on the command line of every system. */
export const IDS_PER_CALL = 400;

export interface Commit {
  id: string;
  parents: string[];
  author: string;
  /** ISO, with the author's offset. */
  date: string;
  /** Milliseconds since 1970, to the second. */
  committedAt: number;
  subject: string;
  /** The rest of the message, where it was read. */
  body?: string;
}

/** The commit that `revision` names, or null. `HEAD` names none before the first commit. */
export function resolveCommit(repo: Repo, revision: string): string | null {
  if (/^[-^]/.test(revision)) return null;
  const args = ["rev-parse", "--quiet", "--verify", `${revision}^{commit}`];
  const result = tryGit(repo, args);
  // For a missing reflog entry, git exits with 128 and prints nothing.
  if (result.status > 1 && result.stderr !== "") throw gitFailure(args, result);
  return result.status === 0 ? result.stdout.toString().trim() : null;
}

/** The `--format` that `parseCommit` reads. A caller may append more lines. */
export const COMMIT_FORMAT = "%H%n%P%n%an%n%aI%n%ct%n%s";
const COMMIT_LINES = COMMIT_FORMAT.split("%n").length;

export function parseCommit(record: string): Commit {
  const [id = "", parents = "", author = "", date = "", seconds = "", subject = ""] = record.split("\n");
  return { id, parents: parents ? parents.split(" ") : [], author, date, committedAt: Number(seconds) * 1000, subject };
}

/** Newest first. `selection` holds options and commit ids for `git log`, never a user's text. */
export function listCommits(repo: Repo, selection: readonly string[], { bodies = true } = {}): Commit[] {
  const format = `--format=${COMMIT_FORMAT}${bodies ? "%n%b" : ""}`;
  return splitNul(git(repo, ["log", "-z", "--no-notes", format, ...selection, "--"])).map((record) => ({
    ...parseCommit(record),
    body: record.split("\n").slice(COMMIT_LINES).join("\n"),
  }));
}

/** The commits of `HEAD`'s history since a time that change one of `paths`. For very many paths it gives them all. */
export function commitsChanging(repo: Repo, paths: readonly string[], sinceMs: number): Set<string> {
  const since = `--max-age=${Math.floor(Math.max(sinceMs, 0) / 1000)}`;
  return new Set(splitLines(git(repo, ["rev-list", "--full-history", since, "HEAD", ...onlyPaths(paths)])));
}

/** Those of `ids` that this clone has, by id. */
export function commitsById(repo: Repo, ids: readonly string[]): Map<string, Commit> {
  const commits = chunks(ids, IDS_PER_CALL).flatMap((batch) =>
    listCommits(repo, ["--no-walk", "--ignore-missing", ...batch]),
  );
  return new Map(commits.map((commit) => [commit.id, commit]));
}

/** In milliseconds, of those of `ids` that this clone has. Infinity if it has none. */
export function earliestCommitTime(repo: Repo, ids: readonly string[]): number {
  if (ids.length === 0) return Infinity;
  const args = ["rev-list", "--no-walk", "--ignore-missing", "--timestamp", "--stdin"];
  // <seconds> <id>, newest first
  const oldest = splitLines(git(repo, args, { input: `${ids.join("\n")}\n`, env: { GIT_NO_LAZY_FETCH: "1" } })).at(-1);
  return oldest ? parseInt(oldest, 10) * 1000 : Infinity;
}

export function findCommit(repo: Repo, revision: string): Commit | null {
  const id = resolveCommit(repo, revision);
  return id ? (listCommits(repo, ["-1", id])[0] ?? null) : null;
}

export function shortId(id: string): string {
  return id.slice(0, 7);
}

/** The id of the empty tree, which is the base of a root commit and of work before the first commit. */
export function emptyTree(repo: Repo): string {
  return git(repo, ["hash-object", "-t", "tree", "--stdin"], { input: "" }).trim();
}

/** The best common ancestor of `commit` and any of `others`. Null if they share no history. */
export function mergeBase(repo: Repo, commit: string, ...others: string[]): string | null {
  return gitQuery(repo, ["merge-base", commit, ...others])?.trim() ?? null;
}

/** Returns false if either commit is unknown. A commit is its own ancestor. */
export function isAncestor(repo: Repo, ancestor: string, commit: string): boolean {
  return tryGit(repo, ["merge-base", "--is-ancestor", ancestor, commit]).status === 0;
}

/** The latest time at which a commit can have been made. git rounds down to seconds; the object's mtime does not. */
export function latestCreationTime(
  { commonDir }: Repo,
  { id, committedAt }: Pick<Commit, "id" | "committedAt">,
): number {
  const written = modifiedAt(join(commonDir, "objects", id.slice(0, 2), id.slice(2)));
  return Math.min(committedAt + 1000, written ?? Infinity);
}
