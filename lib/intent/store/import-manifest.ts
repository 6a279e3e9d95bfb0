import { join } from "node:path";
import { ignoredPaths } from "../../git/ignore.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { realPath } from "../../support/file-paths.js";
import { localStamp } from "../../support/time.js";
import type { Entry } from "./entry.js";
import { sixFieldId } from "./manifest.js";
import { asCandidates, match, pathsOf } from "../match/match.js";
import { unexplainedBody } from "../match/spans.js";
import type { Store } from "./store.js";
import { uncommittedDiff } from "./uncommitted-diff.js";

/** Those of `entries` whose files may have one: not sensitive, left out or ignored by git, as no `tracked` one is. */
export function recordable(
  { repo, root, rules }: Project,
  entries: readonly Entry[],
  tracked?: ReadonlySet<string>,
): Entry[] {
  const allowed = entries.filter(({ file }) => !rules.isSensitive(file) && !rules.isLeftOut(file));
  // git refuses to look at a path that leads through a link.
  const plain = unique(allowed.map(({ file }) => file)).filter(
    (file) => !tracked?.has(file) && realPath(join(root, file)) === join(root, file),
  );
  const ignored = repo ? ignoredPaths(repo, plain) : new Set();
  return allowed.filter(({ file }) => !ignored.has(file));
}

/** Binds reasons that were given for whole files to the changed lines that no pending entry explains. */
async function bindToChanges(
  project: Project,
  store: Store,
  entries: readonly Entry[],
  base?: string | null,
): Promise<Entry[]> {
  if (entries.length === 0) return [];
  const files = await uncommittedDiff(project, store, pathsOf(entries), { base });
  const explaining = store.entriesIn(project).filter(({ intent }) => intent !== null);
  const bodies = new Map(
    match(asCandidates(explaining), files).map((found) => [found.file.path, unexplainedBody(found)]),
  );
  return entries.map((entry) => ({ ...entry, ...bodies.get(entry.file) }));
}

/** Takes in the entries of the manifest that something else wrote. `base` is the commit that they are changes to. */
export async function importEntries(
  project: Project,
  store: Store,
  written: readonly Entry[],
  base?: string | null,
): Promise<void> {
  const unknown = written.filter(({ id }) => !store.knows(id));
  if (unknown.length === 0) return;
  const own = new Set(store.entriesIn(project).map(sixFieldId));
  const fresh = recordable(
    project,
    unknown.filter((entry) => !own.has(sixFieldId(entry))),
  );
  // They are bound to the files as they are now, so they take their place in time now, in the manifest's order.
  const latest = Date.parse(store.entriesIn(project).at(-1)?.at ?? "") || 0;
  const start = Math.max(Date.now() - fresh.length, latest + 1);
  for (const [index, entry] of (await bindToChanges(project, store, fresh, base)).entries()) {
    const time = new Date(start + index);
    store.add(project, { ...entry, at: time.toISOString(), ts: entry.ts || localStamp(time) });
  }
}
