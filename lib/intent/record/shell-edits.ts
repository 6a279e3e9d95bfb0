import { lstatSync } from "node:fs";
import { join } from "node:path";
import micromatch from "micromatch";
import type { PatchedFile } from "../../agents/claude/tool-edits.js";
import { contentOfBytes, readBlobContents, readDiskContent, type Content } from "../../diff/content.js";
import { changesInWorkTree } from "../../git/changes.js";
import { ancestors, pathBelow, realPath } from "../../support/file-paths.js";
import { ifPresent } from "../../support/files.js";
import type { EditBody } from "../store/entry.js";
import type { ShellEffects, WriteTarget } from "./shell-effects.js";
import { names, type Declaration } from "./declaration.js";
import type { KnownFiles } from "./known-files.js";
import type { Owners } from "./owners.js";
import { bodyBetween, bodyOfPatch, printsOf, type FileVersion } from "./versions.js";

/** A person is unlikely to save a file during a call this short. */
const BRIEF_MS = 1500;
/** Between a command's end and its hook. */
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
  /** The agent's declarations before the command, and after each one in it. */
  standing: Declaration[][];
}

export interface CallEnd {
  endMs: number;
  durationMs: number | null;
  /** What the hook saw after it. Null while it is still running. */
  copies: ReadonlyMap<string, Buffer | null> | null;
  patched: readonly PatchedFile[] | null;
  /** Commands of other agents that run at the same time. */
  rivals: readonly OpenCall[];
}

/** `movedFrom` is absolute, like `path`. */
export interface ShellEdit {
  path: string;
  body: EditBody;
  before?: FileVersion;
  movedFrom?: string;
}

interface Transition {
  path: string;
  before: FileVersion;
  after: Content | null;
}

export function targetsNaming({ targets }: Pick<ShellEffects, "targets">, path: string): WriteTarget[] {
  return targets.filter(
    (target) =>
      target.path === path ||
      (target.deep && pathBelow(target.path, path) !== null) ||
      (/[*?{]/.test(target.path) && micromatch.isMatch(path, target.path, { dot: true })),
  );
}

/** Works out which files a shell command changed. When in doubt it leaves a gap: a person may have saved the file. */
export class ShellEdits {
  /** A fold looks at the work tree once, however many commands it holds. */
  private readonly dirty = new Map<string, Map<string, string | null>>();
  private readonly changeTimes = new Map<string, number | null>();

  constructor(
    private readonly known: KnownFiles,
    private readonly owners: Owners,
  ) {}

  of(call: OpenCall, end: CallEnd): ShellEdit[] {
    if (call.bringsIn) {
      this.known.forget(call.root ?? this.owners.home.root);
      return [];
    }
    if (call.reach === "targets" && call.targets.length === 0) return [];
    // The hook before a call also fires before the user is asked to allow it.
    const startMs = Math.max(call.startMs, end.endMs - (end.durationMs ?? Infinity) - HOOK_DELAY_MS);
    const brief = (end.durationMs ?? end.endMs - startMs) <= BRIEF_MS;
    const declared = call.reach === "anything" ? (call.standing.at(-1) ?? []) : [];
    // What is moved or copied from a sensitive file is as sensitive.
    const tainted = new Set(
      call.targets.filter(({ path, deep }) => deep && this.owners.isSensitive(path)).map(({ step }) => step),
    );
    const isCredited = (path: string): boolean => {
      if (targetsNaming(call, path).some(({ step }) => tainted.has(step))) return false;
      if (targetsNaming(call, path).length > 0 || declared.some((declaration) => names(declaration, path))) return true;
      if (!brief || call.reach === "targets") return false;
      return !end.rivals.some((rival) => rival.reach === "anything" || targetsNaming(rival, path).length > 0);
    };

    const watched = this.watchedTransitions(call, end);
    const seen = new Set(watched.map(({ path }) => path));
    const others = this.datedTransitions(call, startMs, end.endMs, seen);
    const credited: Transition[] = [];
    for (const transition of [...watched, ...others]) {
      const { path, after } = transition;
      if (isCredited(path)) credited.push(transition);
      // What no call is credited with must not go to a later one either.
      else if (end.rivals.some((rival) => targetsNaming(rival, path).length > 0)) continue;
      this.known.see(path, after);
    }

    const patched = (end.patched ?? []).flatMap(({ path: reported, hunks }): ShellEdit[] => {
      const path = realPath(reported);
      const body = isCredited(path) ? bodyOfPatch(hunks) : null;
      return body ? [{ path, body }] : [];
    });
    // The client's own diff is exact where the lines of a file changed, but it does not tell a move or a deletion.
    const edits = withMoves(credited);
    const isWhole = ({ body, movedFrom }: ShellEdit): boolean => movedFrom !== undefined || body.spans.length === 0;
    const wholes = new Set(edits.filter(isWhole).flatMap(({ path, movedFrom }) => [path, movedFrom]));
    const exact = new Map(patched.filter(({ path }) => !wholes.has(path)).map((edit) => [edit.path, edit]));
    return [...edits.filter(({ path }) => !exact.has(path)), ...exact.values()];
  }

  /** Files that the hooks saw both before and after the call. */
  private watchedTransitions(call: OpenCall, { copies }: CallEnd): Transition[] {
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
  private datedTransitions(call: OpenCall, startMs: number, endMs: number, skip: ReadonlySet<string>): Transition[] {
    const project = call.root ? this.owners.projectAt(call.root) : null;
    const repo = project?.repo;
    if (!project || !repo) return [];
    const key = `${project.root} ${call.head}`;
    const dirty =
      this.dirty.get(key) ??
      new Map(
        changesInWorkTree(repo, call.head).flatMap(
          ({ path, oldPath, oldBlob, submodule }): [string, string | null][] => {
            if (submodule) return [];
            const here = join(repo.root, path);
            return oldPath
              ? [
                  [here, null],
                  [join(repo.root, oldPath), oldBlob],
                ]
              : [[here, oldBlob]];
          },
        ),
      );
    this.dirty.set(key, dirty);

    const during = (time: number | null): boolean => time !== null && time > startMs && time <= endMs;
    const changedDuring = (path: string): boolean => {
      const own = this.changeTime(path);
      const folders = targetsNaming(call, path).filter(({ deep }) => deep);
      // Moving a folder dates the folder, not its files.
      if (own !== null)
        return during(own) || (own <= startMs && folders.some((folder) => during(this.changeTime(folder.path))));
      // A deletion dates the folder that held the file, as does any later change in it.
      const parent =
        ancestors(path)
          .map((folder) => this.changeTime(folder))
          .find((time) => time !== null) ?? null;
      return folders.length > 0 ? parent !== null && parent > startMs : during(parent);
    };
    const paths = [...new Set([...dirty.keys(), ...this.known.existingIn(project.root)])].filter(
      (path) => !skip.has(path) && changedDuring(path) && this.owners.of(path),
    );
    const blobs = readBlobContents(
      repo,
      paths.flatMap((path) => dirty.get(path) ?? []),
    );
    return paths.flatMap((path) => {
      const before = this.known.before(project.root, path, () => blobs.get(dirty.get(path) ?? "") ?? null);
      return before === undefined ? [] : [{ path, before, after: readDiskContent(path) }];
    });
  }

  /** Unlike the modification time, this one also moves with a rename, and no program can set it back. */
  private changeTime(path: string): number | null {
    if (!this.changeTimes.has(path))
      this.changeTimes.set(
        path,
        ifPresent(() => lstatSync(path).ctimeMs),
      );
    return this.changeTimes.get(path) ?? null;
  }
}

/** A file that went and one that came are a move when half their lines are the same, as for git. */
function withMoves(transitions: readonly Transition[]): ShellEdit[] {
  const gone = transitions.flatMap(({ path, before, after }) =>
    before && !after ? [{ path, before, prints: printsOf(before) }] : [],
  );
  const exact = new Map(gone.map((source) => [source.prints.join(), source]));
  const moved = new Set<string>();
  const sourceOf = (after: Content): (typeof gone)[number] | undefined => {
    const prints = printsOf(after);
    const same = exact.get(prints.join());
    if (same && !moved.has(same.path)) return same;
    if (gone.length * transitions.length > MAX_MOVE_COMPARISONS) return undefined;
    const own = new Set(prints);
    const isSimilar = (other: readonly string[]): boolean =>
      2 * other.filter((print) => own.has(print)).length >= Math.max(other.length, prints.length);
    return gone.find((source) => !moved.has(source.path) && isSimilar(source.prints));
  };
  const edits = transitions.flatMap(({ path, before, after }): ShellEdit[] => {
    const source = !before && after && gone.length > 0 ? sourceOf(after) : undefined;
    const body = bodyBetween(source?.before ?? before, after);
    if (!source) return body ? [{ path, body, before }] : [];
    moved.add(source.path);
    return [{ path, body: body ?? { spans: [] }, before: source.before, movedFrom: source.path }];
  });
  return edits.filter(({ path }) => !moved.has(path));
}
