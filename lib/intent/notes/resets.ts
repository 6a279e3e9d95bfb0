import { findCommit } from "../../git/commits.js";
import { isRebasing } from "../../git/locate.js";
import type { Project } from "../../git/project.js";
import { origHead, undoneCommits } from "../../git/rewrites.js";
import type { Repo } from "../../git/run.js";
import { unique } from "../../support/collections.js";
import { asCandidates, idsIn, match, pathsOf, type Candidate } from "../match/match.js";
import type { Store } from "../store/store.js";
import { uncommittedDiff } from "../store/uncommitted-diff.js";
import type { Marks } from "./marks.js";
import { NoteReader } from "./note-reader.js";

// A soft or mixed reset turns commits back into uncommitted work. Their notes explain it until it is committed again.

/** The value of ORIG_HEAD, if it has changed since resets were last looked for. */
export function unseenReset(repo: Repo, marks: Marks): string | null {
  const now = origHead(repo);
  return now === marks.all("reset").at(-1)?.[0] ? null : now;
}

/** Remembers the noted commits that resets have undone since the last look. */
export function trackResets(project: Project, repo: Repo, store: Store, marks: Marks, afterCommit: boolean): void {
  const reset = isRebasing(repo) ? null : unseenReset(repo, marks);
  if (!reset) return;
  const undone = undoneCommits(repo, afterCommit);
  const noted = undone.length > 0 ? new NoteReader(repo, project.warn).of(undone) : new Map();
  store.setUndone(project, unique([...undone.filter((id) => noted.has(id)), ...store.undoneIn(project)]));
  marks.set("reset", reset);
}

export function undoneCandidates(project: Project, store: Store, notes: NoteReader): Candidate[] {
  const undone = store.undoneIn(project);
  const loaded = notes.of(undone);
  return undone.flatMap((id) => asCandidates(loaded.get(id)?.entries ?? [], id));
}

/** After a commit, forgets the undone commits once nothing of them is left in the work tree, or in a new stash. */
export async function releaseUndone(project: Project, repo: Repo, store: Store): Promise<void> {
  if (store.undoneIn(project).length === 0) return;
  const candidates = undoneCandidates(project, store, new NoteReader(repo, project.warn));
  const all = [...candidates, ...asCandidates(store.entriesIn(project))];
  const files = await uncommittedDiff(project, store, pathsOf(all.map(({ entry }) => entry)));
  const left = new Set(match(all, files).flatMap((found) => idsIn(found).explaining));
  if (candidates.some(({ entry }) => left.has(entry.id))) return;
  const stashedAt = findCommit(repo, "refs/stash")?.committedAt ?? 0;
  if (!candidates.some(({ entry }) => Date.parse(entry.at) < stashedAt + 1000)) store.setUndone(project, []);
}
