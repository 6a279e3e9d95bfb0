import { readDiff } from "../diff/files.js";
import { resolveCommit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import { byTime } from "../intent/entry.js";
import { asCandidates, entriesById, idsIn, match, pathsOf, type FileMatch } from "../intent/match/match.js";
import { loadNotes } from "../intent/note.js";
import type { Store } from "../intent/store.js";
import { uncommittedDiff } from "../intent/uncommitted.js";
import { showEntry, type ShownEntry } from "./change.js";
import type { Target } from "./target.js";

/** A target's diff, matched with its entries. */
export interface Explained {
  base: string | null;
  matches: FileMatch[];
  /** Those that explain something or were replaced by one that does, oldest first. */
  entries: Map<string, ShownEntry>;
}

/** With `paths`, only for those files. */
export async function explain(
  project: Project,
  store: Store,
  target: Target,
  paths?: readonly string[],
): Promise<Explained> {
  const { repo, rules, warn } = project;
  const base = target.base !== undefined ? target.base : repo && resolveCommit(repo, "HEAD");
  const notes =
    repo &&
    loadNotes(
      repo,
      target.commits.map(({ id }) => id),
      warn,
    );
  const pending = target.head === null ? store.entriesIn(project) : [];
  const candidates = [
    ...target.commits.flatMap(({ id }) => asCandidates(notes?.get(id)?.entries ?? [], id)),
    ...asCandidates(pending),
  ];
  const files =
    repo && target.head !== null
      ? readDiff(repo, { base, head: target.head }, rules, paths)
      : await uncommittedDiff(project, store, paths ?? pathsOf(pending), { base, everything: !paths });

  const matches = match(candidates, files);
  const recorded = entriesById(candidates);
  const shown = matches.flatMap((found) => {
    const { explaining, earlier } = idsIn(found);
    return [...explaining, ...earlier].flatMap((id) => {
      const entry = recorded.get(id);
      return entry ? [{ ...showEntry(entry), file: found.file.path }] : [];
    });
  });
  return { base, matches, entries: new Map(shown.sort(byTime).map((entry) => [entry.id, entry])) };
}
