import { partsOfName } from "../../connections/parse/words.js";

/** Keywords of the common languages, and the commonest words of comments and tests. */
const COMMON_WORDS = new Set(
  `abstract and any are assert async await bool boolean break but can case catch char class const continue def default
  defer del elif else end enum err error errorf except expect export extends false fatalf final fmt for from func
  function has have impl import int interface its len let match mut new nil none not null number package pass private
  pub public raise range require return self should some static str string struct super switch test testing that the
  this throw true try type undefined use var void was when while will with`.split(/\s+/),
);

/** A name of one word, such as `path`, is shared by chance more often than `retryLimit` is. */
const ONE_WORD_NAME = 0.4;

export const isTelling = (word: string): boolean =>
  word.length > 2 && !/^\d/.test(word) && !COMMON_WORDS.has(word.toLowerCase());

/** Splits each name of a change once. */
export class Vocabulary {
  private readonly names = new Map<string, { words: string[]; weight: number }>();

  /** The telling words of some names, each once: "retry" and "limit" for `retryLimits`. */
  wordsOf(names: readonly string[]): string[] {
    const words = new Set<string>();
    for (const name of names) for (const word of this.lookUp(name).words) words.add(word);
    return [...words];
  }

  readonly weightOf = (name: string): number => this.lookUp(name).weight;

  private lookUp(name: string): { words: string[]; weight: number } {
    let found = this.names.get(name);
    if (!found) {
      const parts = partsOfName(name);
      const words = parts.filter(isTelling).map((word) => (word.endsWith("s") ? word.slice(0, -1) : word));
      this.names.set(name, (found = { words, weight: parts.length > 1 ? 1 : ONE_WORD_NAME }));
    }
    return found;
  }
}

/** Gives a term less weight the more of some lists have it. A term that none has weighs nothing. */
export function rarityIn(lists: readonly (readonly string[])[]): (term: string) => number {
  const counts = new Map<string, number>();
  for (const terms of lists) terms.forEach((term) => counts.set(term, (counts.get(term) ?? 0) + 1));
  return (term) => Math.log(1 + lists.length / (counts.get(term) ?? Infinity));
}

/** The cosine between each two lists of terms. Of the square matrix, only the cells below the diagonal are filled. */
export function cosines(lists: readonly (readonly string[])[], weightOf: (term: string) => number): Float64Array {
  const matrix = new Float64Array(lists.length ** 2);
  const earlier = new Map<string, { column: number; weight: number }[]>();
  lists.forEach((terms, row) => {
    const weights = terms.map(weightOf);
    const norm = Math.sqrt(weights.reduce((total, weight) => total + weight ** 2, 0));
    terms.forEach((term, at) => {
      const weight = (weights[at] ?? 0) / norm;
      const others = earlier.get(term) ?? [];
      for (const other of others) {
        const cell = row * lists.length + other.column;
        matrix[cell] = (matrix[cell] ?? 0) + weight * other.weight;
      }
      others.push({ column: row, weight });
      earlier.set(term, others);
    });
  });
  return matrix;
}
