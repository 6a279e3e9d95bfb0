import { workTreeName, type ProjectLocation } from "../../git/locate.js";
import { isWorkTreeRemoved } from "../../git/work-trees.js";
import { StateFile } from "../../state/json-file.js";
import { statePath } from "../../state/layout.js";
import { groupBy, unique, uniqueById } from "../../support/collections.js";
import type { Warn } from "../../support/errors.js";
import { appendLines, readText, writeAtomic } from "../../support/files.js";
import { LIMITS } from "../../support/limits.js";
import { parseJson } from "../../support/schema.js";
import { splitLines } from "../../support/text.js";
import { byTime, EntrySchema, type Entry } from "./entry.js";
import type { Goal } from "./goal.js";
import { goalsOf } from "./goal.js";
import type { Run } from "./run.js";
import { runsOf } from "./run.js";
import { storiesWithout, type StoredStory } from "./story.js";

/** An entry that is not committed yet. */
export interface PendingEntry {
  entry: Entry;
  /** The work tree that it was made in. */
  tree: string;
  /** When it was last seen to explain something, if that is later than it was made. */
  matchedAt?: string;
}

/** entries.json: all that gives the next commit's hook work to do. It is one file, so that it changes as a whole. */
interface PendingState {
  entries: PendingEntry[];
  /** The goals of those entries, and the commands that ran after them. */
  goals: Goal[];
  runs: Run[];
  /** By work tree, the commit up to which its entries have been matched. */
  checked: Record<string, string>;
  /** The same for the commits in its reflog. */
  checkedInReflog: Record<string, string>;
  /** The ids of stories about uncommitted work. */
  told: string[];
  /** By work tree, the commits that a reset has turned back into uncommitted work. */
  undone: Record<string, string[]>;
}

/** history.json */
interface History {
  /** For the entries that stopped being pending most recently, the commits whose notes hold them. */
  left: Record<string, string[]>;
  /** With no repository: by file, the blob of its first recorded content, or null where there was no file. */
  originals: Record<string, string | null>;
  /** By past session, the size of its transcripts when entries were rebuilt from them. */
  transcripts: Record<string, number>;
  /** The commit that was being worked on when a transcript could not give everything. */
  gapsOn: (string | null)[];
}

const REMEMBERED_ENTRIES = 2000;
const REMEMBERED_STORIES = 20;

/** The pending entries of a repository's work trees. Hold the state folder's lock while you have one. */
export class Store {
  private readonly pending: StateFile<PendingState>;
  private readonly storyFile: StateFile<{ stories: StoredStory[] }>;
  private readonly historyFile: StateFile<History>;
  private readonly byId: Map<string, PendingEntry>;

  constructor(
    private readonly stateDir: string,
    warn: Warn,
  ) {
    this.pending = new StateFile(
      statePath(stateDir, "entries.json"),
      { entries: [], goals: [], runs: [], checked: {}, checkedInReflog: {}, told: [], undone: {} },
      warn,
    );
    this.storyFile = new StateFile(statePath(stateDir, "stories.json"), { stories: [] }, warn);
    this.historyFile = new StateFile(
      statePath(stateDir, "history.json"),
      { left: {}, originals: {}, transcripts: {}, gapsOn: [] },
      warn,
    );
    this.byId = new Map(this.pending.data.entries.map((pending) => [pending.entry.id, pending]));
  }

  get checked(): Record<string, string> {
    return this.pending.data.checked;
  }

  get checkedInReflog(): Record<string, string> {
    return this.pending.data.checkedInReflog;
  }

  get goals(): readonly Goal[] {
    return this.pending.data.goals;
  }

  get runs(): readonly Run[] {
    return this.pending.data.runs;
  }

  /** One with a known id replaces the old one. `save` drops those that belong to no pending entry. */
  addGoalsAndRuns(goals: readonly Goal[], runs: readonly Run[]): void {
    this.pending.data.goals = uniqueById([...this.goals, ...goals]);
    this.pending.data.runs = uniqueById([...this.runs, ...runs]);
  }

  get history(): History {
    return this.historyFile.data;
  }

  /** The latest stories that are not about one commit alone. */
  get stories(): readonly StoredStory[] {
    return this.storyFile.data.stories;
  }

  /** A story about uncommitted work counts as pending until the next commit, which may take it even if it has no entries. */
  keepStory(story: StoredStory, uncommitted: boolean): void {
    this.storyFile.data.stories = [...this.stories, story].slice(-REMEMBERED_STORIES);
    if (uncommitted) this.pending.data.told = [story.id];
  }

  /** The stories that a new commit may take parts of. */
  storiesToCommit(): StoredStory[] {
    const { told } = this.pending.data;
    const isPending = ({ id, parts }: StoredStory): boolean =>
      told.includes(id) || parts.some(({ entries }) => entries.some((entry) => this.byId.has(entry)));
    return this.stories.filter(isPending);
  }

  storiesCommitted(): void {
    this.pending.data.told = [];
  }

  /** A work tree's own entries and those of work trees that were removed, oldest first. */
  pendingIn(location: ProjectLocation): PendingEntry[] {
    const own = workTreeName(location);
    const all = [...this.byId.values()];
    const trees = new Set(this.treesWithEntries().filter((tree) => tree === own || isWorkTreeRemoved(location, tree)));
    return all.filter(({ tree }) => trees.has(tree)).sort((a, b) => byTime(a.entry, b.entry));
  }

  treesWithEntries(): string[] {
    return unique([...this.byId.values()].map(({ tree }) => tree));
  }

  entriesIn(location: ProjectLocation): Entry[] {
    return this.pendingIn(location).map(({ entry }) => entry);
  }

  /** The commits that a reset has turned back into uncommitted work, oldest first. */
  undoneIn(location: ProjectLocation): string[] {
    return this.pending.data.undone[workTreeName(location)] ?? [];
  }

  setUndone(location: ProjectLocation, commits: string[]): void {
    if (commits.length > 0) this.pending.data.undone[workTreeName(location)] = commits;
    else delete this.pending.data.undone[workTreeName(location)];
  }

  /** The pending entries of every work tree. */
  allEntries(): Entry[] {
    return [...this.byId.values()].map(({ entry }) => entry);
  }

  find(id: string): PendingEntry | undefined {
    return this.byId.get(id);
  }

  /** Whether the entry is pending, or was until lately. */
  knows(id: string): boolean {
    return this.byId.has(id) || this.history.left[`#${id}`] !== undefined;
  }

  commitsOf(id: string): string[] {
    return this.history.left[`#${id}`] ?? [];
  }

  add(location: ProjectLocation, entry: Entry): void {
    this.byId.set(entry.id, { entry, tree: workTreeName(location) });
  }

  /** Remembers which notes hold an entry. Keys start with # so that they keep their order, even where an id is all digits. */
  addCommitsOf(id: string, commits: readonly string[]): void {
    const all = unique([...this.commitsOf(id), ...commits]).slice(-20);
    delete this.history.left[`#${id}`];
    this.history.left[`#${id}`] = all;
  }

  remove(id: string): void {
    this.byId.delete(id);
    this.addCommitsOf(id, []);
  }

  /** Moves entries that no commit will hold to the archive. */
  archive(entries: readonly Entry[]): void {
    if (entries.length === 0) return;
    const lines = entries.map((entry) => JSON.stringify({ v: 1, kind: "entry", ...entry }));
    appendLines(this.archiveFile, lines, LIMITS.archiveBytes);
    for (const { id } of entries) this.remove(id);
  }

  archived(): Entry[] {
    return splitLines(readText(this.archiveFile) ?? "").flatMap(
      (line) => EntrySchema.safeParse(parseJson(line)).data ?? [],
    );
  }

  /** Removes entries, goals and stories for good: from what is pending, from the kept stories and from the archive. */
  erase(ids: readonly string[]): void {
    for (const id of ids) this.remove(id);
    this.pending.data.goals = this.goals.filter(({ id }) => !ids.includes(id));
    this.storyFile.data.stories = storiesWithout(this.stories, (id) => ids.includes(id));
    const lines = splitLines(readText(this.archiveFile) ?? "");
    const kept = lines.filter((line) => !ids.some((id) => line.includes(`"id":"${id}"`)));
    if (kept.length < lines.length) writeAtomic(this.archiveFile, kept.map((line) => `${line}\n`).join(""), 0o600);
  }

  private get archiveFile(): string {
    return statePath(this.stateDir, "archive.jsonl");
  }

  save(): void {
    const { left } = this.history;
    for (const key of Object.keys(left).slice(0, -REMEMBERED_ENTRIES)) delete left[key];
    this.pending.data.entries = [...this.byId.values()];
    const entries = this.pending.data.entries.map(({ entry }) => entry);
    this.pending.data.goals = goalsOf(entries, this.goals);
    const bySession = [...groupBy(this.runs, ({ session }) => session).values()];
    this.pending.data.runs = bySession.flatMap((runs) => runsOf(entries, runs));
    if (this.byId.size === 0) Object.assign(this.pending.data, { checked: {}, checkedInReflog: {} });
    // History goes first. After a crash in between, a committed entry is pending again, but is not imported as new.
    this.historyFile.save();
    this.storyFile.save();
    this.pending.save();
  }
}
