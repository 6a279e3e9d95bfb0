import { currentSession } from "../agents/current.js";
import type { Project } from "../git/project.js";
import type { OpenPull } from "../intent/share/open-pull.js";
import { whatMayLeave } from "../intent/share/shareable.js";
import { NO_REASON } from "../intent/store/entry.js";
import { Store } from "../intent/store/store.js";
import type { SyncedRecord } from "../intent/sync.js";
import { groupBy, unique } from "../support/collections.js";
import { oneLine, pluralize } from "../support/text.js";
import { buildChange } from "./build.js";
import type { Change } from "./change.js";
import { matchTarget, type MatchedTarget } from "./match-target.js";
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

/** The same change as if the reasons that must stay had not been recorded. */
function withShareableText(project: Project, matched: MatchedTarget, remote: string): MatchedTarget {
  const entries = [...matched.entries.values()];
  // What a hunk replaced is told with it, so a story about the hunk may retell that too.
  const attributions = matched.matches.flatMap(({ added, removed }) => [...added.values(), ...removed.values()]);
  const spansOf = groupBy(attributions, ({ ids }) => ids[0]);
  const described = entries.map((entry) => ({ ...entry, spans: spansOf.get(entry.id) }));
  const { withheld, stories } = whatMayLeave(project, { entries: described, stories: matched.stories }, remote);
  const reasons = unique(entries.filter(({ id }) => withheld.has(id)).map(({ intent }) => intent));
  if (reasons.length > 0)
    project.warn(`Left out ${pluralize(reasons.length, "reason")} that ccr push would not share either.`);
  const shared = entries.map((entry) => (withheld.has(entry.id) ? { ...entry, ...NO_REASON } : entry));
  return { ...matched, entries: new Map(shared.map((entry) => [entry.id, entry])), stories };
}
