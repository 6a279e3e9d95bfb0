import { join } from "node:path";
import type { PathRules } from "../config/path-rules.js";
import {
  changesBetween,
  changesInWorkTree,
  changesOfCommits,
  type CommitWithChanges,
  type FileStatus,
  type PathChange,
} from "../git/changes.js";
import { unchangedFiles } from "../git/hash-files.js";
import { findObjects } from "../git/objects.js";
import type { Repo } from "../git/run.js";
import { chunks, compareText, sum, unique } from "../support/collections.js";
import { LIMITS, MIB } from "../support/limits.js";
import { diffLines, type Block } from "./blocks.js";
import {
  asWindows1252,
  newReadBudget,
  readBlobContents,
  readDiskContent,
  type FileContent,
  type ReadBudget,
} from "./content.js";
import { convertedContents } from "./converted-files.js";
import type { ImageContent } from "./images.js";
import { isSafeRelativePath } from "./tree.js";

/** Why a changed file has no lines to show. */
type OpaqueReason = "sensitive" | "binary" | "too-large" | "submodule";

export interface FileDiff {
  path: string;
  /** Set for a rename only. */
  oldPath: string | null;
  status: FileStatus;
  opaque: OpaqueReason | null;
  /** Identifies the new content of a binary or oversized file. */
  digest: string | null;
  /** All lines of each side. They are empty if the side has no file, or if the file is opaque. */
  oldLines: readonly string[];
  newLines: readonly string[];
  blocks: readonly Block[];
  /** Which sides were read as Latin-1. */
  latin1?: { old?: boolean; new?: boolean };
  modes?: PathChange["modes"];
  /** Set where both sides have lines, and only one of them ends with a newline. */
  lastNewline?: "added" | "removed";
  /** The sides of a binary file that are pictures. */
  images?: { old?: ImageContent; new?: ImageContent };
}

/** Two states of a repository. A null `base` is the empty tree; a null `head` is the work tree. */
interface Sides {
  base: string | null;
  head: string | null;
}

type FileName = Pick<FileDiff, "path" | "oldPath" | "status" | "modes">;

export function opaqueFile(name: FileName, opaque: OpaqueReason, digest: string | null = null): FileDiff {
  const { path, oldPath, status, modes } = name;
  return { path, oldPath, status, modes, opaque, digest, oldLines: [], newLines: [], blocks: [] };
}

const imageIn = (content: FileContent | null): ImageContent | undefined =>
  content?.kind === "binary" ? content.image : undefined;

/** A null content means that the file does not exist on that side. */
export function diffFile(name: FileName, before: FileContent | null, after: FileContent | null): FileDiff {
  const images = { old: imageIn(before), new: imageIn(after) };
  if (after && after.kind !== "text") return { ...opaqueFile(name, after.kind, after.digest), images };
  if (before && before.kind !== "text") return { ...opaqueFile(name, before.kind), images };
  const [oldLines, newLines] = [before?.lines ?? [], after?.lines ?? []];
  const { path, oldPath, status, modes } = name;
  const latin1 = { old: before?.isLatin1, new: after?.isLatin1 };
  const blocks = diffLines(oldLines, newLines);
  const endsDiffer = oldLines.length > 0 && newLines.length > 0 && before?.lacksLastNewline !== after?.lacksLastNewline;
  const lastNewline = endsDiffer ? (after?.lacksLastNewline ? "removed" : "added") : undefined;
  return { path, oldPath, status, modes, opaque: null, digest: null, oldLines, newLines, blocks, latin1, lastNewline };
}

/** The diff of two versions of a text file. */
export function diffOfLines(path: string, oldLines: readonly string[], newLines: readonly string[]): FileDiff {
  const blocks = diffLines(oldLines, newLines);
  return { path, oldPath: null, status: "modified", opaque: null, digest: null, oldLines, newLines, blocks };
}

/** Converts Latin-1 lines to Windows-1252. The result is only for display, since its fingerprints differ. */
export function decodeForDisplay(file: FileDiff): FileDiff {
  const { oldLines, newLines, latin1 } = file;
  return {
    ...file,
    oldLines: latin1?.old ? oldLines.map(asWindows1252) : oldLines,
    newLines: latin1?.new ? newLines.map(asWindows1252) : newLines,
  };
}

function sameContent(before: FileContent | null, after: FileContent | null): boolean {
  if (!before || !after) return before === after;
  if (before.kind !== "text") return after.kind !== "text" && before.digest === after.digest;
  if (after.kind !== "text") return false;
  return before.lines.length === after.lines.length && before.lines.every((line, at) => line === after.lines[at]);
}

/** How many commits' lists of files are read in one git call. */
const LISTED_COMMITS = 1024;
/** How much of the commits' content is read in one git call, and is in memory at once. One commit may have more. */
const COMMIT_BATCH_BYTES = 6 * MIB;

const blobsOf = (changes: readonly PathChange[]): string[] =>
  changes.flatMap(({ oldBlob, newBlob, submodule }) =>
    submodule ? [] : [oldBlob, newBlob].filter((id) => id !== null),
  );

const pathsOf = ({ path, oldPath }: PathChange): string[] => (oldPath ? [path, oldPath] : [path]);

/**
 * Returns the changed files, sorted by path. `paths` filters them by old or new path. git finds the changed and renamed
 * files, but their lines are compared by `diffLines`, so that a commit and an edit are diffed alike.
 */
export function readDiff(repo: Repo, { base, head }: Sides, rules: PathRules, paths?: readonly string[]): FileDiff[] {
  const narrowed = !head && isOnePath(paths) ? changesInWorkTree(repo, base, paths) : null;
  const all = (): PathChange[] => (head ? changesBetween(repo, base, head) : changesInWorkTree(repo, base));
  const changes = narrowed && !narrowed.some(mayBeRenamed) ? narrowed : all();
  rules.preload(changes.flatMap(pathsOf));
  return readDiffs(repo, [changesToRead(changes, rules, paths)], rules)[0] ?? [];
}

/** Like `readDiff`, for each commit against its first parent. It batches the git calls across commits. */
export function* readCommitDiffs(
  repo: Repo,
  commits: readonly CommitWithChanges[],
  rules: PathRules,
  paths?: readonly string[],
): Generator<FileDiff[], undefined> {
  const toDiff = commits.map((commit) => ({ ...commit, paths }));
  for (const batch of readDiffBatches(repo, toDiff, rules)) yield* batch;
}

export interface CommitToDiff extends CommitWithChanges {
  /** The files that are wanted, by old or new path. Without it, all are. */
  paths?: readonly string[];
}

/** The commits' diffs, as many at a time as are read together. */
export function* readDiffBatches(
  repo: Repo,
  commits: readonly CommitToDiff[],
  rules: PathRules,
): Generator<FileDiff[][], undefined> {
  for (const some of chunks(commits, LISTED_COMMITS)) {
    const [commonPaths, ...otherPaths] = unique(some.map(({ paths }) => paths));
    const all = commitChanges(repo, some, otherPaths.length === 0 ? commonPaths : undefined);
    rules.preload(all.flat().flatMap(pathsOf));
    const lists = all.map((changes, index) => changesToRead(changes, rules, some[index]?.paths));
    for (const batch of batchesBySize(repo, lists)) yield readDiffs(repo, batch, rules);
  }
}

/** A batch shares the byte limit of one diff, so it must stay far below that, or one commit would crowd out another. */
function batchesBySize(repo: Repo, lists: PathChange[][]): PathChange[][][] {
  const ids = unique(lists.flatMap(blobsOf));
  // So few files cannot reach the limit, and need not wait for their sizes.
  if (lists.length === 1 || ids.length * LIMITS.fileBytes <= LIMITS.diffBytes) return [lists];
  const sizes = new Map(findObjects(repo, ids).map((object) => [object?.id, object?.size]));
  const batches: PathChange[][][] = [];
  let bytes = Infinity;
  for (const changes of lists) {
    const size = sum(blobsOf(changes), (id) => sizes.get(id) ?? 0);
    bytes += size;
    if (bytes > COMMIT_BATCH_BYTES) {
      batches.push([]);
      bytes = size;
    }
    batches.at(-1)?.push(changes);
  }
  return batches;
}

/** A single path is passed to git, so that the time does not depend on the size of the repository or commit. */
function isOnePath(paths: readonly string[] | undefined): boolean {
  return paths?.length === 1 && paths.every(isSafeRelativePath);
}

/** An added or deleted file may be half of a rename, which only the unfiltered diff shows. */
const mayBeRenamed = ({ status }: PathChange): boolean => status !== "modified";

function commitChanges(repo: Repo, commits: readonly CommitWithChanges[], paths?: readonly string[]): PathChange[][] {
  if (!isOnePath(paths)) return changesOfCommits(repo, commits);
  const narrowed = changesOfCommits(repo, commits, paths);
  const withChanges = commits.map((commit, index) => {
    const changes = narrowed[index] ?? [];
    return commit.parents.length > 0 && changes.some(mayBeRenamed) ? commit : { ...commit, changes };
  });
  return changesOfCommits(repo, withChanges);
}

/** Sorted by path. A deleted or renamed sensitive file is always read, because a wanted file may be it under a new name. */
function changesToRead(changes: readonly PathChange[], rules: PathRules, paths?: readonly string[]): PathChange[] {
  const wanted = paths && new Set(paths);
  const isWanted = (change: PathChange): boolean => !wanted || pathsOf(change).some((name) => wanted.has(name));
  const isRemovedSensitive = (change: PathChange): boolean =>
    /deleted|renamed/.test(change.status) && pathsOf(change).some(rules.isSensitive);
  return changes
    .filter((change) => !rules.isLeftOut(change.path) && (isWanted(change) || isRemovedSensitive(change)))
    .sort((a, b) => compareText(a.path, b.path));
}

function readDiffs(repo: Repo, lists: readonly PathChange[][], rules: PathRules): FileDiff[][] {
  const budget = newReadBudget();
  const blobs = readBlobContents(repo, lists.flatMap(blobsOf), budget);
  return lists.map((changes) => diffChanges(repo, changes, rules, blobs, budget));
}

function diffChanges(
  repo: Repo,
  changes: readonly PathChange[],
  rules: PathRules,
  blobs: ReadonlyMap<string, FileContent>,
  budget: ReadBudget,
): FileDiff[] {
  const blob = (id: string | null): FileContent | null => blobs.get(id ?? "") ?? null;
  const isOnDisk = ({ newBlob, status, submodule }: PathChange): boolean =>
    newBlob === null && status !== "deleted" && !submodule;
  const isSensitive = (change: PathChange): boolean => pathsOf(change).some(rules.isSensitive);
  const pathsToRead = changes.filter((change) => isOnDisk(change) && !isSensitive(change)).map(({ path }) => path);
  const converted = convertedContents(repo, pathsToRead, budget);
  const read = changes.map((change) => {
    const after = isOnDisk(change)
      ? (converted.get(change.path) ?? readDiskContent(join(repo.root, change.path), budget))
      : blob(change.newBlob);
    return { change, before: blob(change.oldBlob), after, sensitive: isSensitive(change) };
  });
  const mayBeOnlyTouched = read.flatMap(({ change, before, after, sensitive }) => {
    if (!isOnDisk(change) || change.status !== "modified" || change.modes) return [];
    const isComparable = !sensitive && before?.kind === "text" && after?.kind === "text";
    return isComparable && !sameContent(before, after) ? [] : [change];
  });
  const unchanged = unchangedFiles(repo, mayBeOnlyTouched);
  // git may pair the wrong files as a rename if their content is equal, so added files are checked by content.
  const sensitiveContents = read
    .flatMap(({ sensitive, change, before }) => (sensitive && change.status !== "modified" ? [before] : []))
    .filter((content) => content?.kind === "text" && content.lines.length > 0);

  return read.flatMap(({ change, before, after, sensitive }) => {
    if (change.submodule) return [opaqueFile(change, "submodule")];
    if (unchanged.has(change.path)) return [];
    const isCopy = change.status === "added" && sensitiveContents.some((content) => sameContent(content, after));
    return [sensitive || isCopy ? opaqueFile(change, "sensitive") : diffFile(change, before, after)];
  });
}
