import { alignAddedLine } from "../diff/blocks.js";
import type { FileDiff } from "../diff/files.js";
import { blame, type BlameRange, type LineOrigin } from "../git/blame.js";
import { commitsById, type Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { normalizeLine } from "../intent/match/fingerprint.js";
import type { NoteReader } from "../intent/notes/note-reader.js";
import { Goal, goalsOf } from "../intent/store/goal.js";
import type { Store } from "../intent/store/store.js";
import { groupBy, unique } from "../support/collections.js";
import { redact } from "../support/redact.js";
import { hasText, withKnownGoal, type ShownEntry } from "./change.js";
import { matchEachCommit, type MatchedTarget } from "./match-target.js";

/** Why a line of the work tree is as it is. */
export interface LineReason {
  line: number;
  /** Null for a line that is not committed. */
  commit: string | null;
  subject: string | null;
  entries: ShownEntry[];
  earlier: ShownEntry[];
  /** The goal of the first of `entries` that has one. */
  goal: Goal | null;
}

/** A line that was asked about, and where it is in some commit. */
export interface LineToTrace extends LineOrigin {
  asked: number;
}

/** For a line that a diff only laid out anew, the old line where its text began. */
function lineBeforeFormatting({ blocks, oldLines, newLines }: FileDiff, position: number): number | null {
  const block = blocks.find(({ newStart, newEnd }) => newStart <= position && position < newEnd);
  if (!block) return null;
  const [removed, added] = [
    oldLines.slice(block.oldStart, block.oldEnd).map(normalizeLine),
    newLines.slice(block.newStart, block.newEnd).map(normalizeLine),
  ];
  const key = added[position - block.newStart] ?? "";
  if (removed.length === 0 || removed.join("") !== added.join("")) {
    const isOnlyOne = key !== "" && removed.includes(key) && removed.indexOf(key) === removed.lastIndexOf(key);
    return isOnlyOne ? block.oldStart + removed.indexOf(key) : null;
  }
  // A line with only a bracket on it goes with the text before it.
  let offset = Math.max(added.slice(0, position - block.newStart).join("").length - (key === "" ? 1 : 0), 0);
  const index = removed.findIndex(({ length }) => (offset -= length) < 0);
  return block.oldStart + Math.max(index, 0);
}

/** Follows lines back to the changes that wrote them. */
export class LineTracer {
  readonly reasons = new Map<number, LineReason>();
  /** The changes that were explained with all their files, by commit. */
  readonly wholeChanges = new Map<string | null, MatchedTarget>();

  /** With `isOneLine`, a noted commit is read with all its files, since the answer goes on to show its connections. */
  constructor(
    private readonly project: Project,
    private readonly store: Store,
    private readonly isOneLine: boolean,
  ) {}

  /** Records what one change says of a line. Returns the older line to trace next, if it only reformatted this one. */
  applyChange(
    matched: MatchedTarget,
    commit: Commit | null,
    { asked, path, line }: Omit<LineToTrace, "commit">,
  ): LineToTrace | "check-moves" | null {
    const match = matched.matches.find(({ file }) => file.path === path);
    const position = match && commit ? alignAddedLine(match.file.blocks, match.file.newLines, line - 1) : line - 1;
    const attribution = match?.added.get(position);
    const shown = (ids: readonly string[] = []): ShownEntry[] => ids.flatMap((id) => matched.entries.get(id) ?? []);
    const entries = shown(attribution?.ids).map((entry) => withKnownGoal(entry, matched.goals));
    const goal = goalsOf(entries, matched.goals)[0] ?? null;
    const hasReason = entries.some(({ intent }) => intent !== null);
    const known = this.reasons.get(asked);
    if (hasReason || !known || (goal && !known.entries.some(hasText))) {
      this.reasons.set(asked, {
        line: asked,
        commit: commit?.id ?? null,
        subject: commit && redact(commit.subject),
        entries,
        earlier: shown(attribution?.earlier),
        goal,
      });
    }
    const old = match ? lineBeforeFormatting(match.file, position) : null;
    if (match && old !== null && matched.base)
      return { asked, commit: matched.base, path: match.file.oldPath ?? path, line: old + 1 };
    return hasReason ? null : "check-moves";
  }

  /** Blames `lines`, applies each commit that wrote one, and returns the older lines to trace next. */
  async traceOneHop(
    repo: Repo,
    reader: NoteReader,
    lines: readonly LineToTrace[],
    goesOn: boolean,
  ): Promise<LineToTrace[]> {
    const next: LineToTrace[] = [];
    const unexplained: LineToTrace[] = [];
    const origins = originsOf(repo, lines, { detectMoves: false });
    const byCommit = groupBy(origins, ({ commit }) => commit);
    const notes = reader.of([...byCommit.keys()]);
    const paths = this.isOneLine && notes.size > 0 ? undefined : unique(origins.map(({ path }) => path));
    const commits = [...commitsById(repo, [...byCommit.keys()]).values()];
    for await (const [commit, matched] of matchEachCommit(
      this.project,
      this.store,
      { repo, reader, notes },
      commits,
      paths,
    )) {
      if (!paths) this.wholeChanges.set(commit.id, matched);
      for (const one of byCommit.get(commit.id) ?? []) {
        const outcome = this.applyChange(matched, commit, one);
        if (outcome === "check-moves") unexplained.push(...(commit.parents.length > 0 ? [one] : []));
        else if (outcome) next.push(outcome);
      }
    }
    if (!goesOn) return [];
    return [...next, ...movedFrom(repo, unexplained)];
  }
}

/** For lines that their commit only moved, where they were first written. */
function movedFrom(repo: Repo, lines: readonly LineToTrace[]): LineToTrace[] {
  const commitOf = new Map(lines.map(({ asked, commit }) => [asked, commit]));
  const isOlder = ({ asked, commit }: LineToTrace): boolean => commit !== commitOf.get(asked);
  // git also follows the lines around them, maybe through all of history, so first see whether any was moved at all.
  const isAnyMoved = (group: readonly LineToTrace[]): boolean =>
    originsOf(repo, group, { detectMoves: true, stopAtParents: true }).some(isOlder);
  const moved = [...groupBy(lines, ({ commit }) => commit).values()].filter(isAnyMoved).flat();
  return originsOf(repo, moved, { detectMoves: true }).filter(isOlder);
}

function originsOf(repo: Repo, lines: readonly LineToTrace[], how: Omit<BlameRange, "first" | "last">): LineToTrace[] {
  return [...groupBy(lines, ({ commit, path }) => `${commit} ${path}`).values()].flatMap((group) => {
    const numbers = group.map(({ line }) => line).sort((a, b) => a - b);
    const origins = blame(repo, group[0].commit, group[0].path, {
      first: numbers[0] ?? 1,
      last: numbers.at(-1) ?? 1,
      ...how,
    });
    return group.flatMap(({ asked, line }) => {
      const origin = origins.get(line);
      return origin ? [{ asked, ...origin }] : [];
    });
  });
}
