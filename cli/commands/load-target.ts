import { loadChange, loadPull, type LoadedChange } from "../../lib/change/load.js";
import { endsAtWorkTree } from "../../lib/change/target.js";
import { parsePullName } from "../../lib/forge/pull/name.js";
import { resolveCommit } from "../../lib/git/commits.js";
import type { Project } from "../../lib/git/project.js";
import { hintAtRemoteNotes } from "../../lib/intent/share/status.js";
import { sync, type SyncedRecord } from "../../lib/intent/sync.js";

// All that a command does to get the Change of a target: sync, fetch a pull request if it names one, and read.

export async function syncFor(project: Project, target: string | undefined): Promise<SyncedRecord> {
  const record = await sync(project);
  if (!endsAtWorkTree(target)) return record;
  return (await import("../../lib/intent/record/from-transcripts.js")).syncFromTranscripts(project, record);
}

export async function loadTarget(project: Project, target: string | undefined): Promise<LoadedChange> {
  const { repo } = project;
  const record = await syncFor(project, target);
  const pullName = parsePullName(target ?? "");
  // A branch may be called `pr` or `#12`.
  if (pullName && !(repo && resolveCommit(repo, target ?? ""))) {
    const { openNamedPull } = await import("../../lib/intent/share/open-pull.js");
    return loadPull(await openNamedPull(project, pullName), record.store, "user");
  }
  const loaded = await loadChange(project, record, target, "report");
  const { change } = loaded;
  if (repo && change.target.commits.length > 0 && change.entries.length === 0) {
    hintAtRemoteNotes(project, repo, { daily: true });
    change.warnings = [...project.warnings];
  }
  return loaded;
}
