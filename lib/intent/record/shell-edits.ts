import { lstatSync } from "node:fs";
import { join } from "node:path";
import micromatch from "micromatch";
import type { PatchedFile } from "../../agents/events.js";
import { contentOfBytes, readBlobContents, readDiskContent, type FileContent } from "../../diff/content.js";
import { changesInWorkTree } from "../../git/changes.js";
import type { Repo } from "../../git/run.js";
import { debug } from "../../support/debug.js";
import { folderAndParents, realPath, relativePathInside } from "../../support/file-paths.js";
import { ifPresent } from "../../support/files.js";
import type { EditBody } from "../store/entry.js";
import { namesFile, type Declaration } from "./declaration.js";
import type { FileOwners } from "./file-owners.js";
import type { KnownFiles } from "./known-files.js";
import type { ShellEffects, WriteTarget } from "./shell-effects.js";
import { bodyBetween, bodyOfPatch, fingerprintsOf, type FileVersion } from "./versions.js";

/** A person is unlikely to save a file during a call this short. */
const SHORT_CALL_MS = 1500;
/** The time between a command's end and its hook. */
const HOOK_DELAY_MS = 500;
const MAX_MOVE_COMPARISONS = 10_000;

/** A shell command that has begun. */
export interface OpenCall extends Omit<ShellEffects, "declarations"> {
  id: string;
  startMs: number;
  description: string | null;
  root: string | null;
  head: string | null;
  /** The paths that the hook looked at before it, and those of them where there was no file. */
  watched: string[];
  absent: string[];
  /** The agent's active declarations before the command, and after each one in it. */
  standing: Declaration[][];
}

export interface CallEnd {
  endMs: number;
  durationMs: number | null;
  /** What the hook saw after it. Null while it is still running. */
  copies: ReadonlyMap<string, Buffer | null> | null;
  patched: readonly PatchedFile[] | null;
  /** Commands of other agents that run at the same time. */
  concurrent: readonly OpenCall[];
}

/** `movedFrom` is absolute, like `path`. */
export interface ShellEdit {
  path: string;
  body: EditBody;
  before?: FileVersion;
  movedFrom?: string;
  /** Only timing ties the change to the command. */
  inferred?: "command";
}

interface FileTransition {
  path: string;
  before: FileVersion;
  after: FileContent | null;
}

export function targetsNaming({ targets }: Pick<ShellEffects, "targets">, path: string): WriteTarget[] {
  return targets.filter(
    (target) =>
      target.path === path ||
      (target.deep && relativePathInside(target.path, path) !== null) ||
      (/[*?{]/.test(target.path) && micromatch.isMatch(path, target.path, { dot: true })),
  );
}

/** The absolute paths that differ from `head`, each with its blob there, or null if it had none. */
function dirtyFiles(repo: Repo, head: string | null): Map<string, string | null> {
  const blobs = new Map<string, string | null>();
  for (const { path, oldPath, oldBlob, submodule } of changesInWorkTree(repo, head)) {
    if (submodule) continue;
    blobs.set(join(repo.root, path), oldPath ? null : oldBlob);
    if (oldPath) blobs.set(join(repo.root, oldPath), oldBlob);
  }
  return blobs;
}

/** Works out which files a shell command changed. When in doubt it leaves a gap: a person may have saved the file. */
export class ShellEdits {
  /** An ingest looks at the work tree once, however many commands it holds. */
  private readonly dirty = new Map<string, Map<string, string | null>>();
  private readonly changeTimes = new Map<string, number | null>();

  constructor(
    private readonly known: KnownFiles,
    private readonly owners: FileOwners,
  ) {}

  of(call: OpenCall, end: CallEnd): ShellEdit[] {
    if (call.bringsIn) {
      debug("record", () => `command ${call.id}: not credited, since it has git replace files`);
      this.known.forget(call.root ?? this.owners.home.root);
      return [];
    }
    if (call.reach === "targets" && call.targets.length === 0) return [];
    // The hook before a call also fires before the user is asked to allow it.
    const startMs = Math.max(call.startMs, end.endMs - (end.durationMs ?? Infinity) - HOOK_DELAY_MS);
    const isShort = (end.durationMs ?? end.endMs - startMs) <= SHORT_CALL_MS;
    const declared = call.reach === "anything" ? (call.standing.at(-1) ?? []) : [];
    // What is moved or copied from a sensitive file is as sensitive.
    const sensitiveSteps = new Set(
      call.targets.filter(({ path, deep }) => deep && this.owners.isSensitive(path)).map(({ step }) => step),
    );
    const decide = (path: string): [isCredited: boolean, why: string] => {
      const targets = targetsNaming(call, path);
      if (targets.some(({ step }) => sensitiveSteps.has(step))) return [false, "it comes from a sensitive file"];
      if (targets.length > 0) return [true, "the command names it"];
      if (declared.some((declaration) => namesFile(declaration, path))) return [true, "ccr intent --file names it"];
      if (call.reach === "targets") return [false, "the command writes only to the files that it names"];
      if (!isShort) return [false, "the command ran long enough for a person to save it"];
      if (end.concurrent.some((other) => other.reach === "anything" || targetsNaming(other, path).length > 0))
        return [false, "another running command may have changed it"];
      return [true, "it changed during a short command"];
    };
    const isCredited = (path: string): boolean => {
      const [credited, why] = decide(path);
      debug("record", () => `${path}: ${credited ? "" : "not "}credited to command ${call.id}, since ${why}`);
      return credited;
    };

    const watched = this.watchedTransitions(call, end);
    const seen = new Set(watched.map(({ path }) => path));
    const others = this.transitionsByTime(call, startMs, end.endMs, seen);
    const credited: FileTransition[] = [];
    for (const transition of [...watched, ...others]) {
      const { path, after } = transition;
      if (isCredited(path)) credited.push(transition);
      // What no call is credited with must not go to a later one either.
      else if (end.concurrent.some((other) => targetsNaming(other, path).length > 0)) continue;
      this.known.update(path, after);
    }

    const patched = (end.patched ?? []).flatMap(({ path: reported, hunks }): ShellEdit[] => {
      const path = realPath(reported);
      const body = isCredited(path) ? bodyOfPatch(hunks) : null;
      return body ? [{ path, body }] : [];
    });
    // The agent's own diff is exact where the lines of a file changed, but it does not tell a move or a deletion.
    const edits = withMoves(credited);
    const isWholeFile = ({ body, movedFrom }: ShellEdit): boolean => movedFrom !== undefined || body.spans.length === 0;
    const wholeFiles = new Set(edits.filter(isWholeFile).flatMap(({ path, movedFrom }) => [path, movedFrom]));
    const exact = new Map(patched.filter(({ path }) => !wholeFiles.has(path)).map((edit) => [edit.path, edit]));
    return [...edits.filter(({ path }) => !exact.has(path)), ...exact.values()];
  }

  /** Files that the hooks saw both before and after the call. */
  private watchedTransitions(call: OpenCall, { copies }: CallEnd): FileTransition[] {
    return call.watched.flatMap((path) => {
      const owned = this.owners.of(path);
      const bytes = copies?.get(path);
      if (!owned || (copies && bytes === undefined)) return [];
      const before = call.absent.includes(path) ? null : this.known.before(owned.project.root, path, () => null);
      const after = copies ? (bytes ? contentOfBytes(bytes) : null) : readDiskContent(path);
      return before === undefined || (before === null && after === null) ? [] : [{ path, before, after }];
    });
  }

  /** Files whose last change falls within the call, so that they still hold what it left. */
  private transitionsByTime(
    call: OpenCall,
    startMs: number,
    endMs: number,
    skip: ReadonlySet<string>,
  ): FileTransition[] {
    const project = call.root ? this.owners.projectAt(call.root) : null;
    const repo = project?.repo;
    if (!project || !repo) return [];
    const key = `${project.root} ${call.head}`;
    const dirty = this.dirty.get(key) ?? dirtyFiles(repo, call.head);
    this.dirty.set(key, dirty);

    const during = (time: number | null): boolean => time !== null && time > startMs && time <= endMs;
    const changedDuring = (path: string): boolean => {
      const own = this.changeTime(path);
      const folders = targetsNaming(call, path).filter(({ deep }) => deep);
      // Moving a folder changes the time of the folder, not of its files.
      if (own !== null)
        return during(own) || (own <= startMs && folders.some((folder) => during(this.changeTime(folder.path))));
      // A deletion changes the time of the folder that held the file, as does any later change in it.
      const parent =
        folderAndParents(path)
          .map((folder) => this.changeTime(folder))
          .find((time) => time !== null) ?? null;
      return folders.length > 0 ? parent !== null && parent > startMs : during(parent);
    };
    const paths = [...new Set([...dirty.keys(), ...this.known.existingIn(project.root)])].filter(
      (path) => !skip.has(path) && changedDuring(path) && this.owners.of(path),
    );
    const blobIds = paths.flatMap((path) => dirty.get(path) ?? []);
    const blobs = readBlobContents(repo, blobIds);
    return paths.flatMap((path) => {
      const before = this.known.before(project.root, path, () => blobs.get(dirty.get(path) ?? "") ?? null);
      return before === undefined ? [] : [{ path, before, after: readDiskContent(path) }];
    });
  }

  /** Unlike the modification time, this one also moves with a rename, and no program can set it back. */
  private changeTime(path: string): number | null {
    const known = this.changeTimes.get(path);
    const time = known === undefined ? ifPresent(() => lstatSync(path).ctimeMs) : known;
    this.changeTimes.set(path, time);
    return time;
  }
}

/** A deleted file and a new one are a move when half their lines are the same, as for git. */
function withMoves(transitions: readonly FileTransition[]): ShellEdit[] {
  const deleted = transitions.flatMap(({ path, before, after }) =>
    before && !after ? [{ path, before, fingerprints: fingerprintsOf(before) }] : [],
  );
  const exact = new Map(deleted.map((source) => [source.fingerprints.join(), source]));
  const moved = new Set<string>();
  const sourceOf = (after: FileContent): (typeof deleted)[number] | undefined => {
    const fingerprints = fingerprintsOf(after);
    const same = exact.get(fingerprints.join());
    if (same && !moved.has(same.path)) return same;
    if (deleted.length * transitions.length > MAX_MOVE_COMPARISONS) return undefined;
    const own = new Set(fingerprints);
    const isSimilar = (other: readonly string[]): boolean =>
      2 * other.filter((fingerprint) => own.has(fingerprint)).length >= Math.max(other.length, fingerprints.length);
    return deleted.find((source) => !moved.has(source.path) && isSimilar(source.fingerprints));
  };
  const edits = transitions.flatMap(({ path, before, after }): ShellEdit[] => {
    const source = !before && after && deleted.length > 0 ? sourceOf(after) : undefined;
    const body = bodyBetween(source?.before ?? before, after);
    if (!source) return body ? [{ path, body, before }] : [];
    moved.add(source.path);
    return [{ path, body: body ?? { spans: [] }, before: source.before, movedFrom: source.path }];
  });
  return edits.filter(({ path }) => !moved.has(path));
}
