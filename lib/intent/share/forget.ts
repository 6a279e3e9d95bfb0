import { resolveCommit } from "../../git/commits.js";
import { dropNotesHistory, NOTES_REF, notesTips, searchNotes } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { NoteReader } from "../notes/note-reader.js";
import { addToNotes, type Note } from "../notes/note.js";
import type { Entry } from "../store/entry.js";
import type { Store } from "../store/store.js";
import { updateRecord } from "../sync.js";

export interface Forgotten {
  ids: string[];
  /** What was removed, so that reports with it can be found. */
  texts: string[];
  commits: string[];
  /** The remotes that had been sent some of it. */
  remotes: string[];
  /** Other entries with the very same reason, which stay. */
  sameReason: string[];
}

function idsNamedBy({ repo }: Project, store: Store, notes: NoteReader | null, name: string): string[] {
  if (store.find(name) || store.archived().some(({ id }) => id === name)) return [name];
  if (repo && notes && /^[\w-]+$/.test(name) && searchNotes(repo, notes.tips, [`"id":"${name}"`]).length > 0)
    return [name];
  const commit = repo && resolveCommit(repo, name);
  const note = commit ? notes?.of([commit]).get(commit) : undefined;
  const ids = [...(note?.entries ?? []), ...(note?.stories ?? [])].map(({ id }) => id);
  if (ids.length > 0) return ids;
  const cause = commit ? `${name} has no note of its own` : `"${name}" is neither an entry's id nor a commit`;
  throw new CcrError("NOT_FOUND", `${cause}. ccr show and ccr why print the ids.`);
}

/** Retracts entries, named by their ids or by commits, and removes their text from all that ccr stores. */
export function forget(project: Project, names: readonly string[]): Promise<Forgotten> {
  const { repo } = project;
  return updateRecord(project, ({ store, sessions }) => {
    const notes = repo && new NoteReader(repo, project.warn);
    const ids = unique(names.flatMap((name) => idsNamedBy(project, store, notes, name)));
    const isNamed = ({ id }: { id: string }): boolean => ids.includes(id);
    const holding = (tips: readonly string[]): string[] =>
      repo
        ? searchNotes(
            repo,
            tips,
            ids.map((id) => `"${id}"`),
          )
        : [];
    const held = notes?.of(holding(notes.tips)) ?? new Map<string, Note>();

    const entries: Entry[] = [
      ...[...held.values()].flatMap((note) => note.entries),
      ...store.entriesIn(project),
      ...store.archived(),
    ];
    const parts = [...[...held.values()].flatMap((note) => note.stories), ...store.stories].flatMap((story) =>
      story.parts.filter((part) => isNamed(story) || part.entries.some((id) => ids.includes(id))),
    );
    const reasons = entries
      .filter(isNamed)
      .flatMap(({ intent, instead_of }) => [intent, instead_of].filter((text) => text !== null));
    const remotes = Object.entries(repo ? notesTips(repo) : {}).filter(
      ([ref, tip]) => ref !== NOTES_REF && holding([tip]).length > 0,
    );

    if (repo) {
      addToNotes(
        repo,
        new Map([...held.keys()].map((commit) => [commit, { entries: [], stories: [], retracted: ids }])),
      );
      dropNotesHistory(repo);
    }
    store.erase(ids);
    for (const agent of sessions.flatMap(({ agents }) => Object.values(agents))) {
      const kept = agent.standing.filter(({ intent }) => !reasons.includes(intent ?? ""));
      if (kept.length < agent.standing.length) Object.assign(agent, { standing: kept, call: null });
    }
    return {
      ids,
      texts: unique([...reasons, ...parts.map(({ text }) => text)]),
      commits: [...held.keys()],
      remotes: remotes.map(([ref]) => ref.split("/").slice(3, -1).join("/")),
      sameReason: unique(
        entries.filter((entry) => !isNamed(entry) && reasons.includes(entry.intent ?? "")).map(({ id }) => id),
      ),
    };
  });
}
