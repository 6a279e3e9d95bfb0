import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { countEvents } from "../events/spool.js";
import type { Commit } from "../git/commits.js";
import { plainFolderLocation, workTreeName } from "../git/locate.js";
import type { Project } from "../git/project.js";
import { readMark, takeMark, unseenReset } from "../git/rewrites.js";
import { causeOf } from "../support/errors.js";
import { makePrivateFolder, remove } from "../support/files.js";
import { withLock } from "../state/lock.js";
import { setAside } from "../state/json-file.js";
import { importEntries, recordable } from "./store/import-manifest.js";
import { manifestPath, readManifest, showsExactly, writeManifest } from "./store/manifest.js";
import { owedRewrites, type MadeCommit } from "./notes/commit-origin.js";
import { ingestEvents, readSessions, sessionsFile, type IngestResult } from "./record/ingest.js";
import type { RecordedBatch } from "./record/batch.js";
import type { Session } from "./record/session.js";
import { applyRevisions } from "./store/revise.js";
import { archiveStale, noteCommits } from "./notes/write-notes.js";
import { pendingFile, Store } from "./store/store.js";
import { keepOriginals } from "./store/uncommitted-diff.js";
import { noticeResets, releaseUndone } from "./notes/resets.js";

/** A project's record, brought up to date. Changes to `store` and `sessions` are saved. */
export interface Synced {
  store: Store;
  sessions: Session[];
  /** The commits that have just got a note, and those whose note has changed. */
  noted: Commit[];
  revised: string[];
  /** The other work trees that the folded edits were in. */
  others: Project[];
}

export interface SyncOptions {
  made?: readonly MadeCommit[];
  /** Set a damaged manifest aside and write a new one. Otherwise it is left alone, as its writer may be mid-way. */
  repair?: boolean;
}

/** Whether anything waits to be folded or committed. If not, a reader need not take the lock or create any state. */
export function hasRecord(project: Project): boolean {
  const { repo } = project;
  if (repo && existsSync(project.stateDir) && (readMark(repo, "CCR_OWED") || unseenReset(repo))) return true;
  const folders = [project.stateDir, plainFolderLocation(project.root).stateDir];
  return (
    folders.some((folder) => countEvents(folder) > 0 || existsSync(pendingFile(folder))) ||
    existsSync(manifestPath(project))
  );
}

function locked<T>(stateDir: string, work: () => Promise<T>): Promise<T> {
  makePrivateFolder(stateDir);
  return withLock(join(stateDir, "lock"), work);
}

/** The files that commits just made are known to hold. */
function committedFiles(made: readonly MadeCommit[] = []): Set<string> {
  const changes = made.flatMap(({ commit }) => commit.changes ?? []);
  return new Set(changes.filter(({ status }) => status !== "deleted").map(({ path }) => path));
}

/** Stores what a recorder found. Returns the commits whose notes it changed. */
export async function saveBatch(
  project: Project,
  store: Store,
  { entries, revisions, originals, since }: RecordedBatch,
  made?: readonly MadeCommit[],
): Promise<string[]> {
  const fresh = recordable(
    project,
    entries.filter(({ id }) => !store.knows(id)),
    committedFiles(made),
  );
  // Spares the catch-up the commits that were there before.
  if (since && fresh.length > 0 && store.pendingIn(project).length === 0) store.checked[workTreeName(project)] = since;
  for (const entry of fresh) store.add(project, entry);
  await keepOriginals(project, store, originals);
  return applyRevisions(project, store, revisions);
}

/** Takes in the manifest, writes notes, lets `work` run, and shows what is still pending in the manifest. */
async function refresh<T>(
  project: Project,
  store: Store,
  options: SyncOptions,
  work: (noted: Commit[]) => T | Promise<T>,
): Promise<T> {
  const { made = [], repair = false } = options;
  const isUntouched = showsExactly(project, store.entriesIn(project));
  const { entries, fault } = isUntouched ? { entries: [], fault: null } : readManifest(project);
  await importEntries(project, store, entries, made[0] && (made[0].commit.parents[0] ?? null));
  store.save();
  const { repo } = project;
  if (repo) noticeResets(project, repo, store, made.length > 0);
  // A hook's own pairs are in that list too, and it knows better what to make of them.
  const isOwed = ({ commit }: MadeCommit): boolean => !made.some((one) => one.commit.id === commit.id);
  const noted = repo ? noteCommits(project, repo, store, [...owedRewrites(repo).filter(isOwed), ...made]) : [];
  if (repo) takeMark(repo, "CCR_OWED");
  if (repo && made.length > 0) await releaseUndone(project, repo, store);
  await archiveStale(project, store);
  store.save();
  const result = await work(noted);
  store.save();
  try {
    if (fault && repair) project.warn(`${fault}. It is kept as ${setAside(manifestPath(project))}.`);
    if (fault && !repair) project.warn(`${fault}. Mend it, or run ccr doctor --fix to set it aside.`);
    else writeManifest(project, store.entriesIn(project));
  } catch (error) {
    project.warn(`Cannot write ${manifestPath(project)}: ${causeOf(error)}. Reasons are still recorded.`);
  }
  return result;
}

/** Folds the spool in `stateDir`, and stores each entry with the work tree that owns its file. */
async function fold(
  project: Project,
  store: Store,
  stateDir: string,
  made?: readonly MadeCommit[],
): Promise<{ revised: string[] } & IngestResult> {
  const result = ingestEvents(project, stateDir);
  let revised: string[] = [];
  for (const [owner, harvest] of result.harvests) {
    const visit = async (theirs: Store): Promise<void> => {
      // Its own hooks could not see these entries, so its latest commits need another look.
      delete theirs.checked[workTreeName(owner)];
      await saveBatch(owner, theirs, harvest);
      await refresh(owner, theirs, {}, () => {});
    };
    if (owner === project) revised = await saveBatch(project, store, harvest, made);
    else if (owner.stateDir === project.stateDir) await visit(store);
    else await locked(owner.stateDir, () => visit(new Store(owner.stateDir, project.warn)));
  }
  store.save();
  result.finish();
  return { ...result, revised };
}

/** Moves what was recorded before `git init` into the repository. */
async function adoptFolderRecord(project: Project, store: Store): Promise<void> {
  const before = plainFolderLocation(project.root);
  if (before.stateDir === project.stateDir || !existsSync(before.stateDir)) return;
  await locked(before.stateDir, async () => {
    const old = new Store(before.stateDir, project.warn);
    for (const story of old.stories) store.keepStory(story, true);
    await saveBatch(project, store, { entries: old.entriesIn(before), revisions: [], originals: new Map() });
    await fold(project, store, before.stateDir);
  });
  const [from, to] = [sessionsFile(before.stateDir), sessionsFile(project.stateDir)];
  if (existsSync(from) && !existsSync(to)) copyFileSync(from, to);
  remove(before.stateDir);
}

/** Brings the record up to date and runs `work` on it, under the lock. Everything that reads entries starts here. */
export function withRecord<T>(
  project: Project,
  options: SyncOptions,
  work: (synced: Synced) => T | Promise<T>,
): Promise<T> {
  return locked(project.stateDir, async () => {
    const store = new Store(project.stateDir, project.warn);
    await adoptFolderRecord(project, store);
    const { sessions, revised, harvests, saveSessions } = await fold(project, store, project.stateDir, options.made);
    const others = [...harvests.keys()].filter((owner) => owner !== project);
    const result = await refresh(project, store, options, (noted) => work({ store, sessions, noted, revised, others }));
    saveSessions();
    return result;
  });
}

/** For a reader, which can do without the lock when nothing is pending, and without pending entries after a fault. */
export async function readRecord(project: Project): Promise<Synced> {
  try {
    if (hasRecord(project)) return await withRecord(project, {}, (synced) => synced);
  } catch (error) {
    project.warn(`The latest edits could not be taken in: ${causeOf(error)}`);
  }
  return {
    store: new Store(project.stateDir, project.warn),
    sessions: readSessions(project),
    noted: [],
    revised: [],
    others: [],
  };
}
