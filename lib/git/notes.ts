import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { chunks, groupBy, unique } from "../support/collections.js";
import { CcrError, type Warn } from "../support/errors.js";
import { ifPresent, isOlderThan, remove } from "../support/files.js";
import { hashId } from "../support/hash.js";
import { formatMiB, LIMITS } from "../support/limits.js";
import { splitLines } from "../support/text.js";
import { changesBetween } from "./changes.js";
import { isAncestor, shortId } from "./commits.js";
import { findObjects, loadObjects, type LoadedObject, type ObjectInfo } from "./objects.js";
import { git, gitFailure, gitQuery, splitNul, tryGit, type GitOptions, type GitResult, type Repo } from "./run.js";

export const NOTES_REF = "refs/notes/claude-intent";
/**
 * The notes as ccr last wrote them. A fetch with `+refs/notes/*:refs/notes/*` overwrites or prunes NOTES_REF, and
 * cannot reach this one. `git push --mirror` skips refs directly below refs/.
 */
const BACKUP_REF = "refs/claude-intent-backup";

const NOTE_BATCH_SIZE = 2000;
const WRITE_DEADLINE_MS = 10_000;
/** git holds a ref's lock for an instant. One this old was left by a process that was killed. */
const STALE_LOCK_MS = 3000;

/** Where a fetch puts a remote's notes. Those at a push URL that it does not fetch from have a ref of their own. */
export function remoteNotesRef(remote: string, pushUrl?: string): string {
  return `refs/notes/remotes/${remote}${pushUrl ? `/push-${hashId(pushUrl)}` : ""}/claude-intent`;
}

/** The inverse of `remoteNotesRef`. Null for this clone's own notes. */
export function remoteOfNotesRef(ref: string): string | null {
  return /^refs\/notes\/remotes\/(.+?)(\/push-[0-9a-f]{12})?\/claude-intent$/.exec(ref)?.[1] ?? null;
}

export function refTip(repo: Repo, ref: string): string | null {
  return gitQuery(repo, ["rev-parse", "--quiet", "--verify", ref])?.trim() ?? null;
}

/** By ref, the tips of this clone's notes and of each remote's. Readers take their union. */
export function notesTips(repo: Repo): Record<string, string> {
  const refs = [BACKUP_REF, NOTES_REF, remoteNotesRef("**")];
  const lines = splitLines(git(repo, ["for-each-ref", "--format=%(refname) %(objectname)", ...refs]));
  const listed = Object.fromEntries(lines.map((line) => line.split(" ") as [string, string]));
  const { [BACKUP_REF]: backup, [NOTES_REF]: current, ...remotes } = listed;
  const own = backup && backup !== current ? restoreNotes(repo, backup, current) : current;
  return own ? { [NOTES_REF]: own, ...remotes } : remotes;
}

export function ownNotesTip(repo: Repo): string | null {
  return notesTips(repo)[NOTES_REF] ?? null;
}

/** The notes at `tip`, with the lines that only `backup` has. A tip that cannot be built on is left to the next fetch. */
function withBackup(repo: Repo, tip: string, backup: string): string {
  try {
    const own = joinByCommit([...readChangedNotes(repo, tip, backup)].flat());
    const unite: NoteEdit = (fetched, commit) => {
      const text = own.get(commit) ?? "";
      const united = `${unique(splitLines(fetched + text).filter(Boolean)).join("\n")}\n`;
      return Buffer.byteLength(united) <= LIMITS.noteBytes ? united : text;
    };
    return buildNotesCommit(repo, tip, [...own.keys()], unite) ?? tip;
  } catch {
    return backup;
  }
}

/** Moves both refs or, if another process has moved one of them, neither. */
function moveOwnRefs(repo: Repo, to: string, from: { notes?: string; backup?: string }): GitResult {
  const update = (ref: string, old?: string): string => `update ${ref} ${to} ${old ?? "0".repeat(to.length)}\n`;
  const input = update(NOTES_REF, from.notes) + (from.backup ? update(BACKUP_REF, from.backup) : "");
  return tryGit(repo, ["update-ref", "--stdin"], { input });
}

/** Puts back the notes that a fetch has overwritten or pruned, and returns the tip that has them. */
function restoreNotes(repo: Repo, backup: string, current: string | undefined): string {
  // A commit on top, as by `git notes remove`, is the user's own doing.
  if (current && isAncestor(repo, backup, current)) return current;
  const restored = current && !isAncestor(repo, current, backup) ? withBackup(repo, current, backup) : backup;
  // If this fails, the backup is still there for the next reader.
  moveOwnRefs(repo, restored, { notes: current, backup });
  return restored;
}

/** git spreads notes over folders as they grow in number, and reads any mix: abcd…, ab/cd…, ab/cd/ef…. */
function notePath(commit: string, depth: number): string {
  return commit.slice(0, 2 * depth).replace(/../g, "$&/") + commit.slice(2 * depth);
}

const FANOUT_DEPTHS = [0, 1, 2, 3];

/** A possible path of a commit's note. `name` is the object name to pass to `git cat-file`. */
interface NoteLocation {
  commit: string;
  path: string;
  name: string;
}

interface FoundNote extends NoteLocation {
  text: string;
}

function possibleLocations(tips: readonly string[], commits: readonly string[]): NoteLocation[] {
  const paths = commits.flatMap((commit) => FANOUT_DEPTHS.map((depth) => ({ commit, path: notePath(commit, depth) })));
  return paths.flatMap((location) => tips.map((tip) => ({ ...location, name: `${tip}:${location.path}` })));
}

const isReadable = ({ type, size }: ObjectInfo): boolean => type === "blob" && size <= LIMITS.noteBytes;

/** Called for each note that is too large to read. */
type OnTooLarge = (message: string, commit: string) => void;

function tooLargeToRead(commit: string): string {
  return `The note of ${shortId(commit)} is larger than ${formatMiB(LIMITS.noteBytes)}, so it was not read.`;
}

/** `objects` has what git found at each of `locations`. */
function decodeNotes(locations: NoteLocation[], objects: (LoadedObject | null)[], warn: OnTooLarge): FoundNote[] {
  return locations.flatMap((location, index) => {
    const object = objects[index];
    if (object?.bytes) return [{ ...location, text: object.bytes.toString() }];
    if (object?.type === "blob") warn(tooLargeToRead(location.commit), location.commit);
    return [];
  });
}

function findNotes(repo: Repo, locations: NoteLocation[], warn: OnTooLarge): FoundNote[] {
  const names = locations.map(({ name }) => name);
  return decodeNotes(locations, loadObjects(repo, names, isReadable), warn);
}

function joinByCommit(found: readonly { commit: string; text: string }[]): Map<string, string> {
  const notes = new Map<string, string>();
  for (const { commit, text } of found) notes.set(commit, `${notes.get(commit) ?? ""}${text}\n`);
  return notes;
}

/** By commit, where its notes are. */
export type NoteListing = ReadonlyMap<string, readonly NoteLocation[]>;

/** Lists all the notes at `tips`. For many commits, that is quicker than trying each one's possible paths. */
export function listNotes(repo: Repo, tips: readonly string[]): NoteListing {
  const locations = tips.flatMap((tip) => changedLocations(repo, null, tip));
  // This is the order of `possibleLocations`, which decides between two versions of an entry that are equally new.
  locations.sort((a, b) => a.path.length - b.path.length);
  return groupBy(locations, ({ commit }) => commit);
}

/** Reads each commit's notes from all of `tips`, joined together, in one git call. `listing` must be that of `tips`. */
export function readNotes(
  repo: Repo,
  tips: readonly string[],
  commits: readonly string[],
  warn: OnTooLarge,
  listing?: NoteListing,
): Map<string, string> {
  const locations = listing ? commits.flatMap((commit) => listing.get(commit) ?? []) : possibleLocations(tips, commits);
  return joinByCommit(findNotes(repo, locations, warn));
}

function commitIdsOf(paths: readonly string[]): string[] {
  const ids = unique(paths.map((path) => path.replace(/^.*:|\//g, "")));
  return ids.filter((id) => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(id));
}

function changedLocations(repo: Repo, since: string | null | undefined, tip: string): NoteLocation[] {
  if (since === tip) return [];
  const base = since && findObjects(repo, [since])[0] ? since : null;
  return changesBetween(repo, base, tip, { renames: false }).flatMap(({ path, newBlob }) =>
    newBlob ? commitIdsOf([path]).map((commit) => ({ commit, path, name: newBlob })) : [],
  );
}

/** The commits whose notes changed between `since` and `tip`. If `since` is absent or unknown, that is all. */
export function changedNotes(repo: Repo, since: string | null | undefined, tip: string): string[] {
  return unique(changedLocations(repo, since, tip).map(({ commit }) => commit));
}

/** Like `changedNotes`, and warns about each note that is too large to read. It reads only their sizes. */
export function checkChangedNotes(repo: Repo, since: string | null, tip: string, warn: Warn): string[] {
  const locations = changedLocations(repo, since, tip);
  const names = locations.map(({ name }) => name);
  const objects = findObjects(repo, names);
  for (const [index, { commit }] of locations.entries())
    if ((objects[index]?.size ?? 0) > LIMITS.noteBytes) warn(tooLargeToRead(commit));
  return unique(locations.map(({ commit }) => commit));
}

/** Yields the notes that changed between `since` and `tip`, in batches. It skips those that are too large. */
export function* readChangedNotes(repo: Repo, since: string | undefined, tip: string): Generator<FoundNote[]> {
  for (const locations of chunks(changedLocations(repo, since, tip), NOTE_BATCH_SIZE))
    yield findNotes(repo, locations, () => {});
}

/** The commits whose notes hold any of `texts`. It reads every note, so hooks do not use it. */
export function searchNotes(repo: Repo, tips: readonly string[], texts: readonly string[]): string[] {
  if (tips.length === 0 || texts.length === 0) return [];
  // <tip>:ab/cdef… NUL
  const args = [
    "grep",
    "--no-color",
    "--text",
    "-z",
    "--files-with-matches",
    "--fixed-strings",
    "-f",
    "-",
    ...tips,
    "--",
  ];
  return commitIdsOf(splitNul(gitQuery(repo, args, { input: `${texts.join("\n")}\n` })));
}

/** Resolves `revision` and reads the notes of `commits` there for editing. An oversized note throws. */
function notesAtTip(repo: Repo, revision: string, commits: readonly string[]): [string | null, FoundNote[]] {
  const locations = possibleLocations([revision], commits);
  // If the ref moves during this call, `tip` is stale, so fast-import rejects the commit that is built on it.
  const [tip, ...objects] = loadObjects(repo, [revision, ...locations.map(({ name }) => name)], isReadable);
  const found = decodeNotes(locations, objects, (message) => {
    throw new CcrError("TOO_LARGE", message);
  });
  return [tip?.id ?? null, found];
}

/** Returns a commit's new note. `current` is "" if the commit has no note yet. */
type NoteEdit = (current: string, commit: string) => string;

/** Returns `Name <address>`. It has a fallback, since a user can commit without a configured identity. */
function configuredCommitter(repo: Repo): string {
  return /^.*>/.exec(tryGit(repo, ["var", "GIT_COMMITTER_IDENT"]).stdout.toString())?.[0] ?? "ccr <ccr@localhost>";
}

/** The input for `git fast-import` that edits the notes at `from` and puts them on `ref`. Null when nothing changes. */
function importScript(
  repo: Repo,
  { ref, from, committer }: { ref: string; from: string | null; committer?: string },
  commits: readonly string[],
  edit: NoteEdit,
): string | null {
  const [tip, found] = from ? notesAtTip(repo, from, commits) : [null, []];
  const current = joinByCommit(found);
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const edited = new Map(commits.map((commit) => [commit, edit(current.get(commit) ?? "", commit)]));
  for (const [commit, text] of edited) if (text.trim() === (current.get(commit) ?? "").trim()) edited.delete(commit);
  if (edited.size === 0) return null;
  return [
    `commit ${ref}\ncommitter ${committer ?? configuredCommitter(repo)} ${Math.floor(Date.now() / 1000)} +0000\n`,
    `${data("Notes by ccr\n")}${tip ? `from ${tip}\n` : ""}`,
    ...found.filter(({ commit }) => edited.has(commit)).map(({ path }) => `D ${path}\n`),
    ...[...edited].map(([commit, text]) => `M 100644 inline ${notePath(commit, 1)}\n${data(text)}`),
    ref === NOTES_REF ? `reset ${BACKUP_REF}\nfrom ${NOTES_REF}\n` : "",
    // With --done, a truncated stream changes nothing, as when ccr is killed.
    "done\n",
  ].join("");
}

const FAST_IMPORT = ["fast-import", "--quiet", "--done"];

/**
 * Edits this clone's notes without losing another process's. Concurrent runs of `git notes add` overwrite each other.
 * fast-import moves a ref only to a commit that contains its present tip, so a lost race fails, and is run again.
 * A write on top of notes that a fetch has overwritten fails in the same way, since it cannot move the backup.
 */
export function editNotes(repo: Repo, commits: readonly string[], edit: NoteEdit, committer?: string): void {
  if (commits.length === 0) return;
  for (const deadline = Date.now() + WRITE_DEADLINE_MS; ;) {
    const input = importScript(repo, { ref: NOTES_REF, from: NOTES_REF, committer }, commits, edit);
    const result = input === null ? null : tryGit(repo, FAST_IMPORT, { input });
    if (!result || result.status === 0) return;
    if (Date.now() > deadline || !/lock|not updating/i.test(result.stderr)) throw gitFailure(FAST_IMPORT, result);
    removeStaleNotesLocks(repo);
    const backup = refTip(repo, BACKUP_REF);
    if (backup) restoreNotes(repo, backup, refTip(repo, NOTES_REF) ?? undefined);
  }
}

/** Builds a notes commit on top of `tip`, without moving a ref. Returns null if the edits change nothing. */
export function buildNotesCommit(
  repo: Repo,
  tip: string | null,
  commits: readonly string[],
  edit: NoteEdit,
): string | null {
  const tempRef = `refs/ccr/draft-${process.pid}`;
  const input = importScript(repo, { ref: tempRef, from: tip }, commits, edit);
  if (input === null) return null;
  git(repo, [...FAST_IMPORT, "--force"], { input });
  const built = refTip(repo, tempRef);
  git(repo, ["update-ref", "-d", tempRef]);
  return built;
}

/** Whether an earlier version of this clone's notes matches an extended regular expression. */
export function notesHistoryHas(repo: Repo, pattern: string): boolean {
  const args = [
    "log",
    "-1",
    "--format=%H",
    "--min-parents=1",
    "--no-textconv",
    "--text",
    `-G${pattern}`,
    NOTES_REF,
    "--",
  ];
  return git(repo, args).trim() !== "";
}

/** fast-import cannot sign, so this makes a signed copy of a notes commit if the user signs commits. */
export function signedIfWanted(repo: Repo, commit: string, parent: string | null, options: GitOptions): string {
  if (gitQuery(repo, ["config", "--type=bool", "commit.gpgSign"])?.trim() !== "true") return commit;
  const args = [
    "commit-tree",
    "--gpg-sign",
    ...(parent ? ["-p", parent] : []),
    "-m",
    "Notes by ccr",
    `${commit}^{tree}`,
  ];
  return git(repo, args, options).trim();
}

/** The locks of notes refs that a killed process left. A remote's makes every `git pull` fail. */
export function staleNotesLocks({ commonDir }: Repo): string[] {
  const fetched = join(commonDir, "refs/notes/remotes");
  const names = ifPresent(() => readdirSync(fetched, { recursive: true, encoding: "utf8" })) ?? [];
  return [
    ...[NOTES_REF, BACKUP_REF].map((ref) => join(commonDir, `${ref}.lock`)),
    ...names.filter((name) => basename(name) === "claude-intent.lock").map((name) => join(fetched, name)),
  ].filter((lock) => isOlderThan(lock, STALE_LOCK_MS));
}

export function removeStaleNotesLocks(repo: Repo): void {
  staleNotesLocks(repo).forEach(remove);
}

/** Drops the earlier versions of this clone's notes. They are never pushed, and may hold what was just forgotten. */
export function dropNotesHistory(repo: Repo): void {
  const tip = ownNotesTip(repo);
  if (!tip) return;
  const [, name = "", email = ""] = /^(.*) <(.*)>/.exec(configuredCommitter(repo)) ?? [];
  const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
  const root = git(repo, ["commit-tree", "--no-gpg-sign", "-m", "Notes by ccr", `${tip}^{tree}`], { env }).trim();
  const moved = moveOwnRefs(repo, root, { notes: tip, backup: refTip(repo, BACKUP_REF) ?? undefined });
  if (moved.status !== 0) throw gitFailure(["update-ref"], moved);
  for (const ref of [NOTES_REF, BACKUP_REF]) tryGit(repo, ["reflog", "expire", "--expire=all", ref]);
}
