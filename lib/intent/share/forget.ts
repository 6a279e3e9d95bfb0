import { statSync } from "node:fs";
import { join } from "node:path";
import { resolveCommit, shortId } from "../../git/commits.js";
import { dropNotesHistory, NOTES_REF, notesTips, ownNotesTip, remoteOfNotesRef, searchNotes } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { statePath } from "../../state/layout.js";
import { unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { ifPresent, listFolder, readText, remove } from "../../support/files.js";
import { withProgress } from "../../support/progress.js";
import { printableJson } from "../../support/text.js";
import { addToNotes } from "../notes/edit-notes.js";
import { NoteReader } from "../notes/note-reader.js";
import type { Note } from "../notes/note.js";
import { commitsWithPrivateText, withPrivateText } from "../notes/private-text.js";
import { forgetInSession } from "../record/session.js";
import { hasPublicReason } from "../store/entry.js";
import { rememberForgotten } from "../store/forgotten.js";
import { manifestPath } from "../store/manifest.js";
import type { Store } from "../store/store.js";
import type { StoryPart } from "../store/story.js";
import { updateRecord } from "../sync.js";

// `ccr forget`: finds every record that holds some text, retracts them all, and checks that the text is gone.

export interface Forgotten {
  /** Of entries, goals and stories. */
  ids: string[];
  /** The reasons and goals that were removed. */
  texts: string[];
  /** The parts of stories that went with them. */
  storyTexts: string[];
  commits: string[];
  /** The remotes that had been sent some of it. */
  remotes: string[];
  /** The entries that were not named, but held the same text. */
  sameReason: string[];
}

type Records = Pick<Note, "entries" | "goals" | "stories">;

/** A shorter text, such as "Fix typo", may be part of another by chance, so it only counts where it stands alone. */
const MIN_CONTAINED_CHARS = 20;

/** Finds a text in JSON. */
function searchTermFor(text: string): string {
  return text.length >= MIN_CONTAINED_CHARS ? printableJson(text).slice(1, -1) : printableJson(text);
}

/** The commits whose note at one of `tips`, or whose private text, has any of `terms`. */
function commitsHolding(repo: Repo, tips: readonly string[], terms: readonly string[]): string[] {
  const holds = (commit: string): boolean => {
    const text = withPrivateText(repo, commit, "");
    return terms.some((term) => text.includes(term));
  };
  const found = searchNotes(repo, tips, terms);
  for (const commit of withProgress("Searching private text", commitsWithPrivateText(repo)))
    if (holds(commit)) found.push(commit);
  return unique(found);
}

function joinRecords(parts: readonly Records[]): Records {
  return {
    entries: parts.flatMap(({ entries }) => entries),
    goals: parts.flatMap(({ goals }) => goals),
    stories: parts.flatMap(({ stories }) => stories),
  };
}

const idsOf = ({ entries, goals, stories }: Records): string[] =>
  [...entries, ...goals, ...stories].map(({ id }) => id);

/** The pending and archived records, and those of every note that has one of `terms`. */
class RecordSearch {
  readonly notes = new Map<string, Note>();
  private readonly reader: NoteReader | null;

  constructor(
    private readonly project: Project,
    private readonly store: Store,
  ) {
    this.reader = project.repo && new NoteReader(project.repo, project.warn);
  }

  find(terms: readonly string[]): Records {
    const { project, reader, store } = this;
    const found = project.repo && reader?.of(commitsHolding(project.repo, reader.tips, terms));
    for (const [commit, note] of found ?? []) this.notes.set(commit, note);
    const stored = {
      entries: [...store.allEntries(), ...store.archived()],
      goals: [...store.goals],
      stories: [...store.stories],
    };
    return joinRecords([stored, ...this.notes.values()]);
  }

  idsNamedBy(name: string): string[] {
    if (/^[\w-]+$/.test(name) && idsOf(this.find([`"id":"${name}"`])).includes(name)) return [name];
    const commit = this.project.repo && resolveCommit(this.project.repo, name);
    const note = commit ? this.reader?.of([commit]).get(commit) : undefined;
    if (note && idsOf(note).length + note.retracted.length > 0) return idsOf(note);
    const cause = commit ? `${name} has no note of its own` : `"${name}" is neither an entry's id nor a commit`;
    throw new CcrError("NOT_FOUND", `${cause}. ccr show and ccr why print the ids.`);
  }
}

function textsOf({ entries, goals }: Records, ids: ReadonlySet<string>): string[] {
  const reasons = entries
    .filter(({ id }) => ids.has(id))
    .flatMap(({ intent, instead_of, quote }) => [intent, instead_of, quote]);
  return unique(
    [...reasons, ...goals.filter(({ id }) => ids.has(id)).map(({ text }) => text)].flatMap((text) => text || []),
  );
}

/** Adds to `ids` each record that holds one of `texts`, each goal that is left with no entry, and the stories about them. */
function addRelatedIds(
  { entries, goals, stories }: Records,
  ids: Set<string>,
  holdsText: (text?: string | null) => boolean,
): void {
  for (const { id, intent, beat, instead_of, quote } of entries)
    if ([intent, beat, instead_of, quote].some(holdsText)) ids.add(id);
  for (const { id, title, text } of goals) {
    const users = entries.filter(({ goal }) => goal === id);
    if (holdsText(title) || holdsText(text) || (users.length > 0 && users.every((entry) => ids.has(entry.id))))
      ids.add(id);
  }
  // A story's writer was told the goal of each entry that has no public reason.
  const toldGoal = new Set(
    entries
      .filter((entry) => ids.has(entry.goal ?? "") && !hasPublicReason(entry) && !ids.has(entry.id))
      .map(({ id }) => id),
  );
  const mayRetell = (part: StoryPart): boolean =>
    part.entries.some((id) => toldGoal.has(id)) ||
    (!part.entries.some((id) => ids.has(id)) && [part.text, part.title, ...(part.tradeoffs ?? [])].some(holdsText));
  for (const { id, parts } of stories) if (parts.some(mayRetell)) ids.add(id);
}

/** Retracts what is named by id or by commit, and all else that holds the same text. */
export function forget(project: Project, names: readonly string[]): Promise<Forgotten> {
  const { repo } = project;
  return updateRecord(project, ({ store, sessions }) => {
    const search = new RecordSearch(project, store);
    const named = new Set(names.flatMap((name) => search.idsNamedBy(name)));
    const quoted = (some: Iterable<string>): string[] => [...some].map((id) => `"${id}"`);
    const namedTexts = textsOf(search.find(quoted(named)), named);
    const holdsText = (text?: string | null): boolean =>
      namedTexts.some((gone) => text === gone || (gone.length >= MIN_CONTAINED_CHARS && text?.includes(gone)));
    const holders = search.find(namedTexts.map(searchTermFor));
    // Whether a goal is still needed depends on its other entries, which may be in other commits.
    const records = search.find(quoted(holders.goals.map(({ id }) => id)));
    const ids = new Set(named);
    addRelatedIds(records, ids, holdsText);

    const retracted = [...ids];
    const commits = [...search.notes]
      .filter(([, note]) => idsOf(note).some((id) => ids.has(id)))
      .map(([commit]) => commit);
    const remotes = Object.entries(repo ? notesTips(repo) : {}).filter(
      ([ref, tip]) =>
        repo &&
        ref !== NOTES_REF &&
        searchNotes(
          repo,
          [tip],
          retracted.map((id) => `"id":"${id}"`),
        ).length > 0,
    );
    if (repo) {
      addToNotes(repo, new Map(commits.map((commit) => [commit, { retracted }])));
      dropNotesHistory(repo);
    }
    store.erase(retracted);
    remove(statePath(project.stateDir, "recall/"));
    const texts = textsOf(records, ids);
    const gone = records.entries.filter(({ id, goal }) => ids.has(id) || ids.has(goal ?? ""));
    rememberForgotten(project.stateDir, gone, [...namedTexts, ...texts]);
    for (const session of sessions) forgetInSession(session, (text) => holdsText(text) || texts.includes(text ?? ""));
    const parts = records.stories.flatMap((story) =>
      story.parts.filter((part) => ids.has(story.id) || part.entries.some((id) => ids.has(id))),
    );
    return {
      ids: retracted,
      texts: unique([...namedTexts, ...records.goals.filter(({ id }) => ids.has(id)).map(({ text }) => text)]),
      storyTexts: parts.map(({ text }) => text),
      commits,
      remotes: unique(remotes.flatMap(([ref]) => remoteOfNotesRef(ref) ?? [])),
      sameReason: unique(records.entries.map(({ id }) => id).filter((id) => ids.has(id) && !named.has(id))),
    };
  });
}

/** The notes and files in which one of `texts` can still be found. */
export function placesStillHolding(project: Project, texts: readonly string[]): string[] {
  const { repo, stateDir } = project;
  const terms = texts.map(searchTermFor);
  const tip = repo && ownNotesTip(repo);
  const places = repo && tip ? searchNotes(repo, [tip], terms).map((commit) => `the note of ${shortId(commit)}`) : [];
  // These hold only code, hashes, or events that came after the sync.
  const unsearched = (["index/", "analyses/", "originals.git/", "spool/"] as const).map((name) =>
    statePath(stateDir, name),
  );
  const filesIn = (path: string): string[] =>
    ifPresent(() => statSync(path))?.isDirectory()
      ? listFolder(path)
          .map((name) => join(path, name))
          .filter((inner) => !unsearched.includes(inner))
          .flatMap(filesIn)
      : [path];
  const holds = (path: string): boolean => {
    const text = readText(path) ?? "";
    return terms.some((term) => text.includes(term));
  };
  for (const path of withProgress("Checking that the text is gone", [...filesIn(stateDir), manifestPath(project)]))
    if (holds(path)) places.push(path);
  return places;
}
