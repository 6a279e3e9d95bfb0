import { resolve } from "node:path";
import { parseArgs } from "node:util";
import * as z from "zod/mini";
import { realPath, relativePathInside } from "../../support/file-paths.js";
import { LIMITS } from "../../support/limits.js";
import { cleanProse, ThreadId, type Reason } from "../store/entry.js";
import type { OwnedFile } from "./file-owners.js";
import { normalizeIntentWords } from "./intent-words.js";

/** The arguments of `ccr intent`, as typed in `cwd`. */
export const IntentArguments = z.object({
  cwd: z.string(),
  reason: z.string(),
  beat: z.optional(z.string()),
  file: z.prefault(z.array(z.string()), []),
  because: z.prefault(z.array(z.string()), []),
  insteadOf: z.optional(z.string()),
  thread: z.optional(z.string()),
});
export type IntentArguments = z.output<typeof IntentArguments>;

/** A reason that an agent gave for its edits. Paths are absolute. */
export interface Declaration {
  /** Its number in its session, which its copies share. */
  id?: number;
  intent: string | null;
  beat: string | null;
  instead_of: string | null;
  because: string[];
  thread?: string;
  /** Empty when it covers any file. */
  files: string[];
  /** The files whose edits it has covered so far. */
  used: string[];
}

/** The result for a call whose arguments cannot be read. It gives no reason, but ends the declaration before it. */
export const UNREADABLE: Declaration = { intent: null, beat: null, instead_of: null, because: [], files: [], used: [] };

export function declarationOf({ cwd, reason, beat, file, because, insteadOf, thread }: IntentArguments): Declaration {
  const absolute = (path: string): string => realPath(resolve(cwd, path));
  return {
    intent: cleanProse(reason),
    beat: cleanProse(beat, LIMITS.beatChars),
    instead_of: cleanProse(insteadOf),
    because: because.map(absolute),
    thread: ThreadId.parse(thread?.trim().toLowerCase()),
    files: file.map(absolute),
    used: [],
  };
}

/** Reads the words after `ccr intent` in an agent's command. Null for the forms that declare nothing about edits to come. */
export function parseDeclaration(args: string[], cwd: string): Declaration | null {
  if (args.some((arg) => /^(-h|--(help|replace|commit)(=.*)?)$/.test(arg))) return null;
  const [text, list] = [{ type: "string" }, { type: "string", multiple: true }] as const;
  try {
    const options = {
      beat: text,
      file: list,
      because: list,
      "instead-of": text,
      thread: text,
      json: { type: "boolean" },
    } as const;
    const { values, positionals } = parseArgs({ args: normalizeIntentWords(args), options, allowPositionals: true });
    if (positionals.length !== 1) return UNREADABLE;
    return declarationOf(
      IntentArguments.parse({ ...values, cwd, reason: positionals[0], insteadOf: values["instead-of"] }),
    );
  } catch {
    return UNREADABLE;
  }
}

/** Whether `--file` names `path` or a folder above it. */
export function namesFile({ files }: Declaration, path: string): boolean {
  return files.some((file) => file === path || relativePathInside(file, path) !== null);
}

/** An agent's active declarations after it makes another, oldest first. */
export function withDeclaration(active: readonly Declaration[], next: Declaration): Declaration[] {
  if (next.files.length > 0) return [...active, next];
  // An earlier `--file` declaration stays active only for the files that have not been edited under it yet.
  const waiting = active
    .map((earlier) => ({ ...earlier, files: earlier.files.filter((file) => !earlier.used.includes(file)), used: [] }))
    .filter(({ files }) => files.length > 0);
  return [...waiting, next];
}

/** The declaration that covers an edit to `path`, if it gives a reason. */
export function declarationFor(active: readonly Declaration[], path: string): Declaration | null {
  const found = active.findLast((one) => namesFile(one, path)) ?? active.findLast(({ files }) => files.length === 0);
  return found?.intent ? found : null;
}

export function markUsed(declaration: Declaration, path: string): void {
  const covering = declaration.files.filter((file) => file === path || relativePathInside(file, path) !== null);
  for (const file of covering) if (!declaration.used.includes(file)) declaration.used.push(file);
}

export function declaredReason(
  { intent, beat, instead_of, because, thread }: Declaration,
  { project, file }: OwnedFile,
): Reason {
  const triggers = because.map((path) => relativePathInside(project.root, path)).filter((path) => path !== null);
  const triggered_by = triggers.filter((path) => path !== file);
  return { intent, beat, instead_of, triggered_by, source: "declared", ...(thread && { thread }) };
}
