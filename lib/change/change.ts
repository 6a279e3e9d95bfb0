import type { Level, Mode } from "../config/levels.js";
import type { ChangedSymbol, Connection, Impact, LineRange, Side } from "../connections/types.js";
import type { Goal } from "../intent/store/goal.js";
import type { Run } from "../intent/store/run.js";
import type { ChangedFile } from "./changed-file.js";
import type { ReplacedReason } from "./history/replaced-reason.js";
import type { ShownEntry } from "./shown-entry.js";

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
  symbols: ChangedSymbol[];
  replaces: ReplacedReason[];
  /** How many added and removed lines there are of each kind. */
  line_counts: Record<LineKind, number>;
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
  /** Only a large chapter has them. Each of its pieces is in one. */
  subchapters?: Subchapter[];
}

/** The part of a large chapter that has one concern. */
export interface Subchapter {
  title: string;
  pieces: Piece[];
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
  /** Set when all its changed lines are of that kind. */
  kind?: "tests" | "moved" | "layout";
  /** The names of the tests that it adds, changes or removes. */
  tests?: string[];
  moves?: PieceMove[];
}

/** `docs` includes comments. `deleted` is for the lines of deleted files. */
export type LineKind = "code" | "tests" | "docs" | "moved" | "layout" | "deleted" | "generated";

/** A line of a changed file; or, with null, the file as a whole. */
export interface CodePlace {
  file: string;
  line: number | null;
  side: Side;
}

/** Removed lines that are added again at `other`, or added lines that were removed there. */
export interface PieceMove extends LineRange {
  side: Side;
  other: CodePlace;
}
