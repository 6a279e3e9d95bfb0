import { currentSession } from "../agents/current.js";
import { resolveCommit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import { readRecord } from "../intent/sync.js";
import { buildChange } from "./build.js";
import type { Change } from "./change.js";
import { explain, type MatchedTarget } from "./explain.js";
import { parsePullName } from "./pull-name.js";
import { resolveTarget, SESSION, UNCOMMITTED } from "./target.js";

export interface LoadedChange {
  change: Change;
  explained: MatchedTarget;
}

/**
 * Brings the record up to date and builds a target's Change. With no target it is the uncommitted work or, where a
 * Claude Code session asks and there is none, that session's commits. `warnings` is the list that `project.warn` adds to.
 */
export async function loadChange(
  project: Project,
  text: string | undefined,
  warnings: readonly string[],
): Promise<LoadedChange> {
  const { sessions, ...record } = await readRecord(project);
  const pullName = parsePullName(text ?? "");
  // A branch may be called `pr` or `#12`.
  if (pullName && !(project.repo && resolveCommit(project.repo, text ?? ""))) {
    const { loadPull, openNamedPull } = await import("./pull/open.js");
    return loadPull(await openNamedPull(project, pullName), record.store, "user", warnings);
  }
  const explainTarget = async (name: string): Promise<MatchedTarget> => {
    const target = resolveTarget(project, name, sessions);
    const explained = await explain(project, record.store, target);
    const hasGaps = !project.repo || explained.matches.some(({ found }) => found.size === 0);
    if (target.head !== null || !hasGaps) return explained;
    const { reanalyse } = await import("../intent/record/from-transcripts.js");
    const store = await reanalyse(project, record.store, sessions, explained.base);
    return store ? explain(project, (record.store = store), target) : explained;
  };
  let explained = await explainTarget(text ?? UNCOMMITTED.name);
  if (text === undefined && explained.matches.length === 0 && currentSession())
    explained = await explainTarget(SESSION);
  return { change: await buildChange(project, explained, warnings), explained };
}
