import { copyFileSync, existsSync } from "node:fs";
import { countEvents } from "../events/spool.js";
import { plainFolderLocation, type ProjectLocation } from "../git/locate.js";
import { removeStaleNotesLocks } from "../git/notes.js";
import { openProject, type Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { oweJob } from "../jobs/owed.js";
import { startOwedJobs } from "../jobs/start.js";
import { statePath } from "../state/layout.js";
import { withLock } from "../state/lock.js";
import { describeFileError } from "../support/errors.js";
import { makePrivateFolder, remove } from "../support/files.js";
import type { NewCommit } from "./notes/commit-origin.js";
import { Marks } from "./notes/marks.js";
import { migrateNotes, needsMigration } from "./notes/migrate.js";
import { workTreesBehind } from "./notes/missed-commits.js";
import { noteCommits } from "./notes/note-commits.js";
import { unseenReset } from "./notes/resets.js";
import { hasNewCommit, unnotedCommits } from "./notes/unnoted.js";
import { archiveStale } from "./notes/write-notes.js";
import { ingestEvents, readSessions, type IngestResult } from "./record/ingest.js";
import type { Session } from "./record/session.js";
import { importManifest } from "./store/import-manifest.js";
import { manifestPath, showsExactly, updateManifest } from "./store/manifest.js";
import { deliverBatch, hasDeliveries, saveBatch, saveDeliveries } from "./store/save-batch.js";
import { Store } from "./store/store.js";

// Brings a project's record up to date, and starts the background jobs that are owed. A command calls `sync` once, and
// from then on only reads.
// Every step can be repeated, and its input is removed only once its result is saved, so a crash loses nothing.

/** What readers need of the record besides the notes. */
export interface SyncedRecord {
  store: Store;
  sessions: Session[];
}

export interface SyncResult extends SyncedRecord {
  /** The commits that a git hook reported. */
  reported: NewCommit[];
  /** The other work trees that the ingested edits were in. */
  others: Project[];
}

export interface SyncOptions {
  /** For a git hook: says which commits it is about. */
  findNewCommits?: (repo: Repo, marks: Marks) => NewCommit[];
  /** Set a damaged manifest aside and write a new one. Otherwise it is left alone, as its writer may be mid-way. */
  repair?: boolean;
  /** For a hook that starts the owed jobs itself. */
  leavesJobs?: boolean;
  /** Leave the repository's other work trees alone, even if they have commits without a note. */
  thisTreeOnly?: boolean;
}

/** Whether a sync has anything to do. If not, a reader need not take the lock or create any state. */
function hasWork(project: Project): boolean {
  const { repo, root, stateDir } = project;
  const marks = repo && existsSync(stateDir) && new Marks(repo);
  if (marks && (marks.all("rewrite").length > 0 || unseenReset(repo, marks) || unnotedCommits(project).length > 0))
    return true;
  const hasWaiting = (folder: string): boolean =>
    countEvents(folder) > 0 || existsSync(statePath(folder, "entries.json"));
  return (
    [stateDir, plainFolderLocation(root).stateDir].some(hasWaiting) ||
    hasDeliveries(project) ||
    (existsSync(manifestPath(project)) && !showsExactly(project, [])) ||
    needsMigration(project)
  );
}

/** Whether anything has been recorded in this project. */
export function hasRecord(project: Project): boolean {
  return existsSync(manifestPath(project)) || hasWork(project);
}

function withStateLock<T>(stateDir: string, work: () => Promise<T>): Promise<T> {
  makePrivateFolder(stateDir);
  return withLock(statePath(stateDir, "lock"), work);
}

/** Turns the events in the spool of `stateDir` into entries. Those for another work tree go to its inbox. */
async function ingestSpool(
  project: Project,
  store: Store,
  stateDir: string,
  reported: readonly NewCommit[] = [],
): Promise<IngestResult & { revised: string[]; others: Project[] }> {
  const ingested = ingestEvents(project, stateDir);
  const committed = reported.flatMap(({ commit }) => commit.changes ?? []).filter(({ status }) => status !== "deleted");
  const own = ingested.batches.get(project);
  const revised = own ? await saveBatch(project, store, own, new Set(committed.map(({ path }) => path))) : [];
  const others = [...ingested.batches].filter(([owner]) => owner !== project);
  for (const [owner, batch] of others) deliverBatch(owner, batch);
  return { ...ingested, revised, others: others.map(([owner]) => owner) };
}

/** Moves what was recorded before `git init` into the repository. */
async function adoptFolderRecord(project: Project, store: Store): Promise<void> {
  const before = plainFolderLocation(project.root);
  if (before.stateDir === project.stateDir || !existsSync(before.stateDir)) return;
  await withStateLock(before.stateDir, async () => {
    const old = new Store(before.stateDir, project.warn);
    for (const story of old.stories) store.keepStory(story, true);
    const entries = old.entriesIn(before);
    await saveBatch(project, store, { entries, revisions: [], goals: [...old.goals], runs: [...old.runs] });
    const ingested = await ingestSpool(project, store, before.stateDir);
    store.save();
    ingested.finish();
  });
  const [from, to] = [statePath(before.stateDir, "sessions.json"), statePath(project.stateDir, "sessions.json")];
  if (existsSync(from) && !existsSync(to)) copyFileSync(from, to);
  remove(before.stateDir);
}

async function runSteps<T>(
  project: Project,
  work: (result: SyncResult) => T | Promise<T>,
  { findNewCommits, repair = false, thisTreeOnly = false }: SyncOptions,
): Promise<{ value: T; others: Project[]; behind: ProjectLocation[] }> {
  const { repo, stateDir, warn } = project;
  const store = new Store(stateDir, warn);
  const marks = repo && new Marks(repo);
  const reported = (marks && findNewCommits?.(repo, marks)) ?? [];

  if (repo) removeStaleNotesLocks(repo);
  if (repo) migrateNotes(project, repo);

  // Take in what is new.
  await adoptFolderRecord(project, store);
  const delivered = await saveDeliveries(project, store);
  const { sessions, others, ...ingested } = await ingestSpool(project, store, stateDir, reported);
  const manifestFault = await importManifest(project, store, reported[0] && (reported[0].commit.parents[0] ?? null));
  for (const commit of [...delivered.revised, ...ingested.revised]) oweJob(project, "render", commit);
  store.save();
  delivered.finish();
  ingested.finish();

  // Move entries on, into notes or the archive.
  const finishNoting = marks && (await noteCommits(project, repo, store, marks, reported));
  await archiveStale(project, store);
  const value = await work({ store, sessions, reported, others });
  store.save();
  marks?.save();
  finishNoting?.();
  ingested.saveSessions();
  updateManifest(project, store.entriesIn(project), manifestFault, repair);

  const behind = repo && !thisTreeOnly ? workTreesBehind(project, store, findNewCommits !== undefined) : [];
  return { value, others, behind };
}

/** The agent may have committed in another work tree, where nothing else would write that note. */
async function syncOtherTrees(project: Project, others: Project[], behind: ProjectLocation[]): Promise<void> {
  for (const other of others) {
    // A commit's hook there takes the delivery itself. If that hook is dead, the work tree is among those behind.
    const isLeftToHook = other.stateDir === project.stateDir && hasNewCommit(other);
    if (hasDeliveries(other) && !isLeftToHook) await sync(other, { thisTreeOnly: true });
  }
  for (const place of behind) await sync(openProject(place, project.warn), { thisTreeOnly: true });
}

/** Syncs, and lets `work` change the record under the same lock. Its changes to `store` and `sessions` are saved. */
export async function updateRecord<T>(
  project: Project,
  work: (result: SyncResult) => T | Promise<T>,
  options: SyncOptions = {},
): Promise<T> {
  const { value, others, behind } = await withStateLock(project.stateDir, () => runSteps(project, work, options));
  await syncOtherTrees(project, others, behind);
  if (!options.leavesJobs) startOwedJobs(project);
  return value;
}

/** The record as it is on disk. */
export function openRecord(project: Project): SyncedRecord {
  return { store: new Store(project.stateDir, project.warn), sessions: readSessions(project) };
}

/** For a reader. It takes no lock when nothing waits, and a fault costs only a warning. */
export async function sync(project: Project, options: SyncOptions = {}): Promise<SyncedRecord> {
  try {
    if (hasWork(project)) return await updateRecord(project, (result) => result, options);
    if (!options.leavesJobs) startOwedJobs(project);
  } catch (error) {
    project.warn(`The latest edits could not be taken in: ${describeFileError(error)}`);
  }
  return openRecord(project);
}
