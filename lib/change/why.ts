import { join } from "node:path";
import { oldLineOf } from "../diff/blocks.js";
import { contentOfBytes, readDiskContent } from "../diff/content.js";
import { isSafeRelativePath } from "../diff/tree.js";
import { ignoredPaths } from "../git/ignore.js";
import { loadObjects } from "../git/objects.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { fingerprintOf } from "../intent/match/fingerprint.js";
import { NoteReader } from "../intent/notes/note-reader.js";
import type { Store } from "../intent/store/store.js";
import { range } from "../support/collections.js";
import { CcrError, type Warn } from "../support/errors.js";
import { LIMITS } from "../support/limits.js";
import { LineTracer, type LineReason, type LineToTrace } from "./line-tracer.js";
import { matchTarget, type MatchedTarget } from "./match-target.js";
import { UNCOMMITTED } from "./target.js";

/** How many times a line is followed back through commits that only moved or formatted it. */
const MAX_HOPS = 6;

export function linesOnDisk({ root }: Project, file: string): string[] {
  const content = readDiskContent(join(root, file));
  if (!content)
    throw new CcrError("NOT_FOUND", `${file} is not a file in the work tree. For a past commit, use ccr show.`);
  if (content.kind === "text") return content.lines;
  throw new CcrError(
    "BAD_FILE",
    `${file} is ${content.kind === "binary" ? "binary" : "too large"}, so it has no lines to explain.`,
  );
}

/** The commit at `HEAD`, if it has just these lines in `file`. That saves reading the index and the work tree. */
function headIfUnchanged(repo: Repo, file: string, lines: readonly string[]): string | null {
  if (!isSafeRelativePath(file)) return null;
  const [head, blob] = loadObjects(repo, ["HEAD", `HEAD:${file}`], ({ size }) => size <= LIMITS.fileBytes);
  const content = blob?.type === "blob" && blob.bytes ? contentOfBytes(blob.bytes) : null;
  return head && content?.kind === "text" && content.lines.join("\n") === lines.join("\n") ? head.id : null;
}

/** Answers for the lines that are not committed, and returns where the others are in HEAD. */
async function traceWorkTree(
  project: Project,
  store: Store,
  tracer: LineTracer,
  file: string,
  lines: readonly Pick<LineToTrace, "asked" | "fingerprint">[],
): Promise<LineToTrace[]> {
  if (project.repo && ignoredPaths(project.repo, [file]).has(file)) return [];
  const now = await matchTarget(project, store, UNCOMMITTED, [file]);
  const { file: diff, rewritten } = now.matches.find((match) => match.file.path === file) ?? {};
  if (diff?.opaque) return [];
  return lines.flatMap(({ asked, fingerprint }): LineToTrace[] => {
    const old = rewritten?.has(asked - 1) ? null : oldLineOf(diff?.blocks ?? [], asked - 1);
    if (old !== null && now.base)
      return [{ asked, fingerprint, commit: now.base, path: diff?.oldPath ?? file, line: old + 1 }];
    const outcome = tracer.applyChange(now, null, { asked, fingerprint, path: file, line: asked });
    return outcome && outcome !== "check-moves" ? [outcome] : [];
  });
}

/** Follows committed lines back through history. The answers are then in `tracer`. */
export async function traceCommitted(
  repo: Repo,
  warn: Warn,
  tracer: LineTracer,
  lines: readonly LineToTrace[],
): Promise<void> {
  const reader = lines.length > 0 && new NoteReader(repo, warn);
  for (let hop = 1, remaining = lines; reader && remaining.length > 0; hop++)
    remaining = await tracer.traceOneHop(repo, reader, remaining, reader.tips.length > 0 && hop < MAX_HOPS);
}

export interface WhyResult {
  reasons: LineReason[];
  /** The changes that were read whole on the way, by commit. */
  wholeChanges: ReadonlyMap<string | null, MatchedTarget>;
}

/** The reason for one line of a file, or with a null `line` for each of its lines. */
export async function whyLines(project: Project, store: Store, file: string, line: number | null): Promise<WhyResult> {
  const text = linesOnDisk(project, file);
  if (line !== null && (line < 1 || line > text.length))
    throw new CcrError("USAGE", `${file} has no line ${line}: its lines are 1 to ${text.length}.`);
  const lines = line === null ? range(1, text.length + 1) : [line];
  const { repo, rules, warn } = project;
  const tracer = new LineTracer(project, store, line !== null);
  if (!rules.isSensitive(file) && !rules.isLeftOut(file)) {
    const head = repo && headIfUnchanged(repo, file, text);
    const wanted = lines.map((asked) => ({ asked, fingerprint: fingerprintOf(text[asked - 1] ?? "") }));
    const committed = head
      ? wanted.map((one) => ({ ...one, commit: head, path: file, line: one.asked }))
      : await traceWorkTree(project, store, tracer, file, wanted);
    if (repo) await traceCommitted(repo, warn, tracer, committed);
  }
  const unknown = { commit: null, subject: null, entries: [], earlier: [], goal: null };
  return {
    reasons: lines.map((asked) => tracer.reasons.get(asked) ?? { line: asked, ...unknown }),
    wholeChanges: tracer.wholeChanges,
  };
}
