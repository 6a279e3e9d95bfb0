// Follows lines back through history, a hop at a time. A hop finds the commit that wrote each line, reads what its note
// says of the line, and finds the line that it was made from:
//
//   commit        the line                          version
//   c4 format     const RETRY_LIMIT = 3             0   a change of layout makes no new version,
//   c3 rename     const RETRY_LIMIT = 3;            0   so this is its reason
//   c2 move       const MAX_TRIES = 3;  (limits.ts) 1   nor does a move,
//   c1 write      const MAX_TRIES = 3;  (http.ts)   1   so this is its history
import { alignAddedLine } from "../../diff/blocks.js";
import type { CommitToDiff, FileDiff } from "../../diff/files.js";
import { changesOfCommits } from "../../git/changes.js";
import type { Commit } from "../../git/commits.js";
import { ignoredCommits } from "../../git/ignored-commits.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { fingerprintOf } from "../../intent/match/fingerprint.js";
import { olderLine } from "../../intent/match/older-line.js";
import { NoteReader } from "../../intent/notes/note-reader.js";
import { goalsOf } from "../../intent/store/goal.js";
import type { Store } from "../../intent/store/store.js";
import { groupBy, sum, unique } from "../../support/collections.js";
import { clearProgress, showProgress } from "../../support/progress.js";
import { redact } from "../../support/redact.js";
import { DAY_MS } from "../../support/time.js";
import { matchEachCommit, type MatchedTarget } from "../match-target.js";
import { hasText, withKnownGoal, type ShownEntry } from "../shown-entry.js";
import { EarlierLines } from "./earlier-lines.js";
import { findOrigins, type LineToTrace, type TraceKind, type WrittenLine } from "./find-origins.js";
import { pastReasons, type LineVersion } from "./line-reason.js";
import { SAME_LINE } from "./line-similarity.js";
import { removesLines } from "./removed-lines.js";

const MAX_HOPS = 30;
/** Code that was moved by a commit of more files than this is followed only within its file. */
const MAX_SEARCHED_FILES = 500;
/** Versions of a file are kept for later hops until they have this many lines together. */
const MAX_KEPT_LINES = 300_000;
/** How similar a line must be to the one in its place before a commit that blame ignores. */
const SAME_LINE_IF_IGNORED = 0.3;
const TRACING = "Reading the commits that wrote the lines";

/** An added line whose older version is still to be found. */
export interface OpenLine extends WrittenLine {
  /** Records the change as the line's author, unless the line turns out to look past it. */
  record: () => void;
  /** No entry says that the change wrote it, so it keeps its reason if it was moved. */
  mayHaveMoved: boolean;
}

export interface TraceOptions {
  /** One that the caller has opened already. */
  reader?: NoteReader;
  latestOnly?: boolean;
}

interface MatchedCommit {
  commit: Commit;
  matched: MatchedTarget;
  /** The files that its lines may have come from. */
  searched: readonly FileDiff[];
}

export class LineTracer {
  /** The changes that were explained with all their files, by commit. */
  readonly wholeChanges = new Map<string | null, MatchedTarget>();
  /** The names that the traced files had before, and when each was given up. */
  readonly formerPaths = new Map<string, number>();
  private readonly versions = new Map<number, LineVersion[]>();
  /** By commit, with the paths that were matched. A commit that wrote one line often wrote the older version of another. */
  private readonly keptMatches = new Map<string, MatchedCommit & { paths: readonly string[] }>();
  private keptLines = 0;
  private commitsRead = 0;
  private ignored?: Set<string>;

  constructor(
    private readonly project: Project,
    private readonly store: Store,
    private readonly kind: TraceKind,
  ) {}

  /** Newest first. */
  versionsOf(asked: number): LineVersion[] {
    return this.versions.get(asked) ?? [];
  }

  /** Follows committed lines to where they began or, with `latestOnly`, until each has a reason. */
  async trace(repo: Repo, lines: readonly LineToTrace[], options: TraceOptions = {}): Promise<void> {
    if (lines.length === 0) return;
    const { reader = new NoteReader(repo, this.project.warn), latestOnly = false } = options;
    // An older commit may still speak for the version that a line is at, but not for the newer ones.
    const isDone = ({ asked, version = 0 }: LineToTrace): boolean =>
      latestOnly && pastReasons(this.versionsOf(asked).slice(0, version)).length > 0;
    if (this.kind === "reasons" && reader.earliest === Infinity) return;
    try {
      showProgress(TRACING);
      for (let hop = 1, remaining = lines; remaining.length > 0 && hop <= MAX_HOPS; hop++)
        remaining = (await this.traceOneHop(repo, reader, remaining)).filter((line) => !isDone(line));
    } finally {
      clearProgress();
    }
  }

  /** Records what one change says of a line. Returns the same line before the change, or else what is left open. */
  applyChange(matched: MatchedTarget, commit: Commit | null, written: WrittenLine): LineToTrace | OpenLine | null {
    const { path, line } = written;
    const match = matched.matches.find(({ file }) => file.path === path && !file.opaque);
    const rewritten = match?.rewritten.get(line - 1);
    const position =
      match && commit && !rewritten ? alignAddedLine(match.file.blocks, match.file.newLines, line - 1) : line - 1;
    const old = match && olderLine(match.file, position);
    const attribution = rewritten ?? (old?.how === "sorted" ? undefined : match?.added.get(position));
    const shown = (ids: readonly string[] = []): ShownEntry[] => ids.flatMap((id) => matched.entries.get(id) ?? []);
    const entries = shown(attribution?.ids).map((entry) => withKnownGoal(entry, matched.goals));
    const [earlier, goal] = [shown(attribution?.earlier), goalsOf(entries, matched.goals)[0] ?? null];
    const record = (): void => {
      const made = {
        commit: commit?.id ?? null,
        subject: commit && redact(commit.subject),
        date: commit?.date ?? null,
      };
      this.addVersion(written, { ...made, file: path, line, entries, earlier, goal });
    };
    const mayHaveMoved = !entries.some(({ intent }) => intent !== null) || Boolean(attribution?.moved);
    if (match && matched.base && (!old || old.how === "repeated"))
      return { ...written, line: position + 1, record, mayHaveMoved: mayHaveMoved && !old };

    const isPassed = old && matched.base && ((old.how === "kept" && !rewritten) || this.isIgnored(commit));
    if (!isPassed) record();
    if (!match || !old || !matched.base) return null;
    const { oldPath } = match.file;
    if (oldPath && commit) this.formerPaths.set(oldPath, commit.committedAt);
    const isNewVersion = rewritten || old.how === "edited" || (old.how === "moved" && !mayHaveMoved);
    const before = { commit: matched.base, path: oldPath ?? path, line: old.position + 1 };
    return stepBack(written, before, Boolean(isNewVersion) && !isPassed);
  }

  /**
   * Returns the older lines to trace next, from what `applyChange` gave for one change. An open line is looked for among
   * the `own` files of the traced lines, and then among `all`.
   */
  followOutcomes(
    outcomes: readonly (LineToTrace | OpenLine)[],
    commit: Commit | null,
    base: string,
    own: readonly FileDiff[],
    all: () => readonly FileDiff[],
  ): LineToTrace[] {
    const near = this.followOpen(own, commit, base, outcomes.filter(isOpen));
    const far = this.followOpen(near.unfound.length > 0 ? all() : [], commit, base, near.unfound);
    far.unfound.forEach(({ record }) => record());
    return [...outcomes.flatMap((one) => (isOpen(one) ? [] : one)), ...near.next, ...far.next];
  }

  /** Finds the earlier versions of a change's open lines among `files`. Those that have none are returned as they are. */
  private followOpen(
    files: readonly FileDiff[],
    commit: Commit | null,
    base: string,
    open: readonly OpenLine[],
  ): { next: LineToTrace[]; unfound: OpenLine[] } {
    const [next, unfound]: [LineToTrace[], OpenLine[]] = [[], []];
    if (open.length === 0 || !files.some(removesLines)) return { next, unfound: [...open] };
    const isPassed = this.isIgnored(commit);
    const [earlierLines, byPath] = [new EarlierLines(files), new Map(files.map((file) => [file.path, file]))];
    for (const one of open) {
      const { record, mayHaveMoved, ...written } = one;
      const file = byPath.get(one.path);
      const earlier = file && earlierLines.of(file, one.line - 1, isPassed ? SAME_LINE_IF_IGNORED : SAME_LINE);
      if (!earlier) {
        unfound.push(one);
        continue;
      }
      if (!isPassed) record();
      const before = { commit: base, path: earlier.path, line: earlier.position + 1 };
      const isSameVersion = isPassed || (earlier.isMoved && mayHaveMoved);
      next.push(stepBack({ ...written, fingerprint: fingerprintOf(earlier.text) }, before, !isSameVersion));
    }
    return { next, unfound };
  }

  private isIgnored(commit: Commit | null): boolean {
    const { repo } = this.project;
    return Boolean(repo && commit && (this.ignored ??= ignoredCommits(this.project, repo)).has(commit.id));
  }

  /** Several changes may touch one version, by formatting or moving it. The oldest that has a reason speaks for it. */
  private addVersion({ asked, version = 0 }: WrittenLine, found: LineVersion): void {
    const versions = this.versionsOf(asked);
    const known = versions[version];
    const hasReason = found.entries.some(({ intent }) => intent !== null);
    if (hasReason || !known || (found.goal && !known.entries.some(hasText))) versions[version] = found;
    this.versions.set(asked, versions);
  }

  /** Applies each commit that wrote one of `lines`, and returns the older lines to trace next. */
  private async traceOneHop(repo: Repo, reader: NoteReader, lines: readonly LineToTrace[]): Promise<LineToTrace[]> {
    const { project, store } = this;
    // Before the first note, all that is left to find is the commit of a line that has none yet.
    const isSinceFirstNote = ({ committedAt }: Commit): boolean => committedAt >= reader.earliest - DAY_MS;
    const origins = (await findOrigins({ project, store, repo, reader }, this.kind, lines)).filter(
      ({ commit, written }) => isSinceFirstNote(commit) || !this.versions.has(written.asked),
    );
    const byCommit = groupBy(origins, ({ commit }) => commit.id);
    const paths = unique(origins.map(({ written }) => written.path));
    const keptFor = (id: string): MatchedCommit | undefined => {
      const found = this.keptMatches.get(id);
      return byCommit.get(id)?.every(({ written }) => found?.paths.includes(written.path)) ? found : undefined;
    };
    const kept = [...byCommit.keys()].flatMap((id) => keptFor(id) ?? []);
    const all = [...byCommit.values()].flatMap(([{ commit }]) => (keptFor(commit.id) ? [] : commit));
    const notes = reader.of(all.map(({ id }) => id));
    const isWhole = this.kind === "line" && notes.size > 0;
    const commits = isWhole
      ? all
      : [
          ...withSearchedFiles(repo, all.filter(isSinceFirstNote), paths),
          ...all.filter((commit) => !isSinceFirstNote(commit)),
        ];
    const next: LineToTrace[] = [];
    const apply = ({ commit, matched, searched }: MatchedCommit): void => {
      if (isWhole) this.wholeChanges.set(commit.id, matched);
      const outcomes = (byCommit.get(commit.id) ?? []).flatMap(
        ({ written }) => this.applyChange(matched, commit, written) ?? [],
      );
      const own = isSinceFirstNote(commit) ? matched.matches.map(({ file }) => file) : [];
      const older = this.followOutcomes(outcomes, commit, matched.base ?? "", own, () =>
        isSinceFirstNote(commit) && searched.length > own.length ? searched : [],
      );
      for (const one of older) next.push(one);
    };
    kept.forEach(apply);
    const matches = matchEachCommit(project, store, { repo, reader, notes }, commits, isWhole ? undefined : paths);
    for await (const [commit, matched, searched] of matches) {
      apply({ commit, matched, searched });
      showProgress(TRACING, ++this.commitsRead);
      if (this.kind === "line" || this.keptLines > MAX_KEPT_LINES) continue;
      this.keptMatches.set(commit.id, { commit, matched, searched, paths });
      this.keptLines += sum(searched, ({ newLines }) => newLines.length);
    }
    return next;
  }
}

/** Asks for the diffs of `paths`, and of each commit's other files that had lines to lose. */
function withSearchedFiles(repo: Repo, commits: readonly Commit[], paths: readonly string[]): CommitToDiff[] {
  const lists = changesOfCommits(repo, commits);
  return commits.map((commit, index) => {
    const changes = lists[index] ?? [];
    const others = changes.flatMap(({ path, oldBlob }) => (oldBlob === null ? [] : path));
    return { ...commit, changes, paths: others.length > MAX_SEARCHED_FILES ? paths : [...paths, ...others] };
  });
}

function isOpen(line: LineToTrace | OpenLine): line is OpenLine {
  return "record" in line;
}

function stepBack(
  { resume, version = 0, ...written }: WrittenLine,
  before: Pick<LineToTrace, "commit" | "path" | "line">,
  isNewVersion: boolean,
): LineToTrace {
  const sameFile = before.path === written.path ? resume : undefined;
  return { ...written, ...before, resume: sameFile, version: version + Number(isNewVersion) };
}
