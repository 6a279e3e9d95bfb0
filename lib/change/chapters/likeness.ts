// How likely two parts of a change are to have one concern. docs/internals/chapters.md explains the signals.

import { wordsIn } from "../../connections/parse/words.js";
import type { ChangedSymbol, Connection } from "../../connections/types.js";
import { isTest } from "../../diff/file-kinds.js";
import { groupBy, sum, unique } from "../../support/collections.js";
import type { Piece } from "../change.js";
import type { DiffLine } from "../changed-file.js";
import { stemOf } from "../file-names.js";
import { isData, shortName } from "../outline/items.js";
import type { PieceIndex } from "../piece-index.js";
import { cosines, isTelling, rarityIn, Vocabulary } from "./vocabulary.js";

/** What two parts share is a sum with these weights. */
const SHARED = { names: 1.5, symbolNames: 0.75, words: 1, sameSymbol: 1, uses: 0.5, sameStem: 0.25 };
/** Tests of different concerns still resemble each other by their set-up. */
const BOTH_TESTS = 0.5;
/** What each signal adds to the logarithm of the odds. */
const ODDS = {
  start: -1.5,
  sharedAboveMean: 1.25,
  words: 3.9,
  sameFile: 0.6,
  connectedFiles: 0.65,
  bothRemove: 1.05,
  bothTests: -0.55,
  logOfLines: -0.21,
  logOfParts: 0.27,
  subject: 1.5,
};
const MAX_LINES = 600;

/** Pieces that stay together, with the lines that they count as. */
export interface Unit {
  pieces: Piece[];
  lines: number;
}

/** What is known of a change beside its lines and symbols. */
export interface ConcernClues {
  connections: readonly Connection[];
  /** The subject of its one commit. What it speaks of is one concern to its author. */
  subject?: string;
}

/** What a unit is about. */
interface Profile {
  file: string;
  stem: string;
  lines: number;
  isTest: boolean;
  onlyRemoves: boolean;
  /** The names that it gains or loses. */
  changed: string[];
  /** All its names, with those of the lines around it. */
  seen: string[];
  /** The innermost symbols of its changed lines. */
  symbols: ChangedSymbol[];
  uses: ChangedSymbol[];
}

function profileOf({ pieces, lines: size }: Unit, index: PieceIndex): Profile {
  const file = pieces[0]?.file ?? "";
  const lines = pieces.flatMap((piece) => index.lines(piece)).slice(0, MAX_LINES);
  const namesOn = (wanted: DiffLine["kind"]): Set<string> =>
    new Set(unique(wordsIn(lines.map(({ kind, text }) => (kind === wanted ? text : "")).join(" "))).filter(isTelling));
  const [added, removed] = [namesOn("added"), namesOn("removed")];
  const written = unique([...added, ...removed]);
  const nestings = pieces.flatMap((piece) => index.holdersIn(piece));
  const holders = unique(nestings.flat());
  return {
    file,
    stem: stemOf(file),
    lines: size,
    isTest: isTest(file),
    onlyRemoves: added.size === 0 && removed.size > 0,
    changed: written.filter((name) => added.has(name) !== removed.has(name)),
    seen: unique([...written, ...namesOn("context"), ...holders.flatMap(({ name }) => wordsIn(name))]),
    symbols: unique(nestings.flatMap((nesting) => nesting.slice(-1))),
    uses: unique(holders.flatMap((symbol) => index.usesOf(symbol))),
  };
}

/** A square matrix with 1 for each two profiles where `keysOf` the one has any of `otherKeysOf` the other. */
function matches<Key>(
  profiles: readonly Profile[],
  keysOf: (profile: Profile) => readonly Key[],
  otherKeysOf = keysOf,
): Uint8Array {
  const { length } = profiles;
  const matrix = new Uint8Array(length ** 2);
  const owners = groupBy(
    profiles.flatMap((profile, column) => otherKeysOf(profile).map((key) => ({ key, column }))),
    ({ key }) => key,
  );
  profiles.forEach((profile, row) => {
    for (const key of keysOf(profile))
      for (const { column } of owners.get(key) ?? []) matrix[row * length + column] = matrix[column * length + row] = 1;
  });
  return matrix;
}

/** Square matrices, which are read below the diagonal. */
interface Signals extends Record<
  "words" | "names" | "symbolNames" | "sameSymbol" | "uses" | "connected",
  ArrayLike<number>
> {
  /** For each profile, the share of the subject's words that it has. */
  ofSubject: number[];
}

function signalsOf(
  profiles: readonly Profile[],
  index: PieceIndex,
  { connections, subject = "" }: ConcernClues,
): Signals {
  const vocabulary = new Vocabulary();
  const wordLists = profiles.map(({ seen, stem }) => vocabulary.wordsOf([...seen, stem]));
  const [wordRarity, nameRarity] = [rarityIn(wordLists), rarityIn(profiles.map(({ seen }) => seen))];
  // These are the names that make other code change: a symbol came, went, or is called differently.
  const declared = new Set(
    index.symbols.filter((symbol) => symbol.change !== "body" && !symbol.test && !isData(symbol)).map(shortName),
  );
  const changed = profiles.map((profile) => profile.changed);
  const ofSymbols = changed.map((own) => own.filter((name) => declared.has(name)));
  const symbolRarity = rarityIn(ofSymbols);
  const used = groupBy(connections, ({ from }) => from);
  const subjectWords = vocabulary.wordsOf(wordsIn(subject));
  const subjectWeight = sum(subjectWords, wordRarity) || 1;
  return {
    words: cosines(wordLists, wordRarity),
    names: cosines(changed, (name) => vocabulary.weightOf(name) * nameRarity(name)),
    symbolNames: cosines(ofSymbols, (name) => vocabulary.weightOf(name) * symbolRarity(name)),
    sameSymbol: matches(profiles, ({ symbols }) => symbols),
    uses: matches(
      profiles,
      ({ uses }) => uses,
      ({ symbols }) => symbols,
    ),
    connected: matches(
      profiles,
      ({ file }) => unique(used.get(file)?.map(({ to }) => to) ?? []),
      ({ file }) => [file],
    ),
    ofSubject: wordLists.map(
      (own) =>
        sum(
          subjectWords.filter((word) => own.includes(word)),
          wordRarity,
        ) / subjectWeight,
    ),
  };
}

/** For each two units, the chance that they have one concern, as a square matrix. */
export function likenessMatrix(units: readonly Unit[], index: PieceIndex, clues: ConcernClues): Float64Array {
  const { length } = units;
  const profiles = units.map((unit) => profileOf(unit, index));
  const { words, names, symbolNames, sameSymbol, uses, connected, ofSubject } = signalsOf(profiles, index, clues);
  const eachPair = (visit: (a: Profile, b: Profile, row: number, column: number) => void): void =>
    profiles.forEach((a, row) => profiles.slice(0, row).forEach((b, column) => visit(a, b, row, column)));

  const matrix = new Float64Array(length ** 2);
  const total = { shared: 0, pairsOfLines: 0 };
  eachPair((a, b, row, column) => {
    const cell = row * length + column;
    const bothTests = a.isTest && b.isTest;
    const shared =
      (bothTests ? BOTH_TESTS : 1) *
      (SHARED.names * (names[cell] ?? 0) +
        SHARED.symbolNames * (symbolNames[cell] ?? 0) +
        SHARED.words * (words[cell] ?? 0) +
        SHARED.sameSymbol * (sameSymbol[cell] ?? 0) +
        SHARED.uses * (uses[cell] ?? 0) +
        SHARED.sameStem * Number(a.stem === b.stem));
    const pairsOfLines = (a.lines + 1) * (b.lines + 1);
    total.shared += shared * pairsOfLines;
    total.pairsOfLines += pairsOfLines;
    matrix[cell] =
      ODDS.sharedAboveMean * shared +
      ODDS.words * Math.sqrt(words[cell] ?? 0) +
      ODDS.sameFile * Number(a.file === b.file) +
      ODDS.connectedFiles * (connected[cell] ?? 0) +
      ODDS.bothRemove * Number(a.onlyRemoves && b.onlyRemoves) +
      ODDS.bothTests * Number(bothTests) +
      ODDS.logOfLines * Math.log(pairsOfLines) +
      ODDS.subject * Math.sqrt((ofSubject[row] ?? 0) * (ofSubject[column] ?? 0));
  });

  const mean = total.shared / total.pairsOfLines;
  const start = ODDS.start + ODDS.logOfParts * Math.log(length) - ODDS.sharedAboveMean * mean;
  eachPair((_a, _b, row, column) => {
    const chance = 1 / (1 + Math.exp(-start - (matrix[row * length + column] ?? 0)));
    matrix[row * length + column] = matrix[column * length + row] = chance;
  });
  return matrix;
}
