import { join } from "node:path";
import { earliestCommitTime } from "../../git/commits.js";
import { listNotes, NOTES_REF, notesTips, readChangedNotes, readNotes, type NoteListing } from "../../git/notes.js";
import { fetchMissingNotes } from "../../git/remotes.js";
import type { Repo } from "../../git/run.js";
import { repoStateFolder, statePath } from "../../state/layout.js";
import { compareText, unique } from "../../support/collections.js";
import { messageOf, type Warn } from "../../support/errors.js";
import { readText, remove, writeAtomic } from "../../support/files.js";
import { MIB } from "../../support/limits.js";
import { clearProgress, showProgress } from "../../support/progress.js";
import { isRecord, parseJson } from "../../support/schema.js";
import { TELLING_WEIGHT, unpack, weightOf } from "../match/fingerprint.js";
import { RUN_WEIGHT } from "../match/runs.js";
import type { Entry } from "../store/entry.js";
import { LineIndex } from "./line-index.js";
import { parseNote, type Note } from "./note.js";
import { withPrivateText } from "./private-text.js";

/** A command that reads all notes asks for this many at a time, so that few are in memory. */
export const NOTES_PER_CALL = 1024;
/** If a commit has half of a note's lines, the chance that it has none of a sample this large is 1 in 4,000. */
const SAMPLED_KEYS = 12;
/** One line is enough to find a note, so of a span's later distinctive lines the index has only every fourth. */
const FULLY_INDEXED_LINES = 8;
const INDEXED_EVERY = 4;
/** Once a reader has been asked for more notes than this, it lists them all. */
const MAX_LOOKED_UP_BY_PATH = 500;
const MAX_KEPT_CHARS = 8 * MIB;
const INDEXING = "Indexing notes";

/** The index's key for an added or a removed line. A short line has none. */
export function indexKeyOf(sign: "+" | "-", fingerprint: string): string[] {
  return weightOf(fingerprint) >= TELLING_WEIGHT ? [sign + fingerprint] : [];
}

/** The lines that entries add and remove, as signed fingerprints. */
export function keysOf(entries: readonly Entry[]): string[] {
  const signed = (sign: "+" | "-", packed: string): string[] =>
    unpack(packed).flatMap((fingerprint) => indexKeyOf(sign, fingerprint));
  return unique(
    entries.flatMap(({ spans }) =>
      spans.flatMap(({ added, removed }) => signed("+", added).concat(signed("-", removed))),
    ),
  );
}

/** The keys under which a distinctive line leads to the notes that wrote it, and to those that wrote it anew. */
export const writtenKey = (fingerprint: string): string => `*${fingerprint}`;
export const rewrittenKey = (fingerprint: string): string => `=${fingerprint}`;

function distinctiveKeysOf({ spans }: Entry): string[] {
  return spans.flatMap(({ added, rewritten }) => {
    const distinctive = unpack(added).filter((fingerprint) => weightOf(fingerprint) >= RUN_WEIGHT);
    const indexed = distinctive.filter((_, index) => index < FULLY_INDEXED_LINES || index % INDEXED_EVERY === 0);
    return [...indexed.map(writtenKey), ...(rewritten ? indexed.map(rewrittenKey) : [])];
  });
}

/** When the work in a note began. */
export function beganAt(entries: readonly Entry[]): number {
  return Date.parse(entries[0]?.at ?? "") || 0;
}

/** A deterministic sample: the 12 lowest hashes. */
function sampleOf(keys: string[]): string[] {
  return keys.sort((a, b) => compareText(a.slice(3), b.slice(3))).slice(0, SAMPLED_KEYS);
}

interface IndexState {
  /** By ref, the tip whose notes are all in the index. */
  tips: Record<string, string>;
  retracted: string[];
  earliest: number | null;
}

/** The index can always be built again, so one that is damaged counts as empty. */
function readState(path: string): IndexState {
  const saved = parseJson(readText(path) ?? "");
  const fits = isRecord(saved) && isRecord(saved.tips) && Array.isArray(saved.retracted);
  return fits ? (saved as unknown as IndexState) : { tips: {}, retracted: [], earliest: null };
}

/** The tips of the notes refs. Where a partial clone cannot get a remote's new notes, it is the tip that was read last. */
function readableTips(repo: Repo, indexed: Record<string, string>, warn: Warn): Record<string, string> {
  const tips = notesTips(repo);
  for (const [ref, tip] of Object.entries(tips)) {
    if (ref === NOTES_REF || indexed[ref] === tip) continue;
    const remote = ref.split("/").slice(3, -1).join("/");
    try {
      fetchMissingNotes(repo, remote, tip);
    } catch (error) {
      warn(`The newest notes of ${remote} could not be fetched, so reasons may be missing: ${messageOf(error)}`);
      if (indexed[ref]) tips[ref] = indexed[ref];
      else delete tips[ref];
    }
  }
  return tips;
}

/**
 * A repository's notes, its own and its remotes' together. It does not see later writes: open another after one. It
 * keeps a local index, with no text in it, for the two questions that no single note answers: which notes have some
 * lines, and which ids are retracted.
 */
export class NoteReader {
  readonly tips: string[];
  readonly retracted: Set<string>;
  /** When the oldest noted commit was made, or its work began. No commit from before then has or borrows a reason. */
  earliest: number;
  private readonly folder: string;
  private readonly lineIndex: LineIndex;
  /** The notes that were read. Many commits borrow from, or bring back lines of, the same few. */
  private readonly kept = new Map<string, Note | null>();
  private keptChars = 0;
  private lookedUp = 0;
  private listing?: NoteListing;

  constructor(
    private readonly repo: Repo,
    private readonly warn: Warn,
    /** One more notes commit to read. It is not indexed. */
    extraTip?: string | null,
  ) {
    this.folder = statePath(repoStateFolder(repo), "index/");
    this.lineIndex = new LineIndex(join(this.folder, "v4"));
    const state = readState(this.stateFile);
    const tips = readableTips(repo, state.tips, warn);
    this.tips = unique([...Object.values(tips), ...(extraTip ? [extraTip] : [])]);
    this.retracted = new Set(state.retracted);
    this.earliest = state.earliest ?? Infinity;
    if (Object.entries(tips).every(([ref, tip]) => state.tips[ref] === tip)) return;
    try {
      this.indexNewNotes(state.tips, tips);
    } finally {
      clearProgress();
    }
  }

  /** The notes of those of `commits` that have one. They must not be changed, since later calls may return them too. */
  of(commits: readonly string[]): Map<string, Note> {
    if (this.keptChars > MAX_KEPT_CHARS) {
      this.kept.clear();
      this.keptChars = 0;
    }
    const unread = unique(commits).filter((commit) => !this.kept.has(commit));
    this.lookedUp += unread.length;
    const listing = this.lookedUp > MAX_LOOKED_UP_BY_PATH ? this.listed : this.listing;
    const texts = readNotes(this.repo, this.tips, unread, this.warn, listing);
    for (const commit of unread) {
      const text = withPrivateText(this.repo, commit, texts.get(commit) ?? "", this.warn);
      this.kept.set(commit, text ? parseNote(text, commit, this.warn, this.retracted) : null);
      this.keptChars += commit.length + text.length;
    }
    const notes = new Map<string, Note>();
    for (const commit of commits) {
      const note = this.kept.get(commit);
      if (note) notes.set(commit, note);
    }
    return notes;
  }

  /** Whether `of` would find a note. The first call lists all notes, so this is for asking about many commits. */
  has(commit: string): boolean {
    return this.listed.has(commit) || withPrivateText(this.repo, commit, "") !== "";
  }

  /** The commits that have a note under some ref, whether or not this clone has them. */
  notedCommits(): string[] {
    return [...this.listed.keys()];
  }

  /** For each set of keys, the commits whose notes may have some of them, the likeliest first. */
  commitsWithKeys(keySets: readonly ReadonlySet<string>[]): string[][] {
    const notesByKey = this.lineIndex.notesWith(new Set(keySets.flatMap((keys) => [...keys])));
    return keySets.map((keys) => {
      const shares = new Map<string, { hits: number; sampled: number }>();
      for (const key of keys) {
        const latest = new Map(notesByKey.get(key)?.map(({ commit, sampled }) => [commit, sampled]));
        for (const [commit, sampled] of latest)
          shares.set(commit, { hits: (shares.get(commit)?.hits ?? 0) + 1, sampled });
      }
      return [...shares].sort(([, a], [, b]) => b.hits / b.sampled - a.hits / a.sampled).map(([commit]) => commit);
    });
  }

  private get listed(): NoteListing {
    return (this.listing ??= listNotes(this.repo, this.tips));
  }

  private get stateFile(): string {
    return join(this.folder, "v4/state.json");
  }

  private indexNewNotes(seen: Record<string, string>, tips: Record<string, string>): void {
    // A ref that is new, as after a first push, mostly has the notes of another.
    let [indexed] = Object.values(seen);
    let count = 0;
    showProgress(INDEXING);
    for (const [ref, tip] of Object.entries(tips)) {
      for (const some of readChangedNotes(this.repo, seen[ref] ?? indexed, tip)) {
        const noted = some.flatMap(({ commit, text }) => (this.indexNote(commit, text) ? commit : []));
        this.earliest = Math.min(this.earliest, earliestCommitTime(this.repo, noted));
        ifWritable(() => this.lineIndex.save());
        showProgress(INDEXING, (count += some.length));
      }
      indexed ??= tip;
    }
    ifWritable(() => {
      this.lineIndex.save();
      writeAtomic(this.stateFile, JSON.stringify({ tips, retracted: [...this.retracted], earliest: this.earliest }));
      // These are what earlier versions of the index left.
      for (const name of ["keys", "state.json", "v2", "v3"]) remove(join(this.folder, name));
    });
  }

  /** Returns whether the note has entries. */
  private indexNote(commit: string, text: string): boolean {
    const { entries, retracted } = parseNote(text, commit, () => {});
    for (const id of retracted) this.retracted.add(id);
    if (entries.length > 0) this.earliest = Math.min(this.earliest, beganAt(entries));
    this.lineIndex.add(commit, sampleOf(keysOf(entries)));
    this.lineIndex.add(commit, unique(entries.flatMap(distinctiveKeysOf)), 1);
    return entries.length > 0;
  }
}

function ifWritable(write: () => void): void {
  try {
    write();
  } catch {
    // A repository that cannot be written is only slower to read.
  }
}
