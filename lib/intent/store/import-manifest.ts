import { join } from "node:path";
import { ignoredPaths } from "../../git/file-rules/ignore.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { realPath } from "../../support/file-paths.js";
import { formatLocalTimestamp } from "../../support/time.js";
import { asCandidates, match, pathsOf } from "../match/match.js";
import { unexplainedBody } from "../match/spans.js";
import type { Entry } from "./entry.js";
import { idFromFields, readManifest, showsExactly } from "./manifest.js";
import type { Store } from "./store.js";
import { uncommittedDiff } from "./uncommitted-diff.js";

/** Drops the entries of files that are sensitive, left out, or ignored by git. `tracked` files are known not to be. */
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

/**
 * Takes in the entries that another tool wrote to the manifest. `base` is the commit that they are changes to. Returns
 * what is wrong with the file, if anything.
 */
export async function importManifest(project: Project, store: Store, base?: string | null): Promise<string | null> {
  if (showsExactly(project, store.entriesIn(project))) return null;
  const { entries, fault } = readManifest(project);
  const unknown = entries.filter(({ id }) => !store.knows(id));
  if (unknown.length === 0) return fault;
  const own = new Set(store.entriesIn(project).map(idFromFields));
  const foreign = unknown.filter((entry) => !own.has(idFromFields(entry)));
  const imported = recordable(project, foreign);
  // They are bound to the files as they are now, so they take their place in time now, in the manifest's order.
  const latest = Date.parse(store.entriesIn(project).at(-1)?.at ?? "") || 0;
  const start = Math.max(Date.now() - imported.length, latest + 1);
  for (const [index, entry] of (await bindToChanges(project, store, imported, base)).entries()) {
    const time = new Date(start + index);
    store.add(project, { ...entry, at: time.toISOString(), ts: entry.ts || formatLocalTimestamp(time) });
  }
  return fault;
}
