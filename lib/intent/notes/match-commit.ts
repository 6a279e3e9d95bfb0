import { existsSync } from "node:fs";
import { join } from "node:path";
import { diffLines } from "../../diff/blocks.js";
import { warnAboutLargeFiles } from "../../diff/change-limits.js";
import { readDiskContent } from "../../diff/content.js";
import { convertedContents } from "../../diff/converted-files.js";
import { readCommitDiffs, type FileDiff } from "../../diff/files.js";
import { isSafeRelativePath } from "../../diff/tree.js";
import type { CommitWithChanges } from "../../git/changes.js";
import type { Project } from "../../git/project.js";
import { groupBy } from "../../support/collections.js";
import { fingerprintOf, TELLING_WEIGHT, unpack, weightOf } from "../match/fingerprint.js";
import {
  asCandidates,
  entriesById,
  fromOtherWorkTrees,
  idsIn,
  match,
  pathsOf,
  type Candidate,
} from "../match/match.js";
import { followMoves } from "../match/moves.js";
import { otherFilesOf } from "../match/other-files.js";
import { entriesAsMatched } from "../match/spans.js";
import type { Entry } from "../store/entry.js";
import { storiesHeldBy, type StoredStory } from "../store/story.js";
import type { Note } from "./note.js";
import { waitingElsewhere } from "./waiting-lines.js";

export interface CommitMatch {
  note: Pick<Note, "entries" | "stories">;
  /** The pending entries that have nothing left to explain. */
  usedUp: string[];
}

/** For the files that were committed in part: the whole change, and what is left of it in the work tree. */
function partlyCommitted({ repo, root }: Project, files: readonly FileDiff[]): { whole: FileDiff[]; rest: FileDiff[] } {
  const differing = files.flatMap((file) => {
    const onDisk = file.opaque ? null : readDiskContent(join(root, file.path));
    return onDisk?.kind === "text" && diffLines(file.newLines, onDisk.lines).length > 0 ? [{ file, onDisk }] : [];
  });
  const converted =
    repo &&
    convertedContents(
      repo,
      differing.map(({ file }) => file.path),
    );
  const [whole, rest]: [FileDiff[], FileDiff[]] = [[], []];
  for (const { file, onDisk } of differing) {
    const now = converted?.get(file.path) ?? onDisk;
    const blocks = now.kind === "text" ? diffLines(file.newLines, now.lines) : [];
    if (now.kind !== "text" || blocks.length === 0) continue;
    whole.push({ ...file, newLines: now.lines, blocks: diffLines(file.oldLines, now.lines) });
    rest.push({ ...file, status: "modified", oldLines: file.newLines, newLines: now.lines, blocks });
  }
  return { whole, rest };
}

/** Whether an entry has a telling line that is not in its file, neither in the commit nor in the work tree. */
function hasLostLines(root: string, candidates: readonly Candidate[], files: readonly FileDiff[]): boolean {
  const committed = new Map(files.map(({ path, newLines }) => [path, newLines]));
  return [...groupBy(candidates, ({ entry }) => entry.file)].some(([file, own]) => {
    const now = isSafeRelativePath(file) ? readDiskContent(join(root, file)) : null;
    const present = new Set(
      [...(committed.get(file) ?? []), ...(now?.kind === "text" ? now.lines : [])].map(fingerprintOf),
    );
    const written = own.flatMap(({ entry }) => entry.spans.flatMap(({ added }) => unpack(added)));
    return written.some((one) => weightOf(one) >= TELLING_WEIGHT && !present.has(one));
  });
}

/** `files`, and the commit's other files too if recorded lines may have moved there. */
function withOtherFiles(
  { repo, root, rules }: Project,
  commit: CommitWithChanges,
  files: readonly FileDiff[],
  candidates: readonly Candidate[],
): readonly FileDiff[] {
  if (!repo || commit.changes?.length === files.length || !hasLostLines(root, candidates, files)) return files;
  return readCommitDiffs(repo, [commit], rules).next().value ?? files;
}

/**
 * Matches a commit's diff with pending entries, with `inherited` ones from the commits that it was made from, and with
 * those that are pending `elsewhere`, in other work trees. `recordedFiles` need only have the files that they name.
 */
export function matchCommit(
  project: Project,
  recordedFiles: readonly FileDiff[],
  pending: readonly Entry[],
  inherited: readonly Candidate[],
  stories: readonly StoredStory[],
  { commit, elsewhere }: { commit: CommitWithChanges; elsewhere: readonly Entry[] },
): CommitMatch {
  const pendingPaths = pathsOf(pending);
  warnAboutLargeFiles(recordedFiles, pendingPaths, project.warn);
  const own = asCandidates(pending);
  const { whole, rest } = partlyCommitted(project, pending.length > 0 ? recordedFiles : []);
  const confirmed = new Set(match(own, whole).flatMap(({ found }) => [...found]));
  for (const candidate of own) if (confirmed.has(candidate.entry.id)) candidate.certainty = "confirmed";

  const candidates = [...fromOtherWorkTrees(elsewhere), ...inherited, ...own];
  const files = withOtherFiles(project, commit, recordedFiles, [...inherited, ...own]);
  const matches = match(candidates, files);
  followMoves(
    matches,
    candidates,
    otherFilesOf(project, { base: commit.parents[0] ?? null, head: commit.id }, pendingPaths),
  );
  const found = new Set(matches.flatMap((one) => [...one.found]));
  const staying = new Set([
    ...matches.flatMap(({ unfinished }) => [...unfinished]),
    ...match(own, rest).flatMap((left) => idsIn(left).explaining),
  ]);
  const done = pending.filter(({ id }) => found.has(id) && !staying.has(id));
  const waiting = new Set(waitingElsewhere(project, commit, done, files));
  const entries = entriesAsMatched(matches, entriesById(candidates));
  return {
    note: { entries, stories: storiesHeldBy(stories, new Set(entries.map(({ id }) => id)), matches) },
    usedUp: done.map(({ id }) => id).filter((id) => !waiting.has(id)),
  };
}

/** The entries of files that the agent made and deleted again. No commit will ever hold them. */
export function scratchEntries({ root }: Project, pending: readonly Entry[]): Entry[] {
  const isCreation = ({ spans: [span, ...more] }: Entry): boolean =>
    span !== undefined && more.length === 0 && span.before + span.after + span.removed === "";
  return [...groupBy(pending, ({ file }) => file)].flatMap(([file, entries]) =>
    isCreation(entries[0]) && entries.at(-1)?.deleted && !existsSync(join(root, file)) ? entries : [],
  );
}
