import { join } from "node:path";
import type { LineRange } from "../../connections/types.js";
import { oldLineOf } from "../../diff/blocks.js";
import { readCommittedFiles } from "../../diff/committed-files.js";
import { readDiskContent } from "../../diff/content.js";
import { convertedContents, storedLineFinder } from "../../diff/converted-files.js";
import { readDiff, type FileDiff } from "../../diff/files.js";
import { isInLfs } from "../../git/file-rules/attributes.js";
import { ignoredPaths } from "../../git/file-rules/ignore.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { fingerprintOf } from "../../intent/match/fingerprint.js";
import { Store } from "../../intent/store/store.js";
import { range, unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { matchTarget, type MatchedTarget } from "../match-target.js";
import { UNCOMMITTED } from "../target.js";
import type { LineToTrace, WrittenLine } from "./find-origins.js";
import { lineReasonOf, type LineReason } from "./line-reason.js";
import { LineTracer, type OpenLine } from "./line-tracer.js";

/** A file that is binary, or in Git LFS and too large to read, has none. */
export function linesOnDisk(project: Project, file: string): string[] {
  return textOnDisk(project, file) ?? [];
}

function textOnDisk({ repo, root }: Project, file: string): string[] | null {
  const content = readDiskContent(join(root, file));
  if (!content)
    throw new CcrError("NOT_FOUND", `${file} is not a file in the work tree. For a past commit, use ccr show.`);
  if (content.kind === "text") return content.lines;
  // With working-tree-encoding, git stores text for a file that looks binary.
  const stored = (repo && convertedContents(repo, [file]).get(file)) ?? content;
  if (stored.kind === "too-large")
    throw new CcrError("BAD_FILE", `${file} is too large, so it has no lines to explain.`);
  return stored.kind === "text" ? stored.lines : null;
}

/** The commit at `HEAD`, if it has just these lines in `file`. That saves reading the index and the work tree. */
function headIfUnchanged(repo: Repo, file: string, lines: readonly string[]): string | undefined {
  return readCommittedFiles(repo, [file]).find((committed) => committed.lines.join("\n") === lines.join("\n"))?.commit;
}

/** Answers for the lines that are not committed, and returns where these and the others were in HEAD. */
async function traceWorkTree(
  project: Project,
  store: Store,
  tracer: LineTracer,
  file: string,
  lines: readonly WrittenLine[],
): Promise<LineToTrace[]> {
  const { repo, rules } = project;
  if (repo && ignoredPaths(repo, [file]).has(file)) return [];
  const now = await matchTarget(project, store, UNCOMMITTED, [file]);
  const { file: diff, rewritten } = now.matches.find((match) => match.file.path === file) ?? {};
  if (diff?.opaque) return [];
  const storedLine = repo ? storedLineFinder(repo, file) : (line: number) => line;
  const outcomes = lines.flatMap((one): (LineToTrace | OpenLine)[] => {
    const position = storedLine(one.line - 1);
    if (position === null) return [];
    const old = rewritten?.has(position) ? null : oldLineOf(diff?.blocks ?? [], position);
    if (old !== null && now.base) return [{ ...one, commit: now.base, path: diff?.oldPath ?? file, line: old + 1 }];
    return [tracer.applyChange(now, null, { ...one, line: position + 1 }) ?? []].flat();
  });
  const base = now.base ?? "";
  const all = (): FileDiff[] => (repo ? readDiff(repo, { base, head: null }, rules) : []);
  return tracer.followOutcomes(outcomes, null, base, diff ? [diff] : [], all);
}

/** `commit` is one that has just this text. Without it, the text is the work tree's. */
async function traceFile(
  project: Project,
  store: Store,
  tracer: LineTracer,
  { file, text, commit }: { file: string; text: readonly string[]; commit?: string | null },
  lines: readonly number[],
): Promise<void> {
  const wanted = lines.map((line) => ({
    asked: line,
    path: file,
    line,
    fingerprint: fingerprintOf(text[line - 1] ?? ""),
  }));
  const committed = commit
    ? wanted.map((one) => ({ ...one, commit }))
    : await traceWorkTree(project, store, tracer, file, wanted);
  if (project.repo) await tracer.trace(project.repo, committed);
}

export interface WhyResult {
  reasons: LineReason[];
  /** The changes that were read whole on the way, by commit. */
  wholeChanges: ReadonlyMap<string | null, MatchedTarget>;
}

/** The reasons of some lines of a file, by default all. A range may reach past the file's end. */
export async function whyLines(
  project: Project,
  store: Store,
  file: string,
  ranges: readonly LineRange[] = [{ start: 1, end: Infinity }],
): Promise<WhyResult> {
  const { repo, rules } = project;
  const text = textOnDisk(project, file);
  const outside = ranges.find(({ start, end }) => text && (start < 1 || (start > text.length && end !== Infinity)));
  // A file in LFS that was not fetched has only the lines of its pointer.
  if (text === null || (outside && repo && isInLfs(repo, file)))
    return { reasons: [lineReasonOf(ranges[0]?.start ?? 1, [])], wholeChanges: new Map() };
  if (outside) throw new CcrError("USAGE", `${file} has no line ${outside.start}: its lines are 1 to ${text.length}.`);
  const lines = unique(ranges.flatMap(({ start, end }) => range(start, Math.min(end, text.length) + 1)));
  const tracer = new LineTracer(project, store, lines.length === 1 ? "line" : "file");
  if (!rules.isSensitive(file) && !rules.isLeftOut(file)) {
    const head = repo && headIfUnchanged(repo, file, text);
    await traceFile(project, store, tracer, { file, text, commit: head }, lines);
  }
  const reasons = lines.sort((a, b) => a - b).map((line) => lineReasonOf(line, tracer.versionsOf(line)));
  return { reasons, wholeChanges: tracer.wholeChanges };
}

export interface FileReasons {
  lines: readonly string[];
  /** A commit has just these lines, so no pending entry bears on them. */
  isCommitted: boolean;
  /** For each line that is not blank. `writtenAt` is its number in the change that wrote it. */
  reasons: (LineReason & { writtenAt: number })[];
}

/**
 * The reasons of a whole file, on disk or as `revision` has it. It reads no commit from before the first note, so an
 * older line's commit is null. `pendingStore` is called only if the file has uncommitted changes.
 */
export async function reasonsOfFile(
  project: Project,
  pendingStore: () => Promise<Store>,
  file: string,
  revision: string | null,
): Promise<FileReasons> {
  const { repo, rules, stateDir, warn } = project;
  if (rules.isSensitive(file) || rules.isLeftOut(file)) return { lines: [], isCommitted: true, reasons: [] };
  const [past] = repo && revision ? readCommittedFiles(repo, [file], revision) : [];
  const text = revision ? (past?.lines ?? []) : linesOnDisk(project, file);
  const commit = revision ? past?.commit : repo && headIfUnchanged(repo, file, text);
  const lines = text.flatMap((line, at) => (line.trim() ? at + 1 : []));
  if (lines.length === 0) return { lines: text, isCommitted: true, reasons: [] };
  const store = commit ? new Store(stateDir, warn) : await pendingStore();
  const tracer = new LineTracer(project, store, "reasons");
  await traceFile(project, store, tracer, { file, text, commit }, lines);
  const reasons = lines.map((line) => {
    const versions = tracer.versionsOf(line);
    return { ...lineReasonOf(line, versions), writtenAt: versions[0]?.line ?? line };
  });
  return { lines: text, isCommitted: Boolean(commit), reasons };
}
