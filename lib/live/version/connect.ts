import { analysisOf } from "../../change/analysis.js";
import { addAnalysis } from "../../change/build.js";
import type { Analysis } from "../../connections/types.js";
import { readDiff } from "../../diff/files.js";
import type { ReviewLog } from "../store/log.js";
import { comparisonsOf, readVersion, saveVersion, type Version } from "./version.js";
import type { Workspace } from "./workspace.js";

async function connectVersion(log: ReviewLog, version: Version, { project, repo }: Workspace): Promise<void> {
  const warnings: string[] = [];
  const reader = { ...project, repo, warn: (message: string) => warnings.push(message) };
  const analyses: Analysis[] = [];
  for (const { base, head, facts } of comparisonsOf(version)) {
    const paths = facts.map(({ path }) => path);
    analyses.push(await analysisOf(reader, readDiff(repo, { base, head }, project.rules, paths), base, head));
  }
  await log.locked(() => {
    // A reason may have been forgotten meanwhile.
    const latest = readVersion(log.folder, version.number);
    if (latest.connected) return;
    for (const [index, { change }] of comparisonsOf(latest).entries()) {
      const analysis = analyses[index];
      if (analysis) addAnalysis(change, analysis);
      change.warnings.push(...warnings);
    }
    saveVersion(log.folder, { ...latest, connected: true });
  });
}

/** Works out the connections of the versions that lack them, the latest first. */
export async function connectVersions(log: ReviewLog, workspace: Workspace): Promise<void> {
  for (let number = log.review.version; number > 0; number--) {
    const version = readVersion(log.folder, number);
    if (version.connected) return;
    await connectVersion(log, version, workspace);
  }
}
