import { readNotes } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { commitsOnRemote, type RemoteTips } from "../../git/pushed-commits.js";
import type { Repo } from "../../git/run.js";
import { unique } from "../../support/collections.js";
import { withProgress } from "../../support/progress.js";
import { isRecordedWithCommit } from "../notes/borrow.js";
import { NoteReader } from "../notes/note-reader.js";
import { parseNote, type Note } from "../notes/note.js";
import { withPrivateText } from "../notes/private-text.js";
import type { Entry } from "../store/entry.js";
import type { DueNotes } from "./ledger.js";
import { OutgoingNotes, type NoteUpdate } from "./outgoing-notes.js";
import { shareableNote } from "./shareable.js";
import { notesForSquashes, type SquashSearch } from "./squashes.js";

// Works out what a push sends. It changes nothing, so `--dry-run` and the count of unsent notes use it too.

/** A remote as it was last seen. */
export interface RemoteState {
  name: string;
  notesTip: string | null;
  tips: RemoteTips;
}

export interface PushPlan {
  updates: NoteUpdate[];
  /** How many reasons for the remote's lines must stay. */
  keptBack: number;
  /** The commits whose notes on the remote are too large to add to. */
  postponed: string[];
  /** The noted commits that the remote does not have. */
  waiting: string[];
  /** Those of them whose notes have reached the remote all the same, as they are or in that of a squash. */
  merged: string[];
}

/** Reads this clone's own record of commits, each once. */
function ownNoteReader({ warn }: Project, repo: Repo, tip: string, hidden: Set<string>): SquashSearch["ownNotes"] {
  const read = new Map<string, Note | null>();
  return (commits) => {
    const unread = commits.filter((commit) => !read.has(commit));
    const texts = readNotes(repo, [tip], unread, warn);
    for (const commit of withProgress("Reading notes", unread)) {
      const text = withPrivateText(repo, commit, texts.get(commit) ?? "");
      read.set(commit, text ? parseNote(text, commit, warn, hidden) : null);
    }
    const notes = commits.map((commit) => [commit, read.get(commit)] as const);
    return new Map(notes.filter((pair): pair is [string, Note] => Boolean(pair[1])));
  };
}

/** What a note that the remote has may still get once its commit is gone: corrections and retractions. */
function amendmentsOf(own: Note, theirs: Note | undefined): Partial<Note> {
  const revisedAt = new Map(theirs?.entries.map(({ id, revised = "" }) => [id, revised]));
  const isCorrection = ({ id, revised = "" }: Entry): boolean => revised > (revisedAt.get(id) ?? revised);
  return { entries: own.entries.filter(isCorrection), retracted: own.retracted };
}

/** `tip` is that of this clone's notes. `depth` is how many of the remote's commits may be searched for squashes. */
export function planPush(
  project: Project,
  repo: Repo,
  { name, notesTip, tips }: RemoteState,
  { tip, due, depth }: { tip: string; due: DueNotes; depth: number },
): PushPlan {
  const reader = new NoteReader(repo, project.warn);
  const ownNotes = ownNoteReader(project, repo, tip, reader.retracted);
  const outgoing = new OutgoingNotes(repo, notesTip, name, project.warn);
  const { onRemote, notOnRemote } = commitsOnRemote(repo, tips, unique([...due.changed, ...due.waiting]));
  const pushed = new Set(onRemote);
  const absent = {
    changed: due.changed.filter((commit) => !pushed.has(commit)),
    waiting: due.waiting.filter((commit) => !pushed.has(commit)),
    searched: due.searched,
  };

  const additions = new Map<string, Partial<Note>>();
  const withheld = new Set<string>();
  const recorded = new Set<string>();
  const published = outgoing.of(absent.changed);
  for (const [commit, own] of ownNotes([...onRemote, ...published.keys()])) {
    const shareable = shareableNote(project.config, own);
    additions.set(commit, pushed.has(commit) ? shareable.note : amendmentsOf(shareable.note, published.get(commit)));
    if (pushed.has(commit)) for (const id of shareable.withheld) withheld.add(id);
    if (isRecordedWithCommit(own)) recorded.add(commit);
  }
  outgoing.add(additions);

  const squashes = notesForSquashes({ project, repo, reader, ownNotes, outgoing, tips, depth }, absent, recorded);
  outgoing.add(new Map(squashes.flatMap(({ commit, note }) => (note ? [[commit, note]] : []))));
  for (const id of squashes.flatMap((squash) => squash.withheld)) withheld.add(id);
  return {
    updates: outgoing.updates(),
    keptBack: withheld.size,
    postponed: [...outgoing.tooLarge],
    waiting: notOnRemote,
    merged: [...published.keys(), ...squashes.flatMap(({ sources }) => sources)],
  };
}
