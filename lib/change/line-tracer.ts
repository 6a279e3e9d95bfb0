import { asAddedLine } from "../diff/blocks.js";
import type { FileDiff } from "../diff/files.js";
import { blame, type BlameRange, type LineOrigin } from "../git/blame.js";
import { commitsById, type Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { normalizeLine } from "../intent/match/fingerprint.js";
import type { NoteReader } from "../intent/notes/note-reader.js";
import type { Store } from "../intent/store/store.js";
import { groupBy, unique } from "../support/collections.js";
import { redact } from "../support/redact.js";
import type { ShownEntry } from "./change.js";
import { explainEach, type MatchedTarget } from "./explain.js";

/** Why a line of the work tree is as it is. */
export interface LineReason {
  line: number;
  /** Null for a line that is not committed. */
  commit: string | null;
  subject: string | null;
  entries: ShownEntry[];
  earlier: ShownEntry[];
}

/** A line that was asked about, and where it is in some commit. */
export interface Lead extends LineOrigin {
  asked: number;
}

/** For a line that a diff only laid out anew, the old line where its text began. */
function beforeFormatting({ blocks, oldLines, newLines }: FileDiff, position: number): number | null {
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
  return (
    block.oldStart +
    Math.max(
      removed.findIndex(({ length }) => (offset -= length) < 0),
      0,
    )
  );
}

/** Follows lines back to the changes that wrote them. */
export class LineTracer {
  readonly reasons = new Map<number, LineReason>();
  /** The changes that were explained with all their files, by commit. */
  readonly wholes = new Map<string | null, MatchedTarget>();

  /** The answer for a single line goes on to show its whole change, so with `isOneLine` a noted one is read whole. */
  constructor(
    private readonly project: Project,
    private readonly store: Store,
    private readonly isOneLine: boolean,
  ) {}

  /** Takes what one change says of a line. Returns whether an older change may know better, and where to look. */
  hear(
    explained: MatchedTarget,
    commit: Commit | null,
    { asked, path, line }: Omit<Lead, "commit">,
  ): Lead | "moved?" | null {
    const match = explained.matches.find(({ file }) => file.path === path);
    const position = match && commit ? asAddedLine(match.file.blocks, match.file.newLines, line - 1) : line - 1;
    const claim = match?.added.get(position);
    const shown = (ids: readonly string[] = []): ShownEntry[] => ids.flatMap((id) => explained.entries.get(id) ?? []);
    const entries = shown(claim?.ids);
    const hasReason = entries.some(({ intent }) => intent !== null);
    if (hasReason || !this.reasons.has(asked)) {
      this.reasons.set(asked, {
        line: asked,
        commit: commit?.id ?? null,
        subject: commit && redact(commit.subject),
        entries,
        earlier: shown(claim?.earlier),
      });
    }
    const old = match ? beforeFormatting(match.file, position) : null;
    if (match && old !== null && explained.base)
      return { asked, commit: explained.base, path: match.file.oldPath ?? path, line: old + 1 };
    return hasReason ? null : "moved?";
  }

  /** Finds the commits that wrote the lines of `leads`, hears each, and returns the leads to follow next. */
  async follow(repo: Repo, reader: NoteReader, leads: readonly Lead[], deeper: boolean): Promise<Lead[]> {
    const next: Lead[] = [];
    const unexplained: Lead[] = [];
    const origins = originsOf(repo, leads, { throughMoves: false });
    const byCommit = groupBy(origins, ({ commit }) => commit);
    const notes = reader.of([...byCommit.keys()]);
    const paths = this.isOneLine && notes.size > 0 ? undefined : unique(origins.map(({ path }) => path));
    const commits = [...commitsById(repo, [...byCommit.keys()]).values()];
    for await (const [commit, explained] of explainEach(
      this.project,
      this.store,
      { repo, reader, notes },
      commits,
      paths,
    )) {
      if (!paths) this.wholes.set(commit.id, explained);
      for (const lead of byCommit.get(commit.id) ?? []) {
        const outcome = this.hear(explained, commit, lead);
        if (outcome === "moved?") unexplained.push(...(commit.parents.length > 0 ? [lead] : []));
        else if (outcome) next.push(outcome);
      }
    }
    if (!deeper) return [];
    return [...next, ...movedFrom(repo, unexplained)];
  }
}

/** Where the lines were written that the commits of `leads` only moved. */
function movedFrom(repo: Repo, leads: readonly Lead[]): Lead[] {
  const commitOf = new Map(leads.map(({ asked, commit }) => [asked, commit]));
  const isOlder = ({ asked, commit }: Lead): boolean => commit !== commitOf.get(asked);
  // git also follows the lines around them, maybe through all of history, so first see whether any was moved at all.
  const isAnyMoved = (group: readonly Lead[]): boolean =>
    originsOf(repo, group, { throughMoves: true, oneStep: true }).some(isOlder);
  const moved = [...groupBy(leads, ({ commit }) => commit).values()].filter(isAnyMoved).flat();
  return originsOf(repo, moved, { throughMoves: true }).filter(isOlder);
}

function originsOf(repo: Repo, leads: readonly Lead[], how: Omit<BlameRange, "first" | "last">): Lead[] {
  return [...groupBy(leads, ({ commit, path }) => `${commit} ${path}`).values()].flatMap((group) => {
    const lines = group.map(({ line }) => line).sort((a, b) => a - b);
    const origins = blame(repo, group[0].commit, group[0].path, {
      first: lines[0] ?? 1,
      last: lines.at(-1) ?? 1,
      ...how,
    });
    return group.flatMap(({ asked, line }) => {
      const origin = origins.get(line);
      return origin ? [{ asked, ...origin }] : [];
    });
  });
}
