import { lstatSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { projectName } from "../change/build.js";
import { commitsById } from "../git/commits.js";
import { findObjects } from "../git/objects.js";
import type { Project } from "../git/project.js";
import { compareText, groupBy } from "../support/collections.js";
import { describeFileError } from "../support/errors.js";
import { realPath } from "../support/file-paths.js";
import { ifPresent, listFolder, readByteRange, remove, writeAtomic } from "../support/files.js";
import { LIMITS } from "../support/limits.js";
import { DAY_MS } from "../support/time.js";
import { renderIndex, type ListedReport } from "../view/index-page.js";
import { parseSummary, SUMMARY_BYTES, type ReportSummary } from "../view/summary.js";
import { isReportOf, reportFolders, timeInName } from "./folder.js";

export const INDEX = "index.html";
const KEPT_REPORTS = 50;
const KEPT_DAYS = 30;

/** The old reports that `ccr report COMMIT` can write again. One that the user named is theirs. */
function reproducibleOldReports({ repo }: Project, reports: readonly StoredReport[]): StoredReport[] {
  if (!repo) return [];
  const old = reports
    .slice(KEPT_REPORTS)
    .filter(({ writtenAt }) => Date.now() - writtenAt.getTime() > KEPT_DAYS * DAY_MS)
    .filter(({ name, commit }) => commit !== null && isReportOf(name, commit));
  const ids = old.map(({ commit }) => commit ?? "");
  const commits = findObjects(repo, ids);
  return old.filter((_, index) => commits[index]?.type === "commit");
}

/** The oldest reports of any kind, once the folder is past its limits. */
function reportsPastLimits(reports: readonly StoredReport[]): StoredReport[] {
  const own = reports.filter(({ name }) => timeInName(name) !== null && name.endsWith("-review.html"));
  let bytes = 0;
  return own.filter((report, index) => (bytes += report.bytes) > LIMITS.reportsBytes || index >= LIMITS.reports);
}

function prune(project: Project, folder: string, reports: readonly StoredReport[], written: string): void {
  const old = new Set(reproducibleOldReports(project, reports));
  for (const { name } of [...old, ...reportsPastLimits(reports.filter((report) => !old.has(report)))])
    if (name !== written) remove(join(folder, name));
}

/** A commit is listed once, by its newest report and at its own date. Other work is listed at the time of its report. */
function indexEntries({ repo }: Project, reports: readonly StoredReport[]): ListedReport[] {
  const newest = [...groupBy(reports, ({ commit, name }) => commit ?? name).values()].map(([report]) => report);
  const undated = newest.flatMap(({ commit, date }) => (date ? [] : (commit ?? [])));
  const commits = repo ? commitsById(repo, undated) : undefined;
  return newest
    .map(({ name, title, commit, files, writtenAt, ...own }) => {
      const { date = writtenAt.toISOString(), author } = commits?.get(commit ?? "") ?? own;
      return { href: encodeURIComponent(name), title, commit, files, date, author };
    })
    .sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
}

function writeIndex(project: Project, folder: string, list: () => StoredReport[]): void {
  // Reports render side by side. Whoever writes the index last must have seen them all, so it looks again.
  for (let written, reports; !isDeepStrictEqual((reports = list()), written); written = reports) {
    writeAtomic(join(folder, INDEX), renderIndex(projectName(project), indexEntries(project, reports)));
  }
}

/** The URL of the index from a report at `path`. Undefined for a report that the index does not list. */
export function indexFrom(project: Project, path: string): string | undefined {
  const isListed =
    basename(path) !== INDEX &&
    reportFolders(project)
      .map(realPath)
      .includes(realPath(dirname(path)));
  return isListed ? INDEX : undefined;
}

/** After a report was written to `path`: if that is among the project's reports, prunes them and lists them anew. */
export function pruneAndIndex(project: Project, path: string): void {
  const [folder, written] = [dirname(path), basename(path)];
  if (!indexFrom(project, path)) return;
  const attempt = (what: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      project.warn(`Cannot ${what}: ${describeFileError(error)}.`);
    }
  };
  const list = reportLister(folder);
  attempt(`prune old reports in ${folder}`, () => prune(project, folder, list(), written));
  attempt(`write ${join(folder, INDEX)}`, () => writeIndex(project, folder, list));
}

interface StoredReport extends ReportSummary {
  name: string;
  writtenAt: Date;
  bytes: number;
}

function readReport(path: string, stats: Stats): StoredReport | null {
  const name = basename(path);
  const summary = stats.isFile() ? parseSummary(readByteRange(path, 0, SUMMARY_BYTES).bytes.toString()) : null;
  return summary && { ...summary, name, writtenAt: timeInName(name) ?? stats.mtime, bytes: stats.size };
}

/** Returns a function that lists a folder's finished reports, newest first. It reads a report again only if it changed. */
function reportLister(folder: string): () => StoredReport[] {
  const known = new Map<string, StoredReport | null>();
  const read = (name: string): StoredReport | null | undefined => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const key = `${stats.size} ${stats.mtimeMs} ${name}`;
    if (!known.has(key)) known.set(key, readReport(path, stats));
    return known.get(key);
  };
  // An amend may remove a report while they are read.
  return () =>
    listFolder(folder)
      .filter((name) => name.endsWith(".html"))
      .flatMap((name) => ifPresent(() => read(name)) ?? [])
      .sort((a, b) => b.writtenAt.getTime() - a.writtenAt.getTime() || compareText(a.name, b.name));
}
