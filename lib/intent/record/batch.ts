import type { Project } from "../../git/project.js";
import { debug } from "../../support/debug.js";
import { realPath, relativePathInside } from "../../support/file-paths.js";
import { hashId } from "../../support/hash.js";
import { formatLocalTimestamp } from "../../support/time.js";
import type { Entry, Reason } from "../store/entry.js";
import type { Goal } from "../store/goal.js";
import type { Run } from "../store/run.js";
import type { FileOwners, OwnedFile } from "./file-owners.js";
import type { KnownFiles } from "./known-files.js";
import type { ShellEdit } from "./shell-edits.js";

/** A better reason for an entry that already exists, pending or committed. */
export interface Revision {
  id: string;
  reason: Reason;
  /** The entry's declared reason, where the transcript has shown that it may not fit. */
  doubts?: string;
}

/** What one ingest recorded for one project. */
export interface RecordedBatch {
  entries: Entry[];
  revisions: Revision[];
  /** The goal of each of these entries that has one. */
  goals: Goal[];
  runs: Run[];
  /** A commit from before these entries, where one is known. */
  since?: string;
  /** With no repository: what each file held before its first edit in this ingest. Null is no file. */
  originals: Map<string, readonly string[] | null>;
}

/** Who made an edit, when, and with what. */
export interface EditAuthor extends Pick<Entry, "tool" | "model" | "turn" | "agent"> {
  goal: Goal | null;
  session: string;
  call: string;
  timeMs: number;
}

type ReasonFor = (owned: OwnedFile) => Reason;

function describe({ intent, source }: Reason): string {
  if (intent) return `the ${source} reason "${intent}"`;
  return source === "none" ? "no reason yet, as no ccr intent covers it" : `no ${source} reason`;
}

/** Gathers entries and revisions under the project that owns each file. */
export class BatchBuilder {
  readonly batches = new Map<Project, RecordedBatch>();
  private lastMs = 0;

  constructor(
    private readonly known: KnownFiles,
    private readonly owners: FileOwners,
  ) {}

  /** Returns the new entry's id, or null for a file that must have none. */
  add(
    { path, body, before, movedFrom, inferred }: ShellEdit,
    { call, timeMs, goal, ...author }: EditAuthor,
    reasonFor: ReasonFor,
  ): string | null {
    const owned = this.owners.of(path);
    if (!owned) return null;
    const { project, file } = owned;
    const { entries, goals, originals } = this.batchOf(project);
    const hasGoal = goal !== null && (goal.source === "plan" || project.config.keep_requests);
    if (hasGoal && goals.at(-1)?.id !== goal.id) goals.push(goal);
    const from = movedFrom && relativePathInside(project.root, movedFrom);
    if (!project.repo && !originals.has(from || file) && (before === null || before?.kind === "text")) {
      originals.set(from || file, before && before.lines);
    }
    // A note's lines may be sorted, so the time alone must keep the order of entries.
    this.lastMs = Math.max(Math.floor(timeMs), this.lastMs + 1);
    const time = new Date(this.lastMs);
    const id = hashId(author.session, call, path, JSON.stringify(body));
    const reason = reasonFor(owned);
    debug("record", () => `${file}: entry ${id} by ${author.tool}, ${describe(reason)}`);
    entries.push({
      id,
      ts: formatLocalTimestamp(time),
      at: time.toISOString(),
      file,
      ...reason,
      ...author,
      ...(hasGoal && { goal: goal.id }),
      ...body,
      ...(inferred && { inferred }),
      ...(from && { moved_from: from }),
    });
    return id;
  }

  revise({ id, path }: { id: string; path: string }, reasonFor: ReasonFor, doubts?: string): void {
    const owned = this.owners.of(path);
    const reason = owned && reasonFor(owned);
    if (!owned || !reason) return;
    debug("record", () => `${owned.file}: later, entry ${id} is offered ${describe(reason)}`);
    if (reason.intent) this.batchOf(owned.project).revisions.push({ id, reason, doubts });
  }

  /** `folder` is where the command ran. */
  addRun(folder: string, run: Omit<Run, "at">, timeMs: number): void {
    const project = this.owners.projectAt(realPath(folder));
    if (!project) return;
    this.lastMs = Math.max(Math.floor(timeMs), this.lastMs + 1);
    debug("record", () => `${run.command} ran, and its outcome is ${run.outcome}`);
    this.batchOf(project).runs.push({ ...run, at: new Date(this.lastMs).toISOString() });
  }

  private batchOf(project: Project): RecordedBatch {
    const batch = this.batches.get(project) ?? {
      entries: [],
      revisions: [],
      goals: [],
      runs: [],
      originals: new Map(),
      since: this.known.heads[project.root],
    };
    this.batches.set(project, batch);
    return batch;
  }
}
