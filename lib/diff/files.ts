import { join } from "node:path";
import {
  changesBetween,
  changesInWorkTree,
  changesOfCommits,
  type DescribedCommit,
  type FileStatus,
  type PathChange,
} from "../git/changes.js";
import type { Repo } from "../git/run.js";
import { chunks, compareText } from "../support/collections.js";
import type { PathRules } from "../config/path-rules.js";
import { asWindows1252, newBudget, readBlobContents, readDiskContent, type Budget, type Content } from "./content.js";
import { diffLines, type Block } from "./blocks.js";
import { staysInside } from "./tree.js";

/** Why a changed file has no lines to show. */
export type Opacity = "sensitive" | "binary" | "too-large" | "submodule";

export interface FileDiff {
  path: string;
  /** Set for a rename only. */
  oldPath: string | null;
  status: FileStatus;
  opaque: Opacity | null;
  /** Identifies the new content of a binary or oversized file. */
  digest: string | null;
  /** Both sides whole. Empty for a side with no file, and for an opaque file. */
  oldLines: readonly string[];
  newLines: readonly string[];
  blocks: readonly Block[];
  /** Which sides were read as Latin-1. */
  latin1?: { old?: boolean; new?: boolean };
}

/** Two states of a repository. A null `base` is the empty tree; a null `head` is the work tree. */
export interface Sides {
  base: string | null;
  head: string | null;
}

type FileName = Pick<FileDiff, "path" | "oldPath" | "status">;

export function opaqueFile(
  { path, oldPath, status }: FileName,
  opaque: Opacity,
  digest: string | null = null,
): FileDiff {
  return { path, oldPath, status, opaque, digest, oldLines: [], newLines: [], blocks: [] };
}

/** A null content stands for no file. */
export function diffFile(name: FileName, before: Content | null, after: Content | null): FileDiff {
  if (after && after.kind !== "text") return opaqueFile(name, after.kind, after.digest);
  if (before && before.kind !== "text") return opaqueFile(name, before.kind);
  const [oldLines, newLines] = [before?.lines ?? [], after?.lines ?? []];
  const { path, oldPath, status } = name;
  return {
    path,
    oldPath,
    status,
    opaque: null,
    digest: null,
    oldLines,
    newLines,
    blocks: diffLines(oldLines, newLines),
    latin1: { old: before?.isLatin1, new: after?.isLatin1 },
  };
}

/** The same file with its lines as their writer saw them. Those are for showing: they have other fingerprints. */
export function asShown(file: FileDiff): FileDiff {
  const { oldLines, newLines, latin1 } = file;
  return {
    ...file,
    oldLines: latin1?.old ? oldLines.map(asWindows1252) : oldLines,
    newLines: latin1?.new ? newLines.map(asWindows1252) : newLines,
  };
}

function sameContent(before: Content | null, after: Content | null): boolean {
  if (!before || !after) return before === after;
  if (before.kind !== "text") return after.kind !== "text" && before.digest === after.digest;
  if (after.kind !== "text") return false;
  return before.lines.length === after.lines.length && before.lines.every((line, at) => line === after.lines[at]);
}

/** How many commits' files are in memory at once. */
const COMMITS_AT_ONCE = 64;

const names = ({ path, oldPath }: PathChange): string[] => (oldPath ? [path, oldPath] : [path]);

/**
 * The changed files, by path; with `paths`, only those that have one of them on either side. git says which files
 * changed and which were renamed. Their lines are compared here, by the code that also compares an edit's two sides.
 */
export function readDiff(repo: Repo, { base, head }: Sides, rules: PathRules, paths?: readonly string[]): FileDiff[] {
  const changes = head ? changesBetween(repo, base, head) : workTreeChanges(repo, base, paths);
  return readDiffs(repo, [changes], rules, paths)[0] ?? [];
}

/** The same for each commit against its first parent, with a few git calls for many commits rather than for each. */
export function* readCommitDiffs(
  repo: Repo,
  commits: readonly DescribedCommit[],
  rules: PathRules,
  paths?: readonly string[],
): Generator<FileDiff[], undefined> {
  for (const some of chunks(commits, COMMITS_AT_ONCE))
    yield* readDiffs(repo, commitChanges(repo, some, paths), rules, paths);
}

/** A look at one path costs the same in a repository or a commit of any size. */
function isOnePath(paths: readonly string[] | undefined): boolean {
  return paths?.length === 1 && paths.every(staysInside);
}

/** Only the whole list tells whether a file that came or went was renamed. */
function mayBeRenamed(changes: readonly PathChange[]): boolean {
  return changes.some(({ status }) => status !== "modified");
}

function workTreeChanges(repo: Repo, base: string | null, paths?: readonly string[]): PathChange[] {
  const narrow = isOnePath(paths) ? changesInWorkTree(repo, base, paths) : null;
  return narrow && !mayBeRenamed(narrow) ? narrow : changesInWorkTree(repo, base);
}

function commitChanges(repo: Repo, commits: readonly DescribedCommit[], paths?: readonly string[]): PathChange[][] {
  if (!isOnePath(paths)) return changesOfCommits(repo, commits);
  const narrow = changesOfCommits(repo, commits, paths);
  const settled = commits.map((commit, index) => {
    const changes = narrow[index] ?? [];
    return commit.parents.length > 0 && mayBeRenamed(changes) ? commit : { ...commit, changes };
  });
  return changesOfCommits(repo, settled);
}

function readDiffs(
  repo: Repo,
  lists: readonly PathChange[][],
  rules: PathRules,
  paths?: readonly string[],
): FileDiff[][] {
  const wanted = paths && new Set(paths);
  // A sensitive file that went is always looked at, in case a wanted one is the same file under a new name.
  const isWanted = (change: PathChange): boolean => !wanted || names(change).some((name) => wanted.has(name));
  const isGoneSecret = (change: PathChange): boolean =>
    /deleted|renamed/.test(change.status) && names(change).some(rules.isSensitive);
  const chosen = lists.map((changes) =>
    changes
      .filter((change) => !rules.isLeftOut(change.path) && (isWanted(change) || isGoneSecret(change)))
      .sort((a, b) => compareText(a.path, b.path)),
  );
  const budget = newBudget();
  const ids = chosen.flat().flatMap(({ oldBlob, newBlob, submodule }) => (submodule ? [] : [oldBlob, newBlob]));
  const blobs = readBlobContents(
    repo,
    ids.filter((id) => id !== null),
    budget,
  );
  return chosen.map((changes) => compare(repo, changes, rules, blobs, budget));
}

function compare(
  repo: Repo,
  changes: readonly PathChange[],
  rules: PathRules,
  blobs: ReadonlyMap<string, Content>,
  budget: Budget,
): FileDiff[] {
  const blob = (id: string | null): Content | null => blobs.get(id ?? "") ?? null;
  const read = changes.map((change) => {
    const onDisk = change.newBlob === null && change.status !== "deleted" && !change.submodule;
    const after = onDisk ? readDiskContent(join(repo.root, change.path), budget) : blob(change.newBlob);
    return { change, onDisk, before: blob(change.oldBlob), after, sensitive: names(change).some(rules.isSensitive) };
  });
  // Where several files have one content, git may pair a rename differently from how it was made.
  const secrets = read
    .flatMap(({ sensitive, change, before }) => (sensitive && change.status !== "modified" ? [before] : []))
    .filter((content) => content?.kind === "text" && content.lines.length > 0);

  return read.flatMap(({ change, onDisk, before, after, sensitive }) => {
    if (change.submodule) return [opaqueFile(change, "submodule")];
    const onlyTouched = onDisk && change.status === "modified" && !change.modeChanged && sameContent(before, after);
    if (onlyTouched) return [];
    const isCopy = change.status === "added" && secrets.some((secret) => sameContent(secret, after));
    return [sensitive || isCopy ? opaqueFile(change, "sensitive") : diffFile(change, before, after)];
  });
}
