import { diffLines, oldLineOf } from "../../diff/blocks.js";
import { readCommittedFiles } from "../../diff/committed-files.js";
import type { FileDiff } from "../../diff/files.js";
import { isGenerated } from "../../diff/generated.js";
import { findObjects } from "../../git/objects.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { NoteReader } from "../../intent/notes/note-reader.js";
import { markUnpublished } from "../../intent/share/published.js";
import { whatMayLeave } from "../../intent/share/shareable.js";
import { messageOf } from "../../support/errors.js";
import { LIMITS } from "../../support/limits.js";
import type { Audience } from "../match-target.js";
import { committedReasons, type CommittedLines } from "./committed-reasons.js";
import type { PastReason } from "./line-reason.js";
import { removedLines, removesLines } from "./removed-lines.js";
import type { ReplacedReason } from "./replaced-reason.js";

/** A file's removed lines in the commit that they are looked up in. `shown` has their positions in the diff. */
interface Removal extends CommittedLines {
  file: FileDiff;
  shown: readonly number[];
}

/** A base that is only a tree of uncommitted work has no history. Its lines are looked for in `HEAD`. */
function foundInHead(repo: Repo, removals: readonly Removal[]): Removal[] {
  const committed = readCommittedFiles(
    repo,
    removals.map(({ path }) => path),
  );
  return removals.map((removal) => {
    const lines = committed.find(({ path }) => path === removal.path)?.lines ?? [];
    const blocks = diffLines(lines, removal.lines);
    const shown = removal.shown.filter((position) => oldLineOf(blocks, position) !== null);
    return { ...removal, lines, shown, positions: shown.map((at) => oldLineOf(blocks, at) ?? at) };
  });
}

/** Lines with one reason make one run, also across blank lines and brackets. */
function runsOf({ file, shown }: Removal, reasons: readonly (PastReason | undefined)[]): ReplacedReason[] {
  const runs: ReplacedReason[] = [];
  for (const [index, position] of shown.entries()) {
    const [reason, last] = [reasons[index], runs.at(-1)];
    if (!reason) continue;
    const block = file.blocks.find(({ oldEnd }) => position < oldEnd);
    const follows = last && last.end_line - 1 === shown[index - 1] && last.end_line > (block?.oldStart ?? 0);
    const { commit, date, entry, intent, source, via, inferred } = reason;
    const lines = { file: file.path, line: position + 1, end_line: position + 1 };
    if (follows && last.intent === intent && last.commit === commit) last.end_line = position + 1;
    else runs.push({ ...lines, commit, date, entry, intent, source, via, inferred });
  }
  return runs;
}

function withheldFrom(project: Project, { remote }: Audience, reasons: readonly PastReason[]): Set<string> {
  const entries = reasons.map(({ entry, source, via }) => ({ id: entry, source, via }));
  return whatMayLeave(project.config, { entries: remote ? markUnpublished(project, remote, entries) : entries })
    .withheld;
}

async function findReplaced(
  project: Project,
  { repo, base }: { repo: Repo; base: string },
  files: readonly FileDiff[],
  audience: Audience | undefined,
): Promise<ReplacedReason[]> {
  if (!files.some(removesLines)) return [];
  const reader = new NoteReader(repo, project.warn);
  if (reader.earliest === Infinity) return [];
  const all = removedLines(files).flatMap((positions, index): Removal[] => {
    const file = files[index];
    if (!file || positions.length === 0 || isGenerated(file)) return [];
    return [{ file, path: file.oldPath ?? file.path, lines: file.oldLines, positions, shown: positions }];
  });
  if (all.length > LIMITS.tracedFiles)
    project.warn(`The earlier reasons of removed lines were looked up only in the first ${LIMITS.tracedFiles} files.`);
  const [own, head] = all.length > 0 ? findObjects(repo, [`${base}^{commit}`, "HEAD"]) : [];
  const commit = (own ?? head)?.id;
  if (!commit) return [];
  const some = all.slice(0, LIMITS.tracedFiles);
  const removals = own ? some : foundInHead(repo, some);
  const found = await committedReasons(project, { repo, commit, reader, latestOnly: true }, removals);
  const latest = found.map((lines) => lines.map(([reason]) => reason));
  const withheld =
    audience &&
    withheldFrom(
      project,
      audience,
      latest.flat().flatMap((reason) => reason ?? []),
    );
  return removals
    .flatMap((removal, index) => runsOf(removal, latest[index] ?? []))
    .filter(({ entry }) => !withheld?.has(entry));
}

/** The latest reason of each line that a diff removes or rewrites. A fault costs only a warning. */
export async function replacedReasons(
  project: Project,
  base: string | null,
  files: readonly FileDiff[],
  audience?: Audience,
): Promise<ReplacedReason[]> {
  const { repo, warn } = project;
  try {
    return repo && base ? await findReplaced(project, { repo, base }, files, audience) : [];
  } catch (error) {
    warn(`The earlier reasons of removed lines could not be looked up: ${messageOf(error)}`);
    return [];
  }
}
