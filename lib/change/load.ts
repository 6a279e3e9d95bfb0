import { currentSession } from "../agents/current.js";
import type { Project } from "../git/project.js";
import type { OpenPull } from "../intent/share/open-pull.js";
import { Store } from "../intent/store/store.js";
import type { SyncedRecord } from "../intent/sync.js";
import { oneLine } from "../support/text.js";
import { buildChange } from "./build.js";
import type { Change } from "./change.js";
import { matchTarget, type MatchedTarget } from "./match-target.js";
import { withShareableText } from "./shareable-text.js";
import { resolveTarget, SESSION, UNCOMMITTED, type Target } from "./target.js";

export interface LoadedChange {
  change: Change;
  matched: MatchedTarget;
}

/**
 * Builds a target's Change. With no target it is the uncommitted work or, where an agent's session asks and there is
 * none, that session's commits.
 */
export async function loadChange(
  project: Project,
  { store, sessions }: SyncedRecord,
  text: string | undefined,
): Promise<LoadedChange> {
  const matchNamed = (name: string): Promise<MatchedTarget> =>
    matchTarget(project, store, resolveTarget(project, name, sessions));
  let matched = await matchNamed(text ?? UNCOMMITTED.name);
  if (text === undefined && matched.matches.length === 0 && currentSession()) matched = await matchNamed(SESSION);
  return { change: await buildChange(project, matched), matched };
}

/**
 * The Change of a pull request that has been fetched. For `everyone`, it has only the reasons that may leave the
 * machine, so all that is made from it may be posted.
 */
export async function loadPull(
  { project, pull, forkPoint, forkNotes, remote }: OpenPull,
  store: Store,
  readers: "user" | "everyone",
): Promise<LoadedChange> {
  const name = `#${pull.number}`;
  const range = resolveTarget(project, `${forkPoint}..${pull.head.sha}`);
  const target: Target = { ...range, kind: "pull", name, title: `${name} ${oneLine(pull.title)}`, forkNotes };
  const all = await matchTarget(project, store, target);
  const matched = readers === "everyone" ? withShareableText(project, all, remote) : all;
  return { change: await buildChange(project, matched), matched };
}
