import type { Level, Mode } from "../config/levels.js";
import type { Connection, Impact } from "../connections/types.js";
import type { FileStatus } from "../git/changes.js";
import type { Entry } from "../intent/store/entry.js";
import type { Goal } from "../intent/store/goal.js";
import type { Run } from "../intent/store/run.js";

/** The one document that every view renders, and what `--json` prints. All its text is redacted. */
export interface Change {
  schema: 1;
  target: TargetInfo;
  story: Story | null;
  warnings: string[];
  files: ChangedFile[];
  entries: ShownEntry[];
  goals: Goal[];
  runs: ShownRun[];
  chapters: Chapter[];
  connections: Connection[];
  impact: Impact[];
  /** Some entries were rebuilt from a transcript, since ccr was not recording at the time. */
  reanalysed: boolean;
}

/** Prose by the model. It is `stale` when the lines that it is about have changed since. */
export interface Prose {
  text: string;
  stale: boolean;
}

export interface Story {
  id: string;
  at: string;
  level: Level;
  mode: Mode;
  arc: Prose | null;
  /** `chapter` is a position in the Change's `chapters`, from 0. */
  chapters: (Prose & { chapter: number; title?: string | null; tradeoffs: string[] })[];
  files: (Prose & { file: string })[];
  methods: (Prose & { file: string; name: string })[];
}

export interface CommitInfo {
  sha: string;
  subject: string;
  /** The rest of its message. */
  body: string;
  author: string;
  date: string;
}

export interface TargetInfo {
  kind: "uncommitted" | "commit" | "range" | "branch" | "session" | "staged" | "unstaged" | "pull";
  project: string;
  title: string;
  /** Null for the empty tree, and where there is no repository. */
  base: string | null;
  /** Null for the work tree. */
  head: string | null;
  /** Oldest first. */
  commits: CommitInfo[];
}

export interface ChangedFile {
  path: string;
  status: FileStatus;
  old_path: string | null;
  binary: boolean;
  /** It matches a sensitive file pattern. */
  excluded: boolean;
  /** What views say in place of its lines, or above them. */
  notice: string | null;
  /** A lock file, or the output of a tool. Views collapse it. */
  generated: boolean;
  /** The agent had no part in it, though it had in other files of this uncommitted work. Views collapse it. */
  untouched: boolean;
  additions: number;
  deletions: number;
  /** The ids of the entries that explain something in it. */
  entries: string[];
  hunks: Hunk[];
}

/** Changed lines with one reason, or with none, and the unchanged lines around them. Hunks never overlap. */
export interface Hunk {
  old_start: number;
  old_lines: number;
  new_start: number;
  new_lines: number;
  /** The function or class that it is in. */
  scope: string | null;
  entries: string[];
  /** Entries whose lines these replaced. */
  earlier: string[];
  lines: DiffLine[];
  /** What a report shows in place of `lines`, where those would not read well: in a notebook, or cut short. */
  readable?: DiffLine[];
}

export interface DiffLine {
  kind: "context" | "added" | "removed";
  /** Line numbers, from 1. */
  old: number | null;
  new: number | null;
  text: string;
}

export interface ShownEntry extends Pick<
  Entry,
  "id" | "ts" | "at" | "file" | "tool" | "intent" | "beat" | "triggered_by" | "instead_of" | "source" | "thread"
> {
  /** The commit from whose note it was borrowed, when that is not one of the target's. */
  via: string | null;
  file_level: boolean;
  session: string | null;
  model: string | null;
  turn: string | null;
  /** The id of one of the Change's `goals`. */
  goal: string | null;
  /** Its text says what the edit does, and not why. */
  is_step: boolean;
  agent: string | null;
  /** Views say "probably" of such a reason. */
  inferred: "carried" | "command" | null;
}

export interface ShownRun extends Pick<Run, "command" | "outcome"> {
  /** An edit came after it. */
  stale: boolean;
}

export interface Chapter {
  title: string;
  entries: string[];
  /** False for changes with neither a reason nor a goal. */
  explained: boolean;
  files: string[];
  passages: Passage[];
}

/** The part of a chapter that has one reason. */
export interface Passage {
  entries: string[];
  pieces: Piece[];
}

/** A hunk, by its position in the file's list; or, with null, a file that has none. */
export interface Piece {
  file: string;
  hunk: number | null;
}

export function showEntry(entry: Entry, via: string | null = null): ShownEntry {
  const { id, ts, at, file, tool, intent, beat, triggered_by, instead_of, source } = entry;
  const { file_level = false, session = null, model = null, turn = null } = entry;
  return {
    id,
    ts,
    at,
    file,
    tool,
    intent,
    beat,
    triggered_by,
    instead_of,
    source,
    via,
    file_level,
    session,
    model,
    turn,
    goal: entry.goal ?? null,
    is_step: entry.is_step ?? false,
    // Release 0.2.0 recorded only Claude Code, and did not name it.
    agent: entry.agent ?? (session && "claude"),
    inferred: entry.inferred ?? null,
    ...(entry.thread && { thread: entry.thread }),
  };
}

/** A goal is private text, so an entry that came from another clone names one that is not here. */
export function withKnownGoal(entry: ShownEntry, goals: readonly Goal[]): ShownEntry {
  return !entry.goal || goals.some(({ id }) => id === entry.goal) ? entry : { ...entry, goal: null };
}

/** Whether an entry says why its edit was made. A step says only what the edit does. */
export function hasReason({ intent, is_step }: ShownEntry): boolean {
  return intent !== null && !is_step;
}

/** Whether views have anything to say of an entry: a goal, a reason or a step. */
export function hasText({ intent, goal }: ShownEntry): boolean {
  return intent !== null || Boolean(goal);
}

/** Entries with the same key read the same below their goal, so views tell them once. */
export function reasonKey({
  intent,
  beat,
  instead_of,
  source,
  via,
  file_level,
  is_step,
  inferred,
}: ShownEntry): string {
  if (intent === null) return inferred ?? "";
  return JSON.stringify([intent, beat, instead_of, source, via, file_level, is_step, inferred]);
}

/** Lines share a hunk only if their entries have the same key. It is "" where there is nothing to say. */
export function hunkKey(entry: ShownEntry): string {
  // The same words in two turns, with no beat to join them, may be two chapters.
  return hasText(entry) ? JSON.stringify([reasonKey(entry), !statedBeat(entry) && [entry.turn, entry.goal]]) : "";
}

/** The beat that the agent or a person gave. A distilled entry's beat is a title by a model. */
export function statedBeat({ beat, source }: ShownEntry): string | null {
  return source === "distilled" ? null : beat;
}
