import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { changedNotes, notesTips, readNotes } from "../git/notes.js";
import type { Repo } from "../git/run.js";
import { chunks, compareText, unique } from "../support/collections.js";
import type { Warn } from "../support/errors.js";
import { makePrivateFolder, readText, writeAtomic } from "../support/files.js";
import { isRecord, parseJson } from "../support/schema.js";
import { splitLines } from "../support/text.js";
import type { Entry } from "./entry.js";
import { unpack, weightOf } from "./match/fingerprint.js";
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

/**
 * A repository's notes, its own and its remotes' together. It keeps a local index, with no text in it, for the two
 * questions that no single note answers: which notes have some lines, and which ids are retracted.
 */
export class Notes {
  readonly tips: string[];
  readonly retracted: Set<string>;
  private readonly folder: string;
  /** Index lines that could not be written. */
  private unsaved = "";

  constructor(
    private readonly repo: Repo,
    private readonly warn: Warn,
  ) {
    const tips = notesTips(repo);
    this.tips = unique(Object.values(tips));
    this.folder = join(repo.commonDir, "ccr/index");
    const saved = parseJson(readText(join(this.folder, "state.json")) ?? "");
    const state =
      isRecord(saved) && isRecord(saved.tips) && Array.isArray(saved.retracted) ? saved : { tips: {}, retracted: [] };
    this.retracted = new Set(state.retracted as string[]);
    const seen = state.tips as Record<string, string>;
    const changed = unique(Object.entries(tips).flatMap(([ref, tip]) => changedNotes(repo, seen[ref], tip)));
    if (Object.entries(tips).some(([ref, tip]) => seen[ref] !== tip)) this.index(changed, tips);
  }

  /** The notes of those of `commits` that have one. */
  of(commits: readonly string[]): Map<string, Note> {
    const texts = readNotes(this.repo, this.tips, unique(commits), this.warn);
    return new Map([...texts].map(([commit, text]) => [commit, parseNote(text, commit, this.warn, this.retracted)]));
  }

  /** For each set of keys, the commits whose notes may have some of them, the likeliest first. */
  sharing(keySets: readonly ReadonlySet<string>[]): string[][] {
    const all = new Set(keySets.flatMap((keys) => [...keys]));
    const hits = keySets.map(() => new Map<string, number>());
    for (const line of splitLines((readText(join(this.folder, "keys")) ?? "") + this.unsaved)) {
      const [commit = "", ...sample] = line.split(" ");
      if (!sample.some((key) => all.has(key))) continue;
      keySets.forEach((keys, index) =>
        hits[index]?.set(commit, sample.filter((key) => keys.has(key)).length / sample.length),
      );
    }
    return hits.map((shares) =>
      [...shares]
        .filter(([, share]) => share > 0)
        .sort((a, b) => b[1] - a[1])
        .map(([commit]) => commit),
    );
  }

  private index(commits: readonly string[], tips: Record<string, string>): void {
    for (const some of chunks(commits, 2000)) {
      for (const [commit, text] of readNotes(this.repo, this.tips, some, () => {})) {
        const { entries, retracted } = parseNote(text, commit, () => {});
        for (const id of retracted) this.retracted.add(id);
        // By hash, which is as good as by lot.
        const sample = keysOf(entries)
          .sort((a, b) => compareText(a.slice(3), b.slice(3)))
          .slice(0, SAMPLED_KEYS);
        if (sample.length > 0) this.unsaved += `${commit} ${sample.filter((key) => /^[\w+-]+$/.test(key)).join(" ")}\n`;
      }
    }
    try {
      // Two processes may index the same notes at once. A line that is there twice does no harm.
      makePrivateFolder(this.folder);
      appendFileSync(join(this.folder, "keys"), this.unsaved);
      writeAtomic(join(this.folder, "state.json"), JSON.stringify({ tips, retracted: [...this.retracted] }));
      this.unsaved = "";
    } catch {
      // A repository that cannot be written is only slower to read.
    }
  }
}
