import { join } from "node:path";
import { notesTips, readChangedNotes, readNotes } from "../../git/notes.js";
import type { Repo } from "../../git/run.js";
import { compareText, unique } from "../../support/collections.js";
import type { Warn } from "../../support/errors.js";
import { readText, remove, writeAtomic } from "../../support/files.js";
import { isRecord, parseJson } from "../../support/schema.js";
import type { Entry } from "../store/entry.js";
import { KeyTable } from "./line-index.js";
import { unpack, weightOf } from "../match/fingerprint.js";
import { parseNote, type Note } from "./note.js";

/** Lighter lines are in every commit, and say nothing about where one came from. */
const KEY_WEIGHT = 8;
/** A note with half its keys in a commit has all of these missing from it once in 4,000 times. */
const SAMPLED_KEYS = 12;

export function keyOfPrint(sign: "+" | "-", print: string): string[] {
  return weightOf(print) >= KEY_WEIGHT ? [sign + print] : [];
}

/** The lines that entries add and remove, as signed fingerprints. */
export function keysOf(entries: readonly Entry[]): string[] {
  const signed = (sign: "+" | "-", prints: string): string[] =>
    unpack(prints).flatMap((print) => keyOfPrint(sign, print));
  return unique(
    entries.flatMap(({ spans }) =>
      spans.flatMap(({ added, removed }) => signed("+", added).concat(signed("-", removed))),
    ),
  );
}

/** When the work in a note began. */
export function beganAt(entries: readonly Entry[]): number {
  return Date.parse(entries[0]?.at ?? "") || 0;
}

/** By hash, which is as good as by lot. */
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

/**
 * A repository's notes, its own and its remotes' together. It keeps a local index, with no text in it, for the two
 * questions that no single note answers: which notes have some lines, and which ids are retracted.
 */
export class NoteReader {
  readonly tips: string[];
  readonly retracted: Set<string>;
  /** When the work in the oldest note began. No commit from before then was made from a noted one. */
  earliest: number;
  private readonly folder: string;
  private readonly table: KeyTable;

  constructor(
    private readonly repo: Repo,
    private readonly warn: Warn,
  ) {
    const tips = notesTips(repo);
    this.tips = unique(Object.values(tips));
    this.folder = join(repo.commonDir, "ccr/index");
    this.table = new KeyTable(join(this.folder, "v2"));
    const state = readState(this.stateFile);
    this.retracted = new Set(state.retracted);
    this.earliest = state.earliest ?? Infinity;
    if (Object.entries(tips).some(([ref, tip]) => state.tips[ref] !== tip)) this.catchUp(state.tips, tips);
  }

  /** The notes of those of `commits` that have one. */
  of(commits: readonly string[]): Map<string, Note> {
    const texts = readNotes(this.repo, this.tips, unique(commits), this.warn);
    return new Map([...texts].map(([commit, text]) => [commit, parseNote(text, commit, this.warn, this.retracted)]));
  }

  /** For each set of keys, the commits whose notes may have some of them, the likeliest first. */
  sharing(keySets: readonly ReadonlySet<string>[]): string[][] {
    const holders = this.table.holdersOf(new Set(keySets.flatMap((keys) => [...keys])));
    return keySets.map((keys) => {
      const shares = new Map<string, { hits: number; sampled: number }>();
      for (const key of keys) {
        const latest = new Map(holders.get(key)?.map(({ commit, sampled }) => [commit, sampled]));
        for (const [commit, sampled] of latest)
          shares.set(commit, { hits: (shares.get(commit)?.hits ?? 0) + 1, sampled });
      }
      return [...shares].sort(([, a], [, b]) => b.hits / b.sampled - a.hits / a.sampled).map(([commit]) => commit);
    });
  }

  private get stateFile(): string {
    return join(this.folder, "v2/state.json");
  }

  private catchUp(seen: Record<string, string>, tips: Record<string, string>): void {
    // A ref that is new, as after a first push, mostly has the notes of another.
    let [indexed] = Object.values(seen);
    for (const [ref, tip] of Object.entries(tips)) {
      for (const some of readChangedNotes(this.repo, seen[ref] ?? indexed, tip)) {
        for (const { commit, text } of some) this.index(commit, text);
        ifWritable(() => this.table.save());
      }
      indexed ??= tip;
    }
    ifWritable(() => {
      this.table.save();
      writeAtomic(this.stateFile, JSON.stringify({ tips, retracted: [...this.retracted], earliest: this.earliest }));
      // Version 1 had all keys in one file.
      for (const name of ["keys", "state.json"]) remove(join(this.folder, name));
    });
  }

  private index(commit: string, text: string): void {
    const { entries, retracted } = parseNote(text, commit, () => {});
    for (const id of retracted) this.retracted.add(id);
    if (entries.length > 0) this.earliest = Math.min(this.earliest, beganAt(entries));
    this.table.add(commit, sampleOf(keysOf(entries)));
  }
}

function ifWritable(write: () => void): void {
  try {
    write();
  } catch {
    // A repository that cannot be written is only slower to read.
  }
}
