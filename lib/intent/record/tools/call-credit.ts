// Which of the files that changed during a call it is credited with. docs/guide/shell-commands.md has the rules.
import type { PatchedFile } from "../../../agents/events.js";
import type { FileSnapshot } from "../../../events/snapshot.js";
import { debug } from "../../../support/debug.js";
import type { Declaration } from "../declaration.js";
import { targetsNaming, type ShellEffects } from "../shell-effects.js";

/** A person is unlikely to save a file during a call this short. */
export const SHORT_CALL_MS = 1500;

/** A shell command that has begun. */
export interface OpenCall extends Omit<ShellEffects, "declarations"> {
  id: string;
  tool?: string;
  /** It declares a reason, or the agent's call before it did nothing else. */
  followsDeclaration?: boolean;
  /** The hook listed the uncommitted files before it, so it is known what they all held. */
  listed?: boolean;
  /** The hook tried that and failed, so only the files that it copied are known. */
  isScanLost?: boolean;
  /** By path, when a file was first seen to have changed since a call asked for approval. */
  seenChanged?: Record<string, number>;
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
  snapshot: FileSnapshot | null;
  patched: readonly PatchedFile[] | null;
  /** The other calls that run at the same time. */
  concurrent: readonly Pick<OpenCall, "reach" | "targets">[];
  /** Whether a declaration covers the call's change to this file. */
  isDeclared: (path: string) => boolean;
}

/** What ties a change to a call: the file's name in the call or its declaration, or only when it happened. */
type Tie = "name" | "timing" | null;

/** Decides for each of the files that `changed` during a call. `whyBarred` tells those that it must not get. */
export function creditJudge(
  call: OpenCall,
  end: CallEnd,
  startMs: number,
  changed: readonly string[],
  whyBarred: (path: string) => string | null,
): (path: string) => Tie {
  const isShort = (end.durationMs ?? end.endMs - startMs) <= SHORT_CALL_MS;
  const declared = call.reach === "anything" ? (call.standing.at(-1) ?? []) : [];
  const awaited = new Set(declared.flatMap(({ files, used }) => files.filter((file) => !used.includes(file))));
  // What is moved or copied from a barred file has that file's lines.
  const moves = { targets: call.targets.filter(({ deep }) => deep) };
  const sources = [...moves.targets.map(({ path }) => path), ...Object.keys(call.seenChanged ?? {})].filter(whyBarred);
  const barredSteps = new Set(sources.flatMap((path) => targetsNaming(moves, path)).map(({ step }) => step));
  // In `sed -i … a.ts && make`, the declaration is for the edit that the command spells out, and the rest is a build.
  const editSteps = new Set(changed.flatMap((path) => targetsNaming(call, path)).map(({ step }) => step));
  const isAnnounced =
    call.followsDeclaration &&
    call.reach === "anything" &&
    (editSteps.size === 0 || (call.openSteps ?? []).every((step) => editSteps.has(step)));

  const decide = (path: string): [Tie, why: string] => {
    const targets = targetsNaming(call, path);
    const barred = whyBarred(path);
    if (barred) return [null, barred];
    if (targets.some(({ step }) => barredSteps.has(step)))
      return [null, "it may come from a file that is sensitive, or was saved before the command was approved"];
    if (targets.length > 0) return ["name", "the command names it"];
    if (awaited.has(path)) return ["name", "ccr intent --file names it"];
    if (call.reach === "targets") return [null, "the command writes only to the files that it names"];
    if (!end.isDeclared(path)) return [null, "the command does not name it, and no ccr intent covers it"];
    if (end.concurrent.some((other) => other.reach === "anything" || targetsNaming(other, path).length > 0))
      return [null, "another running command may have changed it"];
    if (isShort) return ["timing", "it changed during a short command"];
    if (isAnnounced) return ["timing", "it changed during the command that directly follows ccr intent"];
    return [null, "the command ran long enough for a person to save it"];
  };
  return (path) => {
    const [tie, why] = decide(path);
    debug("record", () => `${path}: ${tie ? "" : "not "}credited to command ${call.id}, since ${why}`);
    return tie;
  };
}
