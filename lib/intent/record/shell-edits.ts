import { lstatSync } from "node:fs";
import { diffLines } from "../../diff/blocks.js";
import { contentOfBytes, readDiskContent, type FileContent } from "../../diff/content.js";
import { convertedContents } from "../../diff/converted-files.js";
import { linkPath } from "../../events/snapshot.js";
import type { Repo } from "../../git/run.js";
import { range } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import { folderAndParents, relativePathInside } from "../../support/file-paths.js";
import { ifPresent } from "../../support/files.js";
import type { EditBody } from "../store/entry.js";
import type { FileOwners } from "./file-owners.js";
import type { KnownFiles } from "./known-files.js";
import { targetsNaming } from "./shell-effects.js";
import { creditJudge, SHORT_CALL_MS, type CallEnd, type OpenCall } from "./tools/call-credit.js";
import { ChangedPaths, committedContents } from "./tools/call-files.js";
import {
  bodyBetween,
  bodyOfPatch,
  fingerprintsOf,
  isSameVersion,
  type FileVersion,
  type LineTest,
} from "./versions.js";

/** The time between a command's end and its hook. */
const HOOK_DELAY_MS = 500;
/** The same on a machine that is very busy. */
const LONGEST_HOOK_DELAY_MS = 5000;
const MAX_MOVE_COMPARISONS = 10_000;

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

/** Works out which files a shell command changed. When in doubt it leaves a gap: a person may have saved the file. */
export class ShellEdits {
  private readonly changedPaths = new ChangedPaths();
  private readonly changeTimes = new Map<string, number | null>();

  constructor(
    private readonly known: KnownFiles,
    private readonly owners: FileOwners,
  ) {}

  of(call: OpenCall, end: CallEnd): ShellEdit[] {
    if (call.bringsIn) {
      debug("record", () => `command ${call.id}: not credited, since it has git replace files`);
      if (!call.listed) this.known.forget(call.root ?? this.owners.home.root);
      return [];
    }
    if (call.reach === "targets" && call.targets.length === 0) return [];
    // The hook before a call also fires before the user is asked to allow it.
    const startMs = Math.max(call.startMs, end.endMs - (end.durationMs ?? Infinity) - HOOK_DELAY_MS);
    const watched = this.watchedTransitions(call, end, startMs - LONGEST_HOOK_DELAY_MS);
    const others = this.otherTransitions(call, end, startMs, new Set(watched.map(({ path }) => path)));
    const transitions = [...watched, ...others];
    const patched = (end.patched ?? []).map(({ path, hunks }) => ({ path: linkPath(path), hunks }));

    const changed = [...transitions.filter(({ before, after }) => !isSameVersion(before, after)), ...patched].map(
      ({ path }) => path,
    );
    const judge = creditJudge(call, end, startMs, changed, (path) => this.whyBarred(call, end, startMs, path));
    const ties = new Map(changed.map((path) => [path, judge(path)]));
    for (const { path, after } of transitions) {
      // What no call is credited with must not go to a later one either.
      if (ties.get(path) || !end.concurrent.some((other) => targetsNaming(other, path).length > 0))
        this.known.update(path, after);
    }

    const reformatted = new Set<string>();
    const credited = transitions.filter(({ path }) => ties.get(path));
    const edits = withMoves(credited, (file) => this.uncommittedLines(call, file, () => reformatted.add(file.path)));
    // The agent's own diff is exact where the lines of a file changed, but it tells no move, deletion or reformatting.
    const isWholeFile = ({ body, movedFrom }: ShellEdit): boolean => movedFrom !== undefined || body.spans.length === 0;
    const wholeFiles = new Set(edits.filter(isWholeFile).flatMap(({ path, movedFrom }) => [path, movedFrom]));
    const byPath = new Map(edits.map((edit) => [edit.path, edit]));
    for (const { path, hunks } of patched) {
      const body = ties.get(path) && !wholeFiles.has(path) && !reformatted.has(path) ? bodyOfPatch(hunks) : null;
      if (body) byPath.set(path, { path, body });
    }
    const isByName = ({ path, movedFrom }: ShellEdit): boolean =>
      [path, movedFrom].some((one) => one && ties.get(one) === "name");
    return [...byPath.values()].map((edit) => (isByName(edit) ? edit : { ...edit, inferred: "command" }));
  }

  /** A file that was saved while the call waited for approval has lines that cannot be told from the call's. */
  private whyBarred(call: OpenCall, end: CallEnd, startMs: number, path: string): string | null {
    if (this.owners.isSensitive(path)) return "it is sensitive";
    const seenMs = call.seenChanged?.[path];
    if (seenMs === undefined) return null;
    // Until the call's duration is known, a second change is the only sign that the first was not the call's.
    const notBeforeMs = end.durationMs === null ? (this.changeTime(path) ?? Infinity) - HOOK_DELAY_MS : startMs;
    return seenMs < notBeforeMs ? "it was saved while the command waited for approval" : null;
  }

  /** A line that is not committed belongs to whoever wrote it, however a formatter lays it out. Git is asked late. */
  private uncommittedLines(call: OpenCall, { path, before }: FileTransition, onFound: () => void): LineTest {
    let lines: Set<number> | undefined;
    const find = (): Set<number> => {
      const repo = this.repoOf(call);
      const committed = repo && committedContents(repo, call.head, [path]).get(path);
      const blocks = diffLines(committed ? fingerprintsOf(committed) : [], before ? fingerprintsOf(before) : []);
      return new Set(blocks.flatMap(({ newStart, newEnd }) => range(newStart, newEnd)));
    };
    return (index) => {
      const found = (lines ??= find()).has(index);
      if (found) onFound();
      return found;
    };
  }

  private repoOf({ root }: OpenCall): Repo | null {
    return (root ? this.owners.projectAt(root)?.repo : null) ?? null;
  }

  /** Files that the call names, and that the hooks saw both before and after it. It did not run before `earliestMs`. */
  private watchedTransitions(call: OpenCall, { snapshot }: CallEnd, earliestMs: number): FileTransition[] {
    return call.watched.flatMap((path) => {
      const bytes = snapshot?.copies.get(path);
      if (!this.owners.of(path) || (snapshot && bytes === undefined)) return [];
      const isOlder = (this.changeTime(path) ?? Infinity) < earliestMs;
      if (isOlder && !targetsNaming(call, path).some(({ deep }) => deep)) return [];
      const before = call.absent.includes(path) ? null : this.known.versionOf(path);
      const after = snapshot ? (bytes ? contentOfBytes(bytes) : null) : readDiskContent(path);
      return before === undefined || (before === null && after === null) ? [] : [{ path, before, after }];
    });
  }

  /** Files that the hook after the call found changed, or whose last change falls within the call. */
  private otherTransitions(call: OpenCall, end: CallEnd, startMs: number, skip: ReadonlySet<string>): FileTransition[] {
    const repo = this.repoOf(call);
    if (!repo || call.isScanLost || (!call.listed && call.targets.length === 0)) return [];
    const dirty = this.known.isComplete(repo.root) ? this.changedPaths.after(repo, call.head, end.snapshot) : [];
    const copies = (call.listed && end.snapshot?.copies) || new Map<string, Buffer | null>();
    // After a wait for approval, a file that has changed again since may have been saved during that wait.
    const hasWaited = startMs - call.startMs > SHORT_CALL_MS;

    const during = (time: number | null): boolean => time !== null && time > startMs && time <= end.endMs;
    const changedDuring = (path: string): boolean => {
      const own = this.changeTime(path);
      if (copies.has(path) && !hasWaited && (own === null || own > startMs)) return true;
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
    const paths = [...new Set([...dirty, ...this.known.existingIn(repo.root)])].filter(
      (path) =>
        !skip.has(path) &&
        !path.includes("\n") &&
        changedDuring(path) &&
        (call.listed || targetsNaming(call, path).length > 0) &&
        this.owners.of(path),
    );
    const clean = new Set(paths.filter((path) => this.known.wasClean(repo.root, path)));
    const committed = committedContents(repo, call.head, [...clean]);
    const fileOf = (path: string): string => relativePathInside(repo.root, path) ?? path;
    const converted = convertedContents(repo, [...committed.keys()].map(fileOf));
    return paths.flatMap((path): FileTransition[] => {
      const before = clean.has(path) ? (committed.get(path) ?? null) : this.known.versionOf(path);
      if (before === undefined) return [];
      // A blob can be compared only with what git would store for the file.
      const stored = converted.get(fileOf(path));
      if (stored) return during(this.changeTime(path)) ? [{ path, before, after: stored }] : [];
      const bytes = copies.get(path);
      return [{ path, before, after: bytes === undefined ? readDiskContent(path) : bytes && contentOfBytes(bytes) }];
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
function withMoves(transitions: readonly FileTransition[], protect: (file: FileTransition) => LineTest): ShellEdit[] {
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
    const body = source
      ? bodyBetween(source.before, after)
      : bodyBetween(before, after, protect({ path, before, after }));
    if (!source) return body ? [{ path, body, before }] : [];
    moved.add(source.path);
    return [{ path, body: body ?? { spans: [] }, before: source.before, movedFrom: source.path }];
  });
  return edits.filter(({ path }) => !moved.has(path));
}
