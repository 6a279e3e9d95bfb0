import { analysisOf } from "../../change/analysis.js";
import { addAnalysis } from "../../change/build.js";
import type { ReplacedReason } from "../../change/history/replaced-reason.js";
import { replacedReasons } from "../../change/history/replaces.js";
import type { Analysis } from "../../connections/types.js";
import { readDiff } from "../../diff/files.js";
import type { ReviewLog } from "../store/log.js";
import { comparisonsOf, readVersion, saveVersion, type Comparison, type LiveVersion } from "./version.js";
import type { Workspace } from "./workspace.js";

/** What is worked out for a comparison after its diff. */
interface ComparisonAnalysis {
  analysis: Analysis;
  replaces: ReplacedReason[];
  warnings: string[];
}

async function analyse({ base, head, change }: Comparison, { project, repo }: Workspace): Promise<ComparisonAnalysis> {
  const warnings: string[] = [];
  const projectWithRepo = { ...project, repo, warn: (message: string) => warnings.push(message) };
  const paths = change.files.filter(({ excluded }) => !excluded).map(({ path }) => path);
  const files = readDiff(repo, { base, head }, project.rules, paths);
  const analysis = await analysisOf(projectWithRepo, files, base, head);
  return { analysis, replaces: await replacedReasons(projectWithRepo, change.target.base, files), warnings };
}

function applyAnalysis({ change }: Comparison, { analysis, replaces, warnings }: ComparisonAnalysis): void {
  change.replaces = replaces;
  addAnalysis(change, analysis);
  change.warnings.push(...warnings);
}

async function addConnections(log: ReviewLog, version: LiveVersion, workspace: Workspace): Promise<void> {
  const found: ComparisonAnalysis[] = [];
  for (const comparison of comparisonsOf(version)) found.push(await analyse(comparison, workspace));
  await log.locked(() => {
    // Read the version again, since `ccr forget` may have changed it during the analysis.
    const latest = readVersion(log.folder, version.number);
    if (latest.connected) return;
    for (const [index, comparison] of comparisonsOf(latest).entries())
      if (found[index]) applyAnalysis(comparison, found[index]);
    saveVersion(log.folder, { ...latest, connected: true });
  });
}

/** Analyses what changed since an earlier version. A section that the earlier one lacks has its own analysis already. */
export async function addConnectionsSince({ sections }: LiveVersion, workspace: Workspace): Promise<void> {
  for (const { since, change } of sections)
    if (since && since.change !== change) applyAnalysis(since, await analyse(since, workspace));
}

/** Adds symbols, connections and replaced reasons to the versions that have none yet, the latest first. */
export async function addMissingConnections(log: ReviewLog, workspace: Workspace): Promise<void> {
  for (let number = log.review.version; number > 0; number--) {
    const version = readVersion(log.folder, number);
    if (version.connected) return;
    await addConnections(log, version, workspace);
  }
}
