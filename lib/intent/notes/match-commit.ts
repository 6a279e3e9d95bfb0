import { existsSync } from "node:fs";
import { join } from "node:path";
import { diffLines } from "../../diff/blocks.js";
import { warnAboutLargeFiles } from "../../diff/change-limits.js";
import { readDiskContent } from "../../diff/content.js";
import type { FileDiff } from "../../diff/files.js";
import type { Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { groupBy } from "../../support/collections.js";
import { asCandidates, entriesById, idsIn, match, pathsOf, type Candidate } from "../match/match.js";
import { followMoves, vanishedFiles } from "../match/moves.js";
import { entriesAsMatched } from "../match/spans.js";
import type { Entry } from "../store/entry.js";
import { storiesHeldBy, type StoredStory } from "../store/story.js";
import type { Note } from "./note.js";

export interface CommitMatch {
  note: Pick<Note, "entries" | "stories">;
  /** The pending entries that have nothing left to explain. */
  usedUp: string[];
}

/** For the files that were committed in part: the whole change, and what is left of it in the work tree. */
function partlyCommitted(root: string, files: readonly FileDiff[]): { whole: FileDiff[]; rest: FileDiff[] } {
  const [whole, rest]: [FileDiff[], FileDiff[]] = [[], []];
  for (const file of files) {
    const now = file.opaque ? null : readDiskContent(join(root, file.path));
    const blocks = now?.kind === "text" ? diffLines(file.newLines, now.lines) : [];
    if (now?.kind !== "text" || blocks.length === 0) continue;
    whole.push({ ...file, newLines: now.lines, blocks: diffLines(file.oldLines, now.lines) });
    rest.push({ ...file, status: "modified", oldLines: file.newLines, newLines: now.lines, blocks });
  }
  return { whole, rest };
}

/** Matches a commit's diff with pending entries, and with `inherited` ones from the commits that it was made from. */
export function matchCommit(
  project: Project,
  files: readonly FileDiff[],
  pending: readonly Entry[],
  inherited: readonly Candidate[],
  stories: readonly StoredStory[],
  _around?: { commit: Commit; elsewhere: readonly Entry[] },
): CommitMatch {
  warnAboutLargeFiles(files, pathsOf(pending), project.warn);
  const own = asCandidates(pending);
  const { whole, rest } = partlyCommitted(project.root, pending.length > 0 ? files : []);
  const confirmed = new Set(match(own, whole).flatMap(({ found }) => [...found]));
  for (const candidate of own) if (confirmed.has(candidate.entry.id)) candidate.certainty = "confirmed";

  const recorded = [...inherited, ...own];
  const recordedEntries = recorded.map(({ entry }) => entry);
  const candidates = followMoves(recorded, files, vanishedFiles(project.root, recordedEntries));
  const matches = match(candidates, files);
  const staying = new Set([
    ...matches.flatMap(({ unfinished }) => [...unfinished]),
    ...match(own, rest).flatMap((left) => idsIn(left).explaining),
  ]);
  const entries = entriesAsMatched(matches, entriesById(candidates));
  return {
    note: { entries, stories: storiesHeldBy(stories, new Set(entries.map(({ id }) => id)), matches) },
    usedUp: matches.flatMap(({ found }) => [...found]).filter((id) => !staying.has(id)),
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
