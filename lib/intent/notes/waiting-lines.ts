import { changedLines } from "../../diff/blocks.js";
import { readCommitDiffs, readDiff, type FileDiff } from "../../diff/files.js";
import { commitsById, listCommits, resolveCommit, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { fingerprintOf, TELLING_WEIGHT, unpack, weightOf } from "../match/fingerprint.js";
import type { Entry } from "../store/entry.js";

// A commit may hold only a part of an entry, while the rest waits in another file or in a stash.

const MAX_STASHES = 10;

/** The telling lines that entries wrote, by entry id, without those that a later entry removed again. */
function linesWritten(entries: readonly Entry[]): Map<string, string[]> {
  const removedLater = new Set<string>();
  const written = new Map<string, string[]>();
  for (const { id, file, spans } of entries.toReversed()) {
    const added = spans.flatMap((span) => unpack(span.added));
    written.set(
      id,
      added.filter((one) => weightOf(one) >= TELLING_WEIGHT && !removedLater.has(file + one)),
    );
    for (const span of spans) for (const one of unpack(span.removed)) removedLater.add(file + one);
  }
  return written;
}

/** The stashes, and the commits in which they keep untracked files. */
function stashCommits(repo: Repo): Commit[] {
  if (!resolveCommit(repo, "refs/stash")) return [];
  const stashes = listCommits(repo, ["--walk-reflogs", `--max-count=${MAX_STASHES}`, "refs/stash"]);
  return [
    ...stashes,
    ...commitsById(
      repo,
      stashes.flatMap(({ parents }) => parents.slice(2)),
    ).values(),
  ];
}

function addedFingerprints(files: readonly FileDiff[]): Set<string> {
  return new Set(
    files.flatMap(({ blocks, newLines }) =>
      changedLines(blocks, "new").map((line) => fingerprintOf(newLines[line] ?? "")),
    ),
  );
}

/** The ids of those of `entries` with a line that `committed` lacks, and that the work tree or a stash adds. */
export function waitingElsewhere(
  { repo, rules }: Project,
  commit: Commit,
  entries: readonly Entry[],
  committed: readonly FileDiff[],
): string[] {
  const added = addedFingerprints(committed);
  let all: Set<string> | undefined;
  // Most lines are among the added ones, which are far fewer.
  const isCommitted = (one: string): boolean =>
    added.has(one) || (all ??= new Set(committed.flatMap(({ newLines }) => newLines.map(fingerprintOf)))).has(one);
  const missing = [...linesWritten(entries)].map(([id, lines]) => ({
    id,
    lines: lines.filter((one) => !isCommitted(one)),
  }));
  if (!repo || missing.every(({ lines }) => lines.length === 0)) return [];
  const diffs = [
    readDiff(repo, { base: commit.id, head: null }, rules),
    ...readCommitDiffs(repo, stashCommits(repo), rules),
  ];
  const waiting = addedFingerprints(diffs.flat());
  return missing.filter(({ lines }) => lines.some((one) => waiting.has(one))).map(({ id }) => id);
}
