import { committedReasons } from "../change/history/committed-reasons.js";
import type { PastReason } from "../change/history/line-reason.js";
import type { CommittedFile } from "../diff/committed-files.js";
import type { ProjectLocation } from "../git/locate.js";
import { openProject, type Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { startJob } from "../state/jobs.js";
import type { Warn } from "../support/errors.js";
import { contentHash, type RecalledReason, type RecallTable } from "./table.js";
import { isRecalled } from "./watch-list.js";

type WantedLines = CommittedFile & { positions: readonly number[] };

function tableOf({ lines: committed, positions }: WantedLines, found: readonly PastReason[][]): RecallTable {
  const reasons = new Map<string, RecalledReason & { index: number }>();
  const indexOf = ({ entry, intent, commit, date, session, inferred }: PastReason): number => {
    const known = reasons.get(entry) ?? { index: reasons.size, intent, commit, date, session, inferred };
    reasons.set(entry, known);
    return known.index;
  };
  const lines = positions
    .map((position, at) => [position, found[at]?.filter(isRecalled).map(indexOf) ?? []] as const)
    .filter(([, indexes]) => indexes.length > 0);
  return {
    content: contentHash(committed),
    reasons: [...reasons.values()].map(({ index, ...reason }) => reason),
    lines: Object.fromEntries(lines),
  };
}

/** Follows lines of one commit's files back through history, and returns a table for each file. */
export async function lookUpTables(
  project: Project,
  repo: Repo,
  files: readonly WantedLines[],
): Promise<RecallTable[]> {
  const { rules } = project;
  rules.preload(files.map(({ path }) => path));
  const wanted = files.map((file) =>
    rules.isSensitive(file.path) || rules.isLeftOut(file.path) ? { ...file, positions: [] } : file,
  );
  const found = await committedReasons(project, { repo, commit: files[0]?.commit ?? "" }, wanted);
  return wanted.map((file, index) => tableOf(file, found[index] ?? []));
}

/** For an edit that comes before its files' tables are ready. It looks up only its own lines, and orders the rest. */
export async function lookUpNow(
  place: ProjectLocation,
  repo: Repo,
  files: readonly WantedLines[],
  warn: Warn,
): Promise<RecallTable[]> {
  const tables = await lookUpTables(openProject(place, warn), repo, files);
  startJob(
    "refresh-recall",
    files.map(({ path }) => path),
    place.root,
    warn,
  );
  return tables;
}
